"""Addresses as people type them, and the kinds of host."""

from contextlib import suppress
from ipaddress import ip_address

from spar_protocol import BadInput
from spar_protocol.wire.address import Address

WILDCARDS = ("", "0.0.0.0", "::")


def parse_address(text: str, *, lowest_port: int = 1) -> Address:
    host, colon, port = text.strip().rpartition(":")
    bracketed = host.startswith("[") and host.endswith("]")
    sound = port.isascii() and port.isdigit() and len(port) <= 5 and host.isprintable()
    if not colon or not sound or (":" in host and not bracketed):
        raise BadInput(code="not-a-host-and-port", typed=text[:80])
    if not lowest_port <= int(port) <= 65535:
        raise BadInput(code="port-out-of-range", port=int(port), least=lowest_port, most=65535)
    return Address(host[1:-1] if bracketed else host, int(port))


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_link_local(host: str) -> bool:
    """In 169.254/16 or fe80::/10, where a machine gives itself an address with no router's help."""
    with suppress(ValueError):
        return ip_address(host.partition("%")[0]).is_link_local
    return False


def needs_zone(host: str) -> bool:
    """Whether the host can be used only together with an interface of ours."""
    return ":" in host and is_link_local(host)
