"""What a joiner and the opener say before a table starts (specs/lobby.md)."""

from dataclasses import dataclass, field

from spar_protocol.encoding import (
    array,
    binary,
    blob,
    integer,
    pack,
    string,
    tagged,
    up_to,
)
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.names import check_name
from spar_protocol.wire.frames import Address, read_addresses
from spar_protocol.wire.signed import WIRE_SEATS


@dataclass(frozen=True)
class Sit:
    name: str
    nonce: bytes
    addresses: tuple[Address, ...]

    @property
    def frame(self) -> bytes:
        return pack(["sit", self.name, self.nonce, self.addresses])


@dataclass(frozen=True)
class Roster:
    seats: int
    names: tuple[str, ...]
    deciding: tuple[str, ...]

    @property
    def frame(self) -> bytes:
        return pack(["roster", self.seats, self.names, self.deciding])


@dataclass(frozen=True)
class Proposal:
    """It stands until a roster shows a free seat, or another proposal comes."""

    terms: bytes
    """Encoded."""
    link_key: bytes = field(repr=False)
    addresses: list[tuple[Address, ...]]

    @property
    def frame(self) -> bytes:
        return pack(["proposal", self.terms, self.link_key, self.addresses])


@dataclass(frozen=True)
class Ready:
    table: bytes

    @property
    def frame(self) -> bytes:
        return pack(["ready", self.table])


@dataclass(frozen=True)
class Begin:
    @property
    def frame(self) -> bytes:
        return pack(["begin"])


@dataclass(frozen=True)
class Refusal:
    reason: str

    @property
    def frame(self) -> bytes:
        return pack(["refusal", self.reason])


@dataclass(frozen=True)
class Older:
    """The players who hold the next proposal down to an older version. Not sent in version 1."""

    names: tuple[str, ...]

    @property
    def frame(self) -> bytes:
        return pack(["older", self.names])


LobbyFrame = Older | Sit | Roster | Proposal | Ready | Begin | Refusal


def _name(value: object) -> str:
    try:
        return check_name(string(value))
    except BadInput as error:
        raise Malformed(code=error.code, **error.values) from None


def read_lobby_frame(data: bytes) -> LobbyFrame:
    match tagged(data):
        case "sit", [name, nonce, addresses]:
            return Sit(_name(name), binary(nonce), read_addresses(addresses))
        case "roster", [seats, names, deciding]:
            names, deciding = (tuple(up_to(WIRE_SEATS, _name, each)) for each in (names, deciding))
            return Roster(integer(seats, 2, WIRE_SEATS), names, deciding)
        case "proposal", [encoded, link_key, addresses]:
            addresses = up_to(WIRE_SEATS, read_addresses, addresses)
            return Proposal(blob(encoded), binary(link_key), addresses)
        case "older", [names]:
            return Older(tuple(up_to(WIRE_SEATS, _name, names)))
        case "ready", fields:
            return Ready(binary(array(fields, 1)[0]))
        case "begin", []:
            return Begin()
        case "refusal", [reason]:
            return Refusal(string(reason))
    raise Malformed(code="unknown-lobby-frame")
