"""The unit of work: freshly started bots play a run of deals, in one rotation of the seats.

A deal's replays go to different batches, so that no bot can remember another seat's cards.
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
class Batch:
    """Some deals, for one worker to play with the bots in one rotation of the seats."""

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
class BotStats:
    """What one bot did besides playing."""

    moves: int = 0
    seconds: float = 0
    slowest: float = 0
    failures: list[BotError] = field(default_factory=list)
    stray_output: list[str] = field(default_factory=list)


@dataclass
class BatchResult:
    """What comes back from a worker. `stats` run by bot."""

    stats: list[BotStats]
    outcomes: list[Outcome] = field(default_factory=list)
    given_up: bool = False


def play(batch: Batch) -> BatchResult:
    result = BatchResult([BotStats() for _ in batch.bots])
    running: dict[int, Runner] = {}
    in_a_row = [0] * len(batch.bots)
    callers_random = random.getstate()  # a function bot's turn seeds it
    try:
        for deal in batch.deals:
            for number, bot in enumerate(batch.bots):
                if number not in running:
                    running[number] = start(bot, batch.seconds, repeatable=True)
            outcome = _play_deal(batch, deal, running, result.stats)
            result.outcomes.append(outcome)
            for number, failed in zip(outcome.bots, outcome.failed, strict=True):
                in_a_row[number] = in_a_row[number] + 1 if failed else 0
                if failed:
                    running.pop(number).close()
            if max(in_a_row) == MAX_FAILURES_IN_A_ROW:
                result.given_up = True
                break
    finally:
        random.setstate(callers_random)
        for number, runner in running.items():
            runner.close()
            result.stats[number].stray_output = runner.stray_output()
    return result


def _play_deal(
    batch: Batch, deal: int, running: dict[int, Runner], stats: list[BotStats]
) -> Outcome:
    seats = len(batch.bots)
    rng = random.Random(derived_seed("deal", batch.seed, deal))
    hand = Hand.deal(batch.rules, seats, rng, dealer=deal)
    # Rotation alone would always seat a bot after the same neighbour.
    order = rng.sample(range(seats), seats)
    bots = tuple(order[batch.rotation :] + order[: batch.rotation])
    seed = derived_seed("turns", batch.seed, deal, batch.rotation)
    conduct = play_hand(hand, [running[number] for number in bots], seed)
    for number, seat in zip(bots, conduct, strict=True):
        bot_stats = stats[number]
        bot_stats.moves += len(seat.seconds)
        bot_stats.seconds += sum(seat.seconds)
        bot_stats.slowest = max([bot_stats.slowest, *seat.seconds])
        if seat.failure:
            bot_stats.failures.append(seat.failure)
    score = hand.score()
    plays = bytes(part for play in hand.plays for part in play if part is not None)
    failed = tuple(seat.failure is not None for seat in conduct)
    return Outcome(bots, hand.dealer, plays, score.points, score.winner, failed)
