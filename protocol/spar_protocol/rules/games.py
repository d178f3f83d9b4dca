"""A game is one `Rules` value; the presets are eleven of them (specs/rules.md)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any

from spar_protocol.errors import BadInput
from spar_protocol.rules.cards import CARDS, RANK_LETTERS, Card, mask_of

MAX_SEATS = 7
MAX_TARGET = 1000
MAX_BONUS = 100
PACKETS = {1: (1,), 2: (2,), 3: (3,), 4: (2, 2), 5: (3, 2), 6: (3, 3), 7: (3, 2, 2)}
CHOICES = {
    "direction": ("clockwise", "counter-clockwise"),
    "first_card": ("dealer", "next"),
    "next_dealer": ("rotate", "winner"),
    "discards": ("up", "down"),
    "scoring": ("every-trick", "last-trick"),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The options of one game. The defaults are those of `spar`; bad values raise `BadInput`."""

    name: str = "spar"
    ranks: tuple[int, ...] = tuple(range(6, 15))
    without: tuple[Card, ...] = (Card.parse("AS"),)
    cards: int = 5
    direction: str = "clockwise"
    first_card: str = "dealer"
    next_dealer: str = "rotate"
    discards: str = "up"
    scoring: str = "every-trick"
    bonus: tuple[tuple[int, int], ...] = ((6, 3), (7, 2))
    """(rank, points) pairs, by rank."""
    run: int = 1
    target: int = 10

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z0-9-]{1,32}", self.name):
            raise BadInput("a game's name is 1 to 32 of the characters a-z, 0-9 and -")
        for option, choices in CHOICES.items():
            if getattr(self, option) not in choices:
                raise BadInput(f"{option} must be {' or '.join(choices)}")
        for option, most in (("cards", max(PACKETS)), ("run", self.cards), ("target", MAX_TARGET)):
            value = getattr(self, option)
            if type(value) is not int or not 1 <= value <= most:
                raise BadInput(f"{option} must be a whole number from 1 to {most}")
        if not _rising(self.ranks) or not set(self.ranks) <= set(RANK_LETTERS):
            raise BadInput("ranks must be from 3 to A, each once, lowest first")
        in_ranks = {card for card in CARDS if card.rank in self.ranks}
        if not _rising(self.without) or not set(self.without) <= in_ranks:
            raise BadInput("without must list cards of the pack's ranks, each once, in order")
        bonus_ranks = tuple(rank for rank, _ in self.bonus)
        if not _rising(bonus_ranks) or not set(bonus_ranks) <= set(self.ranks):
            raise BadInput("bonus must name ranks of the pack, each once, lowest first")
        if any(not 1 <= points <= MAX_BONUS for _, points in self.bonus):
            raise BadInput(f"a bonus must be from 1 to {MAX_BONUS} points")
        if self.max_seats < 2:
            raise BadInput(f"a pack of {len(self.pack)} cannot give two players {self.cards} cards")

    @cached_property
    def pack(self) -> tuple[Card, ...]:
        return tuple(c for c in CARDS if c.rank in self.ranks and c not in self.without)

    @cached_property
    def pack_mask(self) -> int:
        return mask_of(self.pack)

    @cached_property
    def max_seats(self) -> int:
        return min(MAX_SEATS, len(self.pack) // self.cards)

    @cached_property
    def step(self) -> int:
        """What to add to a seat's number to reach the next player."""
        return 1 if self.direction == "clockwise" else -1

    @property
    def title(self) -> str:
        """The name, marked unless these are the preset's own rules (the target aside)."""
        preset = PRESETS.get(self.name)
        if preset and replace(self, target=preset.target) == preset:
            return self.name
        return f"{self.name} (house rules)"

    def check_seats(self, seats: int) -> None:
        if not 2 <= seats <= self.max_seats:
            raise BadInput(
                f"{self.name} seats 2 to {self.max_seats} players, not {seats}: "
                f"its pack has {len(self.pack)} cards and each player gets {self.cards}"
            )

    def deal_order(self, seats: int, dealer: int) -> list[int]:
        """The seat that gets each card, from the top of the deck. The rest is the stock."""
        first = dealer if self.first_card == "dealer" else dealer + self.step
        return [
            (first + turn * self.step) % seats
            for packet in PACKETS[self.cards]
            for turn in range(seats)
            for _ in range(packet)
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "ranks": [RANK_LETTERS[rank] for rank in self.ranks],
            "without": [str(CARDS[card]) for card in self.without],
            "cards": self.cards,
            **{option: getattr(self, option) for option in CHOICES},
            "bonus": {RANK_LETTERS[rank]: points for rank, points in self.bonus},
            "run": self.run,
            "target": self.target,
        }


def _rising(values: tuple[int, ...]) -> bool:
    return list(values) == sorted(set(values))


def _presets() -> list[Rules]:
    spar = Rules()
    ghana = replace(
        spar, name="ghana", scoring="last-trick", first_card="next", next_dealer="winner"
    )
    from_seven = tuple(range(7, 15))
    benin = replace(
        spar,
        name="jeu-de-carte",
        ranks=from_seven,
        discards="down",
        scoring="last-trick",
        bonus=((7, 2),),
        target=24,
    )
    agram = replace(
        ghana,
        name="agram",
        ranks=(*range(3, 11), 14),
        cards=6,
        direction="counter-clockwise",
        bonus=(),
        target=1,
    )
    mali = replace(agram, name="agram-mali", ranks=from_seven, cards=5)
    return [
        spar,
        replace(spar, name="spar-7", cards=7),
        replace(spar, name="spar-36", without=()),
        replace(spar, name="spar-pairs", scoring="last-trick", run=2),
        ghana,
        benin,
        replace(mali, name="sipa", discards="down", bonus=((7, 2),), run=3, target=10),
        agram,
        replace(agram, name="sink-sink", cards=5),
        mali,
        replace(
            mali,
            name="fapfap",
            ranks=tuple(range(3, 11)),
            without=(Card.parse("TS"),),
            bonus=((3, 2),),
            run=2,
            target=5,
        ),
    ]


PRESETS: Mapping[str, Rules] = MappingProxyType({rules.name: rules for rules in _presets()})
