"""Renumbering of seats that the table cannot tell apart."""

from functools import cache
from itertools import permutations

from tests.model.table import honest_seats


@cache
def symmetries(table):
    """Each renumbering, other than none, that moves only honest seats with no card to play."""
    alike = [seat for seat in honest_seats(table) if seat not in table.steps]
    swaps = (dict(zip(alike, order, strict=True)) for order in permutations(alike))
    return [tuple(swap.get(seat, seat) for seat in range(table.seats)) for swap in swaps][1:]


def mirror_images(table, seats):
    for numbers in symmetries(table):
        renumbered = (renumber_seat(seat, numbers) for seat in seats)
        yield tuple(sorted(renumbered, key=lambda seat: seat.number))


@cache
def renumber_seat(seat, numbers):
    return seat._replace(
        number=numbers[seat.number],
        log=renumber_log(seat.log, numbers),
        signed=frozenset(renumber_statement(each, numbers) for each in seat.signed),
        held=frozenset(renumber_statement(each, numbers) for each in seat.held),
        certified=tuple(renumber_log(log, numbers) for log in seat.certified),
    )


@cache
def renumber_statement(statement, numbers):
    drops = ((renumber_log(prev, numbers), numbers[seat]) for prev, seat in statement.named_drops)
    return statement._replace(
        seat=numbers[statement.seat],
        prev=renumber_log(statement.prev, numbers),
        target=numbers[statement.target] if statement.target >= 0 else statement.target,
        named_drops=tuple(sorted(drops)),
    )


def renumber_log(log, numbers):
    return tuple(
        "".join(mark for _, mark in sorted(zip(numbers, step, strict=True))) for step in log
    )
