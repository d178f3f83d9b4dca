"""Addresses as people type them, and those that this machine has."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import ifaddr

from spar_protocol import BadInput
from spar_protocol.wire.address import MAX_ADDRESSES, Address

WILDCARDS = ("", "0.0.0.0", "::")
# Used like any other, but never the one that we suggest reading aloud.
_UNLIKELY = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "zt")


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


def interfaces() -> list[tuple[str, str]]:
    """(interface, address) for all that another machine might reach, likeliest first."""
    found = [
        (adapter.nice_name, ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    # An IPv6 link-local address is no use without a zone, and zones differ between machines.
    usable = [(name, ip) for name, ip in found if not is_loopback(ip) and ip[:5] != "fe80:"]
    return sorted(usable, key=lambda pair: (":" in pair[1], pair[0].startswith(_UNLIKELY)))


def reachable_at(listener: socket.socket) -> tuple[Address, ...]:
    host, port = listener.getsockname()[:2]
    hosts = [host.partition("%")[0]]
    if host in WILDCARDS:
        both = listener.family == socket.AF_INET6
        hosts = [ip for _, ip in interfaces() if both or ":" not in ip] or ["127.0.0.1"]
    return tuple(Address(ip, port) for ip in hosts[:MAX_ADDRESSES])
