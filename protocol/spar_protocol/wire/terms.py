"""The terms: all that the players agree on before a table starts (specs/messages.md, Terms)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from spar_protocol.crypto.hashing import digest
from spar_protocol.crypto.signing import read_key
from spar_protocol.encoding import (
    MAX_INTEGER,
    VERSION,
    array,
    binary,
    exactly,
    integer,
    pack,
    string,
    unpack,
    up_to,
)
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.names import check_name
from spar_protocol.rules.cards import CARDS
from spar_protocol.rules.games import CHOICES, MAX_SEATS, Rules

MAX_STAKE = 1_000_000
MAX_HANDS = 1000
MAX_TIMEOUT = 86_400
MAX_BALANCE = 2**40


class Member(NamedTuple):
    name: str
    key: bytes
    nonce: bytes
    opening: int = 0
    """Score, or balance, brought to the table."""
    runner: int | None = None
    """For a bot, the seat of the player who runs it and so can see its cards."""


def check_conditions(stake: int, hands: int, timeout: int) -> None:
    if bool(stake) != bool(hands):
        raise BadInput("a stake and a number of hands go together: give both or neither")
    for what, value, low, high in (
        ("the stake", stake, 0, MAX_STAKE),
        ("the number of hands", hands, 0, MAX_HANDS),
        ("the time limit in seconds", timeout, 1, MAX_TIMEOUT),
    ):
        if type(value) is not int or not low <= value <= high:
            raise BadInput(f"{what} must be a whole number from 1 to {high}")


@dataclass(frozen=True)
class Terms:
    rules: Rules
    members: tuple[Member, ...]
    stake: int = 0
    hands: int = 0
    timeout: int = 600
    dealer: int | None = None

    @cached_property
    def encoded(self) -> bytes:
        rules = write_rules(self.rules)
        return pack(
            [VERSION, rules, self.stake, self.hands, self.timeout, self.dealer, self.members]
        )

    @cached_property
    def table(self) -> bytes:
        return digest("table", self.encoded)

    @property
    def seats(self) -> range:
        return range(len(self.members))

    def names(self, seats: Iterable[int] | None = None) -> tuple[str, ...]:
        return tuple(self.members[seat].name for seat in (self.seats if seats is None else seats))

    @classmethod
    def read(cls, data: bytes) -> Self:
        version, rules, stake, hands, timeout, dealer, members = array(unpack(data), 7)
        if version != VERSION:
            raise Malformed(f"the terms are not of protocol version {VERSION}")
        try:
            check_conditions(integer(stake), integer(hands), integer(timeout))
            seated = tuple(up_to(MAX_SEATS, _read_member, members))
            terms = cls(_read_rules(rules), seated, stake, hands, timeout, dealer)
            terms.rules.check_seats(len(seated))
        except BadInput as error:
            raise Malformed(str(error)) from None
        last = len(seated) - 1
        if dealer is not None:
            integer(dealer, 0, last)
        if len({m.name for m in seated}) <= last or len({m.key for m in seated}) <= last:
            raise Malformed("a name or a key is in the terms twice")
        for seat, member in enumerate(seated):
            low, high = (-MAX_BALANCE, MAX_BALANCE) if stake else (0, terms.rules.target - 1)
            integer(member.opening, low, high)
            if member.runner is not None and integer(member.runner, 0, last) == seat:
                raise Malformed("a seat is named as its own runner")
        return terms

    def successor(self, nonces: dict[int, bytes], totals: list[int] | None, played: int) -> Self:
        """The next table, for the seats in `nonces`: a rematch, or with `totals` playing on."""
        seats = sorted(nonces)
        renumbered: dict[int | None, int] = {old: new for new, old in enumerate(seats)}
        members = tuple(
            self.members[seat]._replace(
                nonce=nonces[seat],
                opening=totals[seat] if totals else 0,
                runner=renumbered.get(self.members[seat].runner),
            )
            for seat in seats
        )
        hands = self.hands - played if totals and self.stake else self.hands
        return replace(self, members=members, hands=hands, dealer=None)


def _read_member(value: object) -> Member:
    name, key, nonce, opening, runner = array(value, 5)
    opening = integer(opening, -MAX_INTEGER)
    return Member(check_name(string(name)), read_key(key), binary(nonce), opening, runner)


def write_rules(rules: Rules) -> list[Any]:
    without = [int(card) for card in rules.without]
    choices = [getattr(rules, option) for option in CHOICES]
    return [
        rules.name,
        rules.ranks,
        without,
        rules.cards,
        *choices,
        rules.bonus,
        rules.run,
        rules.target,
    ]


def _read_rules(value: object) -> Rules:
    def pair(item: object) -> tuple[int, int]:
        rank, points = exactly(2, integer, item)
        return rank, points

    name, ranks, without, cards, *choices, bonus, run, target = array(value, 12)
    chosen: dict[str, Any] = dict(zip(CHOICES, map(string, choices), strict=True))
    return Rules(
        name=string(name),
        ranks=tuple(up_to(12, integer, ranks)),
        without=tuple(up_to(48, lambda card: CARDS[integer(card, 0, 47)], without)),
        cards=integer(cards),
        bonus=tuple(up_to(12, pair, bonus)),
        run=integer(run),
        target=integer(target),
        **chosen,
    )
