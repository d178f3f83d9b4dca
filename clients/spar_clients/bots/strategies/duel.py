"""A hand between two seats, on bare integers. Seat 0 leads to the first trick.

`expert` runs this as Python and the trainer compiles it with numba, so it keeps to what numba
knows. tests/clients/test_expert.py holds it to the rules engine.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spar_protocol import Rules

SUIT = 0xFFF
NO_CARD = -1
FACE_DOWN = 48


class Duel(NamedTuple):
    """The options that bear on play. A set of cards is a mask, with 12 bits for each suit."""

    pack: int
    cards: int
    every_trick: bool
    run: int
    face_down: bool
    bonus: Sequence[int]
    """By rank from 0; 0 for none."""
    best_ranks: int
    lesser_ranks: int
    """Masks of the ranks with the highest bonus, and with any other."""


class Position(NamedTuple):
    """All that both seats know."""

    turn: int
    trick: int
    led: int
    shown: int
    leads: int
    answers: int
    """Six bits for each trick's first card, and for its second; the first trick is lowest."""
    leaders: int
    """A bit for each trick so far: the seat that led to it."""
    voids: int
    """Four bits for each seat: the suits that it has failed to follow."""
    run: int
    """The bonuses that the last trick's winner has strung together towards the closing run."""
    margin: int
    """Seat 0's points, less seat 1's."""


def duel_of(rules: Rules) -> Duel:
    bonus = tuple(dict(rules.bonus).get(rank, 0) for rank in range(3, 15))
    return Duel(
        pack=rules.pack_mask,
        cards=rules.cards,
        every_trick=rules.scoring == "every-trick",
        run=rules.run,
        face_down=rules.discards == "down",
        bonus=bonus,
        best_ranks=sum(1 << rank for rank, value in enumerate(bonus) if value == max(bonus) > 0),
        lesser_ranks=sum(1 << rank for rank, value in enumerate(bonus) if 0 < value < max(bonus)),
    )


def first_position() -> Position:
    return Position(0, 0, NO_CARD, 0, 0, 0, 0, 0, 0, 0)


def suit_mask(card: int) -> int:
    return SUIT << (card // 12 * 12)


def follows(at: Position, held: int) -> bool:
    return at.led != NO_CARD and (held & suit_mask(at.led)) != 0


def legal(at: Position, held: int) -> int:
    return held & suit_mask(at.led) if follows(at, held) else held


def as_seen(duel: Duel, at: Position, card: int) -> int:
    """What the other seat sees of a card that is about to be played."""
    hidden = duel.face_down and at.led != NO_CARD and card // 12 != at.led // 12
    return FACE_DOWN if hidden else card


def after(duel: Duel, at: Position, card: int) -> Position:
    """The position once the seat on turn has played `card`, which may be `FACE_DOWN`."""
    turn, trick, led, shown, leads, answers, leaders, voids, run, margin = at
    seen = as_seen(duel, at, card)
    shown |= (1 << seen) & duel.pack
    if led == NO_CARD:
        leads |= card << 6 * trick
        return Position(1 - turn, trick, card, shown, leads, answers, leaders, voids, run, margin)

    answers |= seen << 6 * trick
    followed = card // 12 == led // 12
    voids |= (not followed) << (4 * turn + led // 12)
    wins = followed and card > led
    winner = turn if wins else 1 - turn
    leaders |= winner << (trick + 1)
    bonus = duel.bonus[(card if wins else led) % 12]
    if duel.every_trick:
        margin += (1 - 2 * winner) * max(bonus, 1)
    elif trick >= duel.cards - duel.run:
        run = bonus if wins or not bonus else run + bonus
        if trick == duel.cards - 1:
            margin = (1 - 2 * winner) * max(run, 1)
    return Position(winner, trick + 1, NO_CARD, shown, leads, answers, leaders, voids, run, margin)
