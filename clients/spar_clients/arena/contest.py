"""Cut a contest into sittings, have them played, and add them up in a fixed order."""

import math
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any

from spar_clients.arena.executors import MAX_JOBS, processes
from spar_clients.arena.sitting import Outcome, Report, Sitting, play
from spar_clients.arena.standings import Standing, Tally
from spar_clients.bots.errors import BotCrashed
from spar_clients.bots.runner import Bot, check_seconds, name_of
from spar_clients.bots.spec import BuiltIn, parse
from spar_protocol import PRESETS, BadInput, Rules
from spar_protocol.rules.cards import CARDS

MAX_HANDS = 100_000_000
MAX_IN_FLIGHT = 256
MAX_DEALS_A_SITTING = 250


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
    names = [name_of(bot) for bot in bots]
    most_points = rules.cards * max([1, *dict(rules.bonus).values()])
    tallies = [Tally(number, name, most_points) for number, name in enumerate(names)]
    game = rules.name if rules == PRESETS.get(rules.name) else rules.to_json()
    sittings = _sittings(tuple(bots), rules, math.ceil(hands / len(bots)), seed, seconds)
    with ExitStack() as stack:
        reports: Iterator[Report] = map(play, sittings)
        if executor:
            reports = stack.enter_context(closing(_in_order(executor, sittings, cancel=True)))
        elif jobs > 1:
            _check_portable(bots)
            reports = _in_order(stack.enter_context(processes(jobs)), sittings, cancel=False)
        while rotations := list(islice(reports, len(bots))):
            for report in rotations:
                for tally, log in zip(tallies, report.logs, strict=True):
                    tally.add_log(log)
            # A sitting that was given up is short, and only whole deals count.
            for replays in zip(*(report.outcomes for report in rotations), strict=False):
                for tally in tallies:
                    tally.add_deal(replays)
                if on_hand:
                    for outcome in replays:
                        on_hand({"rules": game, **_written(outcome, names)})
            if any(report.given_up for report in rotations):
                break
    return [tally.standing() for tally in tallies]


def check_contest(bots: Sequence[Bot], rules: Rules, hands: int, jobs: int, seconds: float) -> None:
    if len(bots) < 2:
        raise BadInput("the arena needs a bot for each seat, and two seats or more")
    rules.check_seats(len(bots))
    check_seconds(seconds)
    for what, value, most in (("hands", hands, MAX_HANDS), ("jobs", jobs, MAX_JOBS)):
        if not 1 <= value <= most:
            raise BadInput(f"{what} must be from 1 to {most}")
    for bot in bots:
        if isinstance(bot, str):
            parse(bot)


def _check_portable(bots: Sequence[Bot]) -> None:
    try:
        pickle.dumps(bots)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise BadInput(f"with more than one job a bot must be picklable: {error}") from None


def _sittings(
    bots: tuple[Bot, ...], rules: Rules, deals: int, seed: int, seconds: float
) -> Iterator[Sitting]:
    # The cut must not depend on the number of jobs, since a bot may remember earlier hands.
    # Ours start for nothing, so small sittings can keep every worker busy to the end.
    ours = all(isinstance(bot, str) and isinstance(parse(bot), BuiltIn) for bot in bots)
    sittings, fewest_deals = (128, 5) if ours else (24, 50)
    size = min(max(math.ceil(deals * len(bots) / sittings), fewest_deals), MAX_DEALS_A_SITTING)
    for first in range(0, deals, size):
        for rotation in range(len(bots)):
            run = range(first, min(first + size, deals))
            yield Sitting(bots, rules, seed, seconds, run, rotation)


def _in_order(
    executor: Executor, sittings: Iterator[Sitting], *, cancel: bool
) -> Generator[Report, None, None]:
    """Our own pool is stopped whole instead: before Python 3.12 it trips on cancelled work."""
    waiting: deque[Future[Report]] = deque()
    try:
        while True:
            for sitting in islice(sittings, MAX_IN_FLIGHT - len(waiting)):
                waiting.append(executor.submit(play, sitting))
            if not waiting:
                return
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise BotCrashed("a worker process died while its bots were playing") from None
    finally:
        while cancel and waiting:
            waiting.pop().cancel()


def _written(outcome: Outcome, names: Sequence[str]) -> dict[str, Any]:
    plays = [str(CARDS[card]) for card in outcome.plays[1::2]]
    hands: list[list[str]] = [[] for _ in names]
    for card, seat in sorted(zip(outcome.plays[1::2], outcome.plays[::2], strict=True)):
        hands[seat].append(str(CARDS[card]))
    return {
        "dealer": outcome.dealer,
        "hands": hands,
        "plays": plays,
        "bots": [names[number] for number in outcome.bots],
        "failed": [seat for seat, failed in enumerate(outcome.failed) if failed],
    }
