"""The unit of work: freshly started bots play a run of deals, in one rotation of the seats.

A deal's replays go to different sittings, so that no bot can remember another seat's cards.
"""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from spar_clients.bots.bare_table import derived_seed, play_hand
from spar_clients.bots.errors import BotError
from spar_clients.bots.loading import start
from spar_clients.bots.runner import Bot, Runner
from spar_protocol import Hand, Rules

MAX_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Sitting:
    bots: tuple[Bot, ...]
    rules: Rules
    seed: int
    seconds: float
    deals: range
    rotation: int


class Outcome(NamedTuple):
    """One hand. Tuples run by seat."""

    bots: tuple[int, ...]
    dealer: int
    plays: bytes
    """Seat and card by turns: small, since every hand travels between processes."""
    points: tuple[int, ...]
    winner: int
    failed: tuple[bool, ...]


@dataclass
class Log:
    """What one bot did besides playing."""

    moves: int = 0
    seconds: float = 0
    slowest: float = 0
    failures: list[BotError] = field(default_factory=list)
    stray_output: list[str] = field(default_factory=list)


@dataclass
class Report:
    logs: list[Log]
    outcomes: list[Outcome] = field(default_factory=list)
    given_up: bool = False


def play(sitting: Sitting) -> Report:
    report = Report([Log() for _ in sitting.bots])
    running: dict[int, Runner] = {}
    in_a_row = [0] * len(sitting.bots)
    callers_random = random.getstate()  # a function bot's turn seeds it
    try:
        for deal in sitting.deals:
            for number, bot in enumerate(sitting.bots):
                if number not in running:
                    running[number] = start(bot, sitting.seconds, repeatable=True)
            outcome = _play_deal(sitting, deal, running, report.logs)
            report.outcomes.append(outcome)
            for number, failed in zip(outcome.bots, outcome.failed, strict=True):
                in_a_row[number] = in_a_row[number] + 1 if failed else 0
                if failed:
                    running.pop(number).close()
            if max(in_a_row) == MAX_FAILURES_IN_A_ROW:
                report.given_up = True
                break
    finally:
        random.setstate(callers_random)
        for number, runner in running.items():
            runner.close()
            report.logs[number].stray_output = runner.stray_output()
    return report


def _play_deal(sitting: Sitting, deal: int, running: dict[int, Runner], logs: list[Log]) -> Outcome:
    seats = len(sitting.bots)
    rng = random.Random(derived_seed("deal", sitting.seed, deal))
    hand = Hand.deal(sitting.rules, seats, rng, dealer=deal)
    # Rotation alone would always seat a bot after the same neighbour.
    order = rng.sample(range(seats), seats)
    bots = tuple(order[sitting.rotation :] + order[: sitting.rotation])
    seed = derived_seed("turns", sitting.seed, deal, sitting.rotation)
    conduct = play_hand(hand, [running[number] for number in bots], seed)
    for number, seat in zip(bots, conduct, strict=True):
        log = logs[number]
        log.moves += len(seat.seconds)
        log.seconds += sum(seat.seconds)
        log.slowest = max([log.slowest, *seat.seconds])
        if seat.failure:
            log.failures.append(seat.failure)
    score = hand.score()
    plays = bytes(part for play in hand.plays for part in play if part is not None)
    failed = tuple(seat.failure is not None for seat in conduct)
    return Outcome(bots, hand.dealer, plays, score.points, score.winner, failed)
