"""Cut a contest into batches, have them played, and add them up in a fixed order."""

import logging
import math
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any

from spar_clients.arena.batch import Batch, BatchResult, Outcome, play
from spar_clients.arena.executors import MAX_JOBS, processes
from spar_clients.arena.standings import Scorer, Standing
from spar_clients.bots.errors import BotCrashed
from spar_clients.bots.runner import Bot, check_seconds, name_of
from spar_clients.bots.spec import BuiltIn, parse
from spar_clients.text.errors import bad_input, failure, in_words
from spar_protocol import PRESETS, Card, Rules

MAX_HANDS = 100_000_000
MAX_IN_FLIGHT = 256
MAX_DEALS_A_BATCH = 250

logger = logging.getLogger(__name__)


def run_arena(
    bots: Sequence[Bot],
    *,
    rules: Rules = PRESETS["spar"],
    hands: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    seconds: float = 5,
    executor: Executor | None = None,
    on_hand: Callable[[dict[str, Any]], object] | None = None,
) -> list[Standing]:
    """Play `hands` hands, rounded up to whole deals, with one seat for each of `bots`.

    They are played on `executor` if given, else in `jobs` processes; one job means this process.
    `on_hand` gets each hand, in order, as a line for `spar judge`. The contest ends early if a
    bot fails three hands running; one that cannot start raises `BotError`.
    """
    check_contest(bots, rules, hands, jobs, seconds)
    logger.info("arena: %d hands of %s among %d bots, %d jobs", hands, rules.name, len(bots), jobs)
    names = [name_of(bot) for bot in bots]
    most_points = rules.cards * max([1, *dict(rules.bonus).values()])
    scorers = [Scorer(number, name, most_points) for number, name in enumerate(names)]
    game = rules.name if rules == PRESETS.get(rules.name) else rules.to_json()
    batches = _batches(tuple(bots), rules, math.ceil(hands / len(bots)), seed, seconds)
    with ExitStack() as stack:
        results: Iterator[BatchResult] = map(play, batches)
        if executor:
            results = stack.enter_context(closing(_in_order(executor, batches, cancel=True)))
        elif jobs > 1:
            _check_portable(bots)
            results = _in_order(stack.enter_context(processes(jobs)), batches, cancel=False)
        while rotations := list(islice(results, len(bots))):
            for result in rotations:
                for scorer, bot_stats in zip(scorers, result.stats, strict=True):
                    scorer.add_stats(bot_stats)
            # A batch that was given up is short, and only whole deals count.
            for replays in zip(*(result.outcomes for result in rotations), strict=False):
                for scorer in scorers:
                    scorer.add_deal(replays)
                if on_hand:
                    for outcome in replays:
                        on_hand({"rules": game, **_written(outcome, names)})
            if any(result.given_up for result in rotations):
                break
    return [scorer.standing() for scorer in scorers]


def check_contest(bots: Sequence[Bot], rules: Rules, hands: int, jobs: int, seconds: float) -> None:
    if len(bots) < 2:
        raise bad_input("too-few-bots")
    with in_words():
        rules.check_seats(len(bots))
    check_seconds(seconds)
    for what, value, most in (("hands", hands, MAX_HANDS), ("jobs", jobs, MAX_JOBS)):
        if not 1 <= value <= most:
            raise bad_input("out-of-range", key=what, least=1, most=most)
    for bot in bots:
        if isinstance(bot, str):
            parse(bot)


def _check_portable(bots: Sequence[Bot]) -> None:
    try:
        pickle.dumps(bots)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise bad_input("bot-not-picklable", reason=str(error)) from None


def _batches(
    bots: tuple[Bot, ...], rules: Rules, deals: int, seed: int, seconds: float
) -> Iterator[Batch]:
    # The cut must not depend on the number of jobs, since a bot may remember earlier hands.
    # Ours start for nothing, so small batches can keep every worker busy to the end.
    ours = all(isinstance(bot, str) and isinstance(parse(bot), BuiltIn) for bot in bots)
    batches, fewest_deals = (128, 5) if ours else (24, 50)
    size = min(max(math.ceil(deals * len(bots) / batches), fewest_deals), MAX_DEALS_A_BATCH)
    for first in range(0, deals, size):
        for rotation in range(len(bots)):
            run = range(first, min(first + size, deals))
            yield Batch(bots, rules, seed, seconds, run, rotation)


def _in_order(
    executor: Executor, batches: Iterator[Batch], *, cancel: bool
) -> Generator[BatchResult, None, None]:
    """Our own pool is stopped whole instead: before Python 3.12 it trips on cancelled work."""
    waiting: deque[Future[BatchResult]] = deque()
    try:
        while True:
            for batch in islice(batches, MAX_IN_FLIGHT - len(waiting)):
                waiting.append(executor.submit(play, batch))
            if not waiting:
                return
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise failure(BotCrashed, "worker-died") from None
    finally:
        while cancel and waiting:
            waiting.pop().cancel()


def _written(outcome: Outcome, names: Sequence[str]) -> dict[str, Any]:
    plays = [str(Card(card)) for card in outcome.plays[1::2]]
    hands: list[list[str]] = [[] for _ in names]
    for card, seat in sorted(zip(outcome.plays[1::2], outcome.plays[::2], strict=True)):
        hands[seat].append(str(Card(card)))
    return {
        "dealer": outcome.dealer,
        "hands": hands,
        "plays": plays,
        "bots": [names[number] for number in outcome.bots],
        "failed": [seat for seat, failed in enumerate(outcome.failed) if failed],
    }
