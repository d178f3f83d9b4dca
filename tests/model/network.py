"""What can reach a seat: everything signed so far, and whatever liars care to sign."""

from itertools import combinations

from tests.model.statements import DROP, GOODBYE, KEEP, MESSAGE, Statement, names_drop, stands_in
from tests.model.table import (
    ACK,
    CARD,
    FOLDED,
    OTHER_CARD,
    OUT,
    active_seats,
    is_ack_step,
    voters,
)


class Network:
    """Answers in a fixed order, so that a search always finds the same trace."""

    def __init__(self, table, signed, liars=()):
        self.table = table
        self.signed = signed
        self.liars = liars
        self.goodbyes = sorted(each for each in signed if each.kind == GOODBYE)

    def offers(self, statement):
        return statement.seat in self.liars or statement in self.signed

    def messages(self, seat, prev):
        marks = (ACK,) if is_ack_step(self.table, prev) else (CARD, OTHER_CARD)
        messages = (Statement(MESSAGE, seat, prev, mark=mark) for mark in marks)
        return [message for message in messages if self.offers(message)]

    def goodbyes_standing_in(self, seat, prev):
        if seat in self.liars:
            return [Statement(GOODBYE, seat, prev, names_every_drop=True)]
        return [each for each in self.goodbyes if each.seat == seat and stands_in(each, prev)]

    def complete_drops(self, target, prev):
        electorate = voters(self.table, prev, target)
        if not electorate:
            return []
        drops = (Statement(DROP, voter, prev, target) for voter in electorate)
        needed = len(electorate) if self.table.rules.all_others_vote else 2
        return list(combinations(filter(self.offers, drops), needed))

    def fillers(self, seat, prev):
        """Each way to fill a speaker's place in a step: its mark, and the statements behind it."""
        fold = OUT if self.table.rules.one_mark else FOLDED
        return [
            *((OUT, drops) for drops in self.complete_drops(seat, prev)),
            *((fold, (goodbye,)) for goodbye in self.goodbyes_standing_in(seat, prev)),
            *((message.mark, (message,)) for message in self.messages(seat, prev)),
        ]

    def releases(self, message):
        """Each statement that lets a seat apply a message after voting to drop its author."""
        rules, target, prev = self.table.rules, message.seat, message.prev
        seats = range(self.table.seats)
        if rules.out_seat_cannot_keep:
            seats = active_seats(self.table, prev)
        keepers = [seat for seat in seats if seat != target or not rules.target_cannot_keep]
        keeps = (Statement(KEEP, seat, prev, target, message.mark) for seat in keepers)
        goodbyes = [
            goodbye
            for goodbye in self.goodbyes
            if rules.goodbye_releases
            and goodbye.seat in keepers
            and not names_drop(goodbye, prev, target)
        ]
        return [*filter(self.offers, keeps), *goodbyes]
