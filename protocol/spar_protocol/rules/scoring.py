"""What a finished hand is worth, and what it does to the match (specs/rules.md, Scoring)."""

from collections.abc import Sequence
from dataclasses import dataclass

from spar_protocol.rules.cards import Card
from spar_protocol.rules.games import Rules

TricksTaken = Sequence[tuple[int, Card]]
"""For each trick, the seat that won it and the card that it won with."""


@dataclass(frozen=True, slots=True)
class Score:
    """The outcome of one hand. Tuples run by seat."""

    points: tuple[int, ...]
    winner: int
    next_dealer: int
    totals: tuple[int, ...]
    """After the hand. For a stake these are the balances."""
    match_winner: int | None
    """Who has won a match to the target. Never set for a stake."""


def closing_run(rules: Rules, taken: TricksTaken) -> list[Card]:
    """The bonus cards with which the last trick's winner took the closing tricks, in order."""
    bonus, run = dict(rules.bonus), []
    for seat, card in reversed(taken[-rules.run :]):
        if seat != taken[-1][0] or card.rank not in bonus:
            break
        run.append(card)
    return run[::-1]


def awards(rules: Rules, taken: TricksTaken) -> list[int]:
    """The points that each trick of a finished hand gives to its winner."""
    bonus = dict(rules.bonus)
    if rules.scoring == "every-trick":
        return [bonus.get(card.rank, 1) for _, card in taken]
    worth = sum(bonus[card.rank] for card in closing_run(rules, taken))
    return [0] * (len(taken) - 1) + [worth or 1]


def score_hand(
    rules: Rules, dealer: int, taken: TricksTaken, totals: Sequence[int], stake: int
) -> Score:
    seats = len(totals)
    points = [0] * seats
    reached = {seat: -1 for seat in range(seats) if totals[seat] >= rules.target}
    for trick, ((seat, _), worth) in enumerate(zip(taken, awards(rules, taken), strict=True)):
        points[seat] += worth
        if totals[seat] + points[seat] >= rules.target:
            reached.setdefault(seat, trick)
    most = max(points)
    winner = next(seat for seat, _ in reversed(taken) if points[seat] == most)
    next_dealer = winner if rules.next_dealer == "winner" else (dealer + rules.step) % seats
    if stake:
        after = [total - stake for total in totals]
        after[winner] += stake * seats
        return Score(tuple(points), winner, next_dealer, tuple(after), None)
    after = [total + gained for total, gained in zip(totals, points, strict=True)]
    match_winner = min(reached, key=lambda seat: (-after[seat], reached[seat]), default=None)
    return Score(tuple(points), winner, next_dealer, tuple(after), match_winner)
