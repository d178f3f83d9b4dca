"""The steps that version 2 changes: those of a hand that goes on without a seat."""

from collections.abc import Sequence
from typing import Any, ClassVar

from spar_protocol.encoding import array, integer
from spar_protocol.events import Event, Void
from spar_protocol.match.secrets import Secrets
from spar_protocol.match.state import AckCall, Match
from spar_protocol.match.version import Fields, Step, Then
from spar_protocol.rules.cards import Card
from spar_protocol.rules.scoring import void_hand
from spar_protocol.versions.v1.dealing import Cut, Deal
from spar_protocol.versions.v1.playing import Ack, Open, PlayCard
from spar_protocol.wire.signed import Message


class Ante(Cut):
    """Once this step closes, and before anyone can see a card, each seat's stake is in the hand."""

    antes = True

    def close(self, match: Match) -> Then:
        match.anted = True
        return super().close(match)


class _GoesOn(Step):
    goes_on = True

    def speakers(self, match: Match) -> tuple[int, ...]:
        return tuple(seat for seat in super().speakers(match) if seat not in match.out)


class SkippableDeal(_GoesOn, Deal):
    """Without one seat's shares nobody can see a card, so the hand is void, and that seat pays."""

    def close(self, match: Match) -> Then:
        if not match.out:
            return super().close(match)
        match.forfeiting = set(match.out)
        if len(match.out) == len(match.order):
            return Then(None)
        match.anted, match.void = False, True
        if match.terms.stake:
            totals = void_hand(match.tally.totals, match.out, match.terms.most_cost)
            match.tally = match.tally_after(totals)
        return Then(None, [Void(match.deck.hand, match.by_name(match.tally.totals))])


def _leave_the_hand(match: Match) -> None:
    """Take the seats that have just gone out off the table, if they still have cards."""
    for seat in sorted(match.out - match.forfeiting):
        if not match.tricks.over:
            match.tricks.go_out(match.order.index(seat))
            match.forfeiting.add(seat)


class ShortPlay(_GoesOn, PlayCard):
    """A seat that is out is skipped, so a trick can be short."""

    def close(self, match: Match) -> Then:
        taken = len(match.tricks.taken)
        closed_by_a_card = not match.tricks.led and match.out == match.forfeiting
        _leave_the_hand(match)
        if match.tricks.abandoned:
            return Then(None)
        return Then("ack" if closed_by_a_card or len(match.tricks.taken) > taken else "play")


class CallingAck(_GoesOn, Ack):
    """As in version 1, with a call. A hand counts when the `ack` of its last trick closes."""

    fields: ClassVar[Fields] = dict.fromkeys(["winner", "state", "call"])

    def payload(self, match: Match, own: Secrets, context: bytes, card: Card | None) -> list[Any]:
        return [*self.certificate(match), int(own.call if match.tricks.over else AckCall.GO_ON)]

    def take(self, match: Match, message: Message, check_proofs: bool) -> None:
        winner, state, call = array(message.payload, 3)
        call = AckCall(integer(call, 0, max(AckCall) if match.tricks.over else 0))
        self.check(match, winner, state)
        match.calls[message.seat] = call

    def close(self, match: Match) -> Then:
        if not match.tricks.over:
            won = self.trick_won(match)
            _leave_the_hand(match)
            return Then(None if match.tricks.abandoned else "play", [won])
        match.count_hand()
        events: Sequence[Event] = self.trick_won(match), self.scored(match)
        return Then("open" if match.unaudited - match.out else _next_hand(match), events)


class SkippableOpen(_GoesOn, Open):
    """A seat that is out keeps its seed, and with it the cards that it never played."""

    def close(self, match: Match) -> Then:
        return Then(_next_hand(match))


def _next_hand(match: Match) -> str | None:
    if match.tally.decided or match.out or match.callers or match.paused:
        return None
    match.start_hand(match.score.next_dealer)
    return "commit"
