"""What seats send each other once a table has started (specs/links.md, Table frames)."""

from dataclasses import dataclass
from enum import IntEnum
from ipaddress import ip_address
from typing import NamedTuple

from spar_protocol.encoding import array, binary, integer, pack, string, tagged, up_to
from spar_protocol.errors import Malformed
from spar_protocol.wire.signed import WIRE_SEATS, Again, Goodbye, Message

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


@dataclass(frozen=True)
class Addresses:
    """Where the sender listens."""

    addresses: tuple[Address, ...]

    @property
    def frame(self) -> bytes:
        return pack(["addresses", self.addresses])


class Ending(IntEnum):
    NONE = 0
    OVER = 1
    PROOF = 2
    """Over, and with a proof of cheating."""


@dataclass(frozen=True)
class Head:
    """Where the sender's log stands. Also the heartbeat. Lists run by seat."""

    step: int
    prev: bytes
    held: list[bytes | None]
    """Digests of the messages that it holds for the open step."""
    linked: list[int]
    """1 for each seat that it has a link to."""
    endings: list[Ending]
    """How far each seat has got, as far as the sender knows."""

    @property
    def frame(self) -> bytes:
        return pack(["head", self.step, self.prev, self.held, self.linked, self.endings])


@dataclass(frozen=True)
class Fork:
    """Two messages offered as proof of equivocation."""

    first: Message
    second: Message

    @property
    def frame(self) -> bytes:
        first, second = self.first, self.second
        return pack(["fork", first.body, first.signature, second.body, second.signature])


Frame = Message | Goodbye | Again | Fork | Head | Addresses
_SIGNED: dict[str, type[Message | Goodbye | Again]] = {
    "message": Message,
    "goodbye": Goodbye,
    "again": Again,
}


def read_frame(data: bytes) -> Frame:
    tag, fields = tagged(data)
    if tag in _SIGNED:
        return _SIGNED[tag].read(*array(fields, 2))
    if tag == "fork":
        array(fields, 4)
        return Fork(Message.read(*fields[:2]), Message.read(*fields[2:]))
    if tag == "head":
        step, prev, held, linked, endings = array(fields, 5)
        return Head(
            integer(step),
            binary(prev),
            up_to(WIRE_SEATS, lambda item: None if item is None else binary(item), held),
            up_to(WIRE_SEATS, lambda item: integer(item, 0, 1), linked),
            up_to(WIRE_SEATS, lambda item: Ending(integer(item, 0, 2)), endings),
        )
    if tag == "addresses":
        return Addresses(read_addresses(array(fields, 1)[0]))
    raise Malformed(code="unknown-frame")
