"""A game is one `Rules` value; the presets are eleven of them (specs/rules.md)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from spar_protocol.errors import BadInput
from spar_protocol.rules.cards import CARDS, RANK_LETTERS, RANKS, Card, mask_of

MAX_SEATS = 7
PACKETS = {1: (1,), 2: (2,), 3: (3,), 4: (2, 2), 5: (3, 2), 6: (3, 3), 7: (3, 2, 2)}
CHOICES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "direction": ("clockwise", "counter-clockwise"),
        "first_card": ("dealer", "next"),
        "next_dealer": ("rotate", "winner"),
        "discards": ("up", "down"),
        "scoring": ("every-trick", "last-trick"),
    }
)
"""For each option that is a word, the words that it may be."""
LIMITS: Mapping[str, int] = MappingProxyType({"cards": max(PACKETS), "bonus": 100, "target": 1000})
"""The most that each of these options may be. The least is 1."""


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
            raise BadInput(code="bad-game-name")
        for option, choices in CHOICES.items():
            if getattr(self, option) not in choices:
                raise BadInput(code="not-one-of-the-choices", option=option, choices=choices)
        limits = {"cards": LIMITS["cards"], "run": self.cards, "target": LIMITS["target"]}
        for option, most in limits.items():
            value = getattr(self, option)
            if type(value) is not int or not 1 <= value <= most:
                raise BadInput(code="option-out-of-range", option=option, most=most)
        if not _rising(self.ranks) or not set(self.ranks) <= set(RANK_LETTERS):
            raise BadInput(code="bad-ranks")
        in_ranks = {card for card in CARDS if card.rank in self.ranks}
        if not _rising(self.without) or not set(self.without) <= in_ranks:
            raise BadInput(code="bad-cards-taken-out")
        bonus_ranks = tuple(rank for rank, _ in self.bonus)
        if not _rising(bonus_ranks) or not set(bonus_ranks) <= set(self.ranks):
            raise BadInput(code="bad-bonus-ranks")
        if any(not 1 <= points <= LIMITS["bonus"] for _, points in self.bonus):
            raise BadInput(code="bonus-out-of-range", most=LIMITS["bonus"])
        if self.max_seats < 2:
            raise BadInput(code="pack-too-small", pack=len(self.pack), cards=self.cards)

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
    def packets(self) -> tuple[int, ...]:
        """How many cards each player gets in each round of the deal."""
        return PACKETS[self.cards]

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
                code="wrong-number-of-seats",
                game=self.name,
                seats=seats,
                most=self.max_seats,
                pack=len(self.pack),
                cards=self.cards,
            )

    def deal_order(self, seats: int, dealer: int) -> list[int]:
        """The seat that gets each card, from the top of the deck. The rest is the stock."""
        first = dealer if self.first_card == "dealer" else dealer + self.step
        return [
            (first + turn * self.step) % seats
            for packet in self.packets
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

    @classmethod
    def from_json(cls, written: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. Programs write this form, so it forgives nothing."""
        if not isinstance(written, Mapping):
            raise BadInput(code="rules-not-an-object")
        options = tuple(field.name for field in fields(cls))
        if unknown := [key for key in written if key not in options]:
            raise BadInput(code="unknown-option", option=str(unknown[0]), options=options)
        if missing := tuple(option for option in options if option not in written):
            raise BadInput(code="missing-options", options=missing)
        ranks, without, bonus = written["ranks"], written["without"], written["bonus"]
        if not isinstance(ranks, list) or not all(isinstance(r, str) and r in RANKS for r in ranks):
            raise BadInput(code="ranks-not-a-list-of-ranks")
        if not isinstance(without, list) or not all(isinstance(card, str) for card in without):
            raise BadInput(code="without-not-a-list-of-cards")
        if not isinstance(bonus, Mapping) or not all(
            rank in RANKS and type(points) is int for rank, points in bonus.items()
        ):
            raise BadInput(code="bonus-not-points-by-rank")
        if not isinstance(written["name"], str):
            raise BadInput(code="option-not-a-word", option="name")
        values: dict[str, Any] = {
            **written,
            "ranks": tuple(RANKS[rank] for rank in ranks),
            "without": tuple(map(Card.parse, without)),
            "bonus": tuple(sorted((RANKS[rank], points) for rank, points in bonus.items())),
        }
        return cls(**values)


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
