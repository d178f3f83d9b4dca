"""A breadth-first search of every state, so that the first broken promise has a shortest trace."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

from tests.model.network import Network
from tests.model.promises import PROMISES
from tests.model.statements import GOODBYE
from tests.model.symmetry import mirror_images
from tests.model.table import extends, honest_seats
from tests.model.trace import describe
from tests.model.vote import Seat, moves, owes_message

CACHE_SIZE = 200_000


class Outcome(NamedTuple):
    states: int
    broken_promise: str | None = None
    trace: str = ""


def search(table, promises=PROMISES, reduced=True):
    start = tuple(Seat(number) for number in honest_seats(table))
    came_from = {start: None}
    queue = deque([start])
    while queue:
        seats = queue.popleft()
        next_moves = moves_from(table, seats, speak_first=reduced)
        for promise in promises:
            if complaint := promise(table, seats, next_moves):
                lines = [str(table), *trace_to(table, seats, came_from), f"But {complaint}."]
                return Outcome(len(came_from), promise.__name__, "\n".join(lines))
        for move in next_moves:
            after = following(seats, move)
            if after in came_from:
                continue
            if not (reduced and any(image in came_from for image in mirror_images(table, after))):
                came_from[after] = seats
                queue.append(after)
    return Outcome(len(came_from))


def moves_from(table, seats, speak_first):
    signed = frozenset().union(*(seat.signed for seat in seats))
    owing = [seat for seat in seats if speak_first and owes_message(table, seat)]
    return [
        move
        for seat in owing[:1] or seats
        for move in moves_of(table, seat, bearing_on(seat.log, signed))
    ]


@lru_cache(maxsize=CACHE_SIZE)
def moves_of(table, seat, signed):
    return moves(table, seat, Network(table, signed, table.liars))


@lru_cache(maxsize=CACHE_SIZE)
def bearing_on(log, signed):
    """The statements that a seat with this log could use. Leaving out the rest helps the cache."""
    return frozenset(each for each in signed if each.kind == GOODBYE or extends(log, each.prev))


def following(seats, move):
    return tuple(move.after if seat.number == move.after.number else seat for seat in seats)


def trace_to(table, seats, came_from):
    lines = []
    while (before := came_from[seats]) is not None:
        candidates = moves_from(table, before, speak_first=False)
        move = next(move for move in candidates if following(before, move) == seats)
        mover = next(seat for seat in before if seat.number == move.after.number)
        lines.append(describe(mover, move))
        seats = before
    return [f"{number:3}. {line}" for number, line in enumerate(reversed(lines), start=1)]
