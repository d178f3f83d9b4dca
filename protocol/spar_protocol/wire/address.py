"""Where a node listens (specs/links.md, Table frames)."""

from ipaddress import ip_address
from typing import NamedTuple

from spar_protocol.encoding import array, integer, string, up_to
from spar_protocol.errors import Malformed

MAX_ADDRESSES = 8


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_addresses(value: object) -> tuple[Address, ...]:
    """Numeric only: a peer may not have us look names up."""

    def one(item: object) -> Address:
        host, port = array(item, 2)
        try:
            if "%" in string(host):
                raise ValueError
            ip_address(host)
        except ValueError:
            raise Malformed(code="address-not-numeric") from None
        return Address(host, integer(port, 1, 65535))

    return tuple(up_to(MAX_ADDRESSES, one, value))
