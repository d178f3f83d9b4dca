"""The table that is searched: its seats, its steps, and what a log of them looks like."""

from functools import cache
from typing import NamedTuple

from tests.model.rules import Rules

# A log is its closed steps, each a string with one mark for each seat. It serves as its own `prev`.
Log = tuple[str, ...]

CARD = "a"
OTHER_CARD = "b"
ACK = "+"
OUT = "x"
FOLDED = "f"  # Only with `one_mark` off.
NO_TURN = "."

# A step is the number of the one seat that plays in it, or this.
ALL_ACK = "ack"


class Table(NamedTuple):
    seats: int
    steps: tuple[int | str, ...]
    liars: tuple[int, ...] = ()
    goodbyes: int = 4  # How many honest seats may leave. Liars always may.
    voting_steps: int = 4  # Honest seats vote in this many steps, from the first.
    rules: Rules = Rules()

    def __str__(self):
        steps = ", ".join(step if step == ALL_ACK else f"play {step}" for step in self.steps)
        liars = " and ".join(map(str, self.liars)) or "none"
        parts = [f"{self.seats} seats", steps, f"liars: {liars}"]
        if self.goodbyes < len(honest_seats(self)):
            parts.append(f"goodbyes: {self.goodbyes}")
        if self.voting_steps < len(self.steps):
            parts.append(f"voting steps: {self.voting_steps}")
        return "; ".join(parts)


@cache
def honest_seats(table):
    return tuple(seat for seat in range(table.seats) if seat not in table.liars)


@cache
def active_seats(table, log):
    return tuple(
        seat for seat in range(table.seats) if not any(step[seat] in (OUT, FOLDED) for step in log)
    )


@cache
def speakers(table, log):
    if is_complete(table, log):
        return ()
    step = table.steps[len(log)]
    return tuple(seat for seat in active_seats(table, log) if step in (ALL_ACK, seat))


@cache
def voters(table, log, target):
    """The seats with a vote on `target`: none, if there can be no vote."""
    others = tuple(seat for seat in active_seats(table, log) if seat != target)
    return others if len(others) >= (2 if table.rules.two_voters_at_least else 1) else ()


def is_complete(table, log):
    return len(log) == len(table.steps)


def is_ack_step(table, log):
    return table.steps[len(log)] == ALL_ACK


def extends(log, start):
    return log[: len(start)] == start


def with_step(table, log, marks):
    """The log with one more step, given the mark of each of its speakers."""
    return (*log, "".join(marks.get(seat, NO_TURN) for seat in range(table.seats)))


def show_log(log):
    return f"[{' '.join(log)}]"
