"""The terms: all that the players agree on before a table starts (specs/messages.md, Terms)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from spar_protocol.crypto.hashing import digest
from spar_protocol.crypto.signing import check_signature
from spar_protocol.errors import Malformed
from spar_protocol.rules.games import Rules
from spar_protocol.wire.signed import Signed

if TYPE_CHECKING:
    from spar_protocol.match.version import Version


class Member(NamedTuple):
    name: str
    key: bytes
    nonce: bytes
    opening: int = 0
    """Score, or balance, brought to the table."""
    runner: int | None = None
    """For a bot, the seat of the player who runs it and so can see its cards."""


@dataclass(frozen=True)
class Terms:
    """Who plays what, under which version. A *seat* is an index in `members`.

    Their hash is the table's id, so every signature at the table is also one on the terms.
    """

    version: "Version"
    rules: Rules
    members: tuple[Member, ...]
    stake: int = 0
    hands: int = 0
    timeout: int = 600
    dealer: int | None = None

    @cached_property
    def encoded(self) -> bytes:
        return self.version.write_terms(self)

    @cached_property
    def table(self) -> bytes:
        return digest("table", self.encoded)

    @property
    def seats(self) -> range:
        return range(len(self.members))

    def names(self, seats: Iterable[int] | None = None) -> tuple[str, ...]:
        return tuple(self.members[seat].name for seat in (self.seats if seats is None else seats))

    def seat_of(self, key: bytes) -> int:
        return [member.key for member in self.members].index(key)

    def authenticate(self, signed: Signed) -> None:
        """Raise `Malformed` unless a seat of this table signed it, for this table."""
        if signed.version != self.version.number:
            raise Malformed(code="signed-for-another-version", version=signed.version)
        if signed.table != self.table:
            raise Malformed(code="signed-for-another-table")
        if signed.seat not in self.seats:
            raise Malformed(code="no-such-seat", seat=signed.seat)
        check_signature(self.members[signed.seat].key, signed.digest, signed.signature)
