"""A seat's whole part at a table that can go on without it."""

from typing import Any

from spar_protocol import limits
from spar_protocol.crypto.hashing import Entropy
from spar_protocol.effects import LastHand, Leaving, Send
from spar_protocol.events import Result
from spar_protocol.match.state import AckCall
from spar_protocol.match.terms import Terms
from spar_protocol.notices import ComeBack, Returning, Silence, notice
from spar_protocol.rules.view import View
from spar_protocol.table.poll import Poll
from spar_protocol.table.result import result_of
from spar_protocol.table.seat import Seat
from spar_protocol.table.sitting import Keep, Phase, Sitting
from spar_protocol.table.successor import Lineage, Successor, company
from spar_protocol.table.voting.log import VotingLog
from spar_protocol.table.voting.replica import VotingReplica
from spar_protocol.table.voting.returning import Callers, Comeback
from spar_protocol.wire.frames import Frame
from spar_protocol.wire.signed import Again, Header
from spar_protocol.wire.voting import Elsewhere, Knock, Onward


def sitting_for(seat: Seat, lineage: Lineage, entropy: Entropy) -> Sitting:
    return (VotingSitting if seat.terms.version.goes_on else Sitting)(seat, lineage, entropy)


class VotingSitting(Sitting):
    """Adds to a `Sitting` the questions of leaving: the last hand, a fold, a vote, a comeback."""

    log: VotingLog
    _replica: VotingReplica
    _replica_kind = VotingReplica

    def __init__(self, seat: Seat, lineage: Lineage, entropy: Entropy) -> None:
        super().__init__(seat, lineage, entropy)
        self._callers = Callers(seat.terms)
        self._comeback: Comeback | None = None
        self._waiting_since = 0.0
        self._also_waiting: set[int] = set()
        """Peers that knock too, so that hearing from them gives no hope of a seat."""
        self._last_hand = False
        self._leaving_since: float | None = None
        self._silence: tuple[int, float] = -1, 0
        """The step whose silence we last asked about, and how long it had lasted."""

    # What happens

    def knock(self, key: bytes, nonce: bytes) -> None:
        self._callers.knock(key, nonce, self._time.now)
        self._advance()

    def link_up(self, peer: int) -> None:
        if self._comeback:
            self._out.add(Send(peer, self._comeback.knock.frame))
        super().link_up(peer)
        self._out.add(*(Send(peer, message.frame) for message in self._replica.held_back))

    def _receive(self, peer: int, frame: Frame) -> None:
        if isinstance(frame, Knock):
            self._also_waiting.add(peer)
        if self._comeback and peer not in self._also_waiting:
            self._comeback.heard = self._time.now
        if not isinstance(frame, Elsewhere | Knock):
            super()._receive(peer, frame)
        elif self._comeback and isinstance(frame, Elsewhere) and self._phase is Phase.WAITING:
            following = self._comeback.seat_at(frame)
            if following:
                self._close(following)

    def _take_answer(self, about: object, answer: Any) -> None:
        match about:
            case Leaving():
                self._leaving_since = self._time.now
            case LastHand():
                self._last_hand = True
            case Silence(player) if answer:
                self._replica.vote_out(self.log.terms.names().index(player))
            case Returning(player):
                self._callers.admitted[player] = bool(answer)
            case ComeBack() if answer:
                self._ask_to_come_back()
            case ComeBack():
                self._close(None)
            case _:
                super()._take_answer(about, answer)

    def speak(self) -> None:
        waiting = self.log.terms.stake and self._callers.waiting(self._time.now)
        letting_in = AckCall.LET_SOMEONE_IN if waiting else AckCall.GO_ON
        self._seat.call = AckCall.LAST_HAND if self._last_hand else letting_in
        super().speak()

    # Playing

    def _advance(self) -> None:
        if self._phase is Phase.LINGERING and not self.log.ended:  # a vote has undone the ending
            self._enter(Phase.PLAYING)
        super()._advance()
        if self._phase is Phase.WAITING:
            self._wait_for_a_seat()

    def _play(self) -> None:
        log = self.log
        if self._leaving_since is not None and not self._must_deal_first(self._leaving_since):
            self._replica.leave()
        folded = self._seat.index in log.folds
        leaving = folded or (self._leaving_since is not None and self._replica.has_gone)
        if leaving and not log.ended:
            self._see_the_hand_out()
        else:
            super()._play()

    def _must_deal_first(self, since: float) -> bool:
        """A fold in place of our shares would void everyone's hand, at no gain to us."""
        log, me = self.log, self._seat.index
        match, step = log.match, log.referee.step
        dealing = match.anted and not match.deck.slots and me in log.awaited
        bound_if_it_closes = step and step.antes and me not in log.awaited
        return bool(dealing or bound_if_it_closes) and self._time.now - since < limits.STILLNESS

    def _see_the_hand_out(self) -> None:
        """Stay for as long as the hand moves briskly, so that our own record shows who won it."""
        if self._leaving_since is None:
            self._leaving_since = self._time.now
        self._out.withdraw(View, Leaving, LastHand, Silence)
        unconfirmed = self._replica.unconfirmed
        still = self._wait_for(unconfirmed, "end") >= limits.STILLNESS
        if (still and not unconfirmed) or self._time.now - self._leaving_since >= limits.LINGER:
            self._stop()

    def _ask_the_player(self) -> None:
        out = self._out
        if self._leaving_since is None:
            super()._ask_the_player()
        if not self.log.is_quiet and not self._replica.owes:
            out.withdraw(View)
        if self._accepted and not self._last_hand and not out.is_asking(LastHand):
            out.ask(LastHand())
        if (name := self._callers.unanswered()) and not out.is_asking(Returning):
            out.ask(Returning(name))

    def _has_stalled(self, awaited: list[int], waited: float) -> bool:
        if waited <= 0:  # as after most messages
            self._out.withdraw(Silence)
            return False
        self._offer_the_vote(awaited, waited)
        terms, vote = self.log.terms, self._replica.own_vote
        # Where the patience is as long as the time limit, the vote must still get its chance.
        voters = self.log.voters(vote.step, vote.target) - {self._seat.index} if vote else ()
        undecided = [s for s in voters if self._peers.reaches(s) and s not in self._answers.latest]
        if undecided or self._out.is_asking(Silence):
            return waited >= max(terms.timeout, terms.patience + limits.ALL_ANSWERS)
        return super()._has_stalled(awaited, waited)

    def _offer_the_vote(self, awaited: list[int], waited: float) -> None:
        log, (asked_in, asked_at) = self.log, self._silence
        is_long = waited >= log.terms.patience and len(awaited) == 1
        if not is_long or not self._replica.may_vote_out(awaited[0]):
            self._out.withdraw(Silence)
        elif not self._out.is_asking(Silence):
            again = waited - asked_at >= log.terms.patience and waited < log.terms.timeout
            if asked_in != log.step or again:
                self._silence = log.step, waited
                at_stake = log.match.anted and log.match.deck.unspent(awaited[0])
                cost = log.terms.most_cost if at_stake else 0
                name = log.terms.members[awaited[0]].name
                self._out.ask(Silence(name, log.referee.kind or "", int(waited), cost))

    # Stopping

    def _enter(self, phase: Phase) -> None:
        super()._enter(phase)
        self._out.withdraw(LastHand, Silence, Returning, ComeBack)
        self._replica.release()

    def _result(self) -> Result:
        if self._seat.index in self.log.gone and not self._stalled_on:
            return result_of(self.log)
        return super()._result()

    @property
    def keep(self) -> Keep:
        if self._phase is Phase.WAITING:
            return Keep.OTHERS
        if self._reported and self._seat.index in self.log.gone and not self.log.ended:
            folded = self._seat.index in self.log.folds
            return Keep.OTHERS if folded and self._replica.unconfirmed else Keep.NOTHING
        return super().keep

    def _new_poll(self, invited: list[int]) -> tuple[Poll, tuple[str, ...]]:
        poll, players = super()._new_poll(invited)
        poll.returning = self._callers.waiting(self._time.now)
        return poll, (*players, *(self._callers.names[key] for key in poll.returning))

    def _sign_answer(self, header: Header, nonce: bytes | None) -> Again:
        returning = sorted(self._poll.returning.items()) if self._poll and nonce else []
        return Onward.sign(self._seat.signer, header, nonce, returning)

    def farewell(self, present: Terms, key: bytes, knocked: bool) -> list[bytes]:
        if knocked:  # it has heard the rest already
            return [Elsewhere(present.encoded).frame]
        return super().farewell(present, key, knocked)

    def _close(self, following: Successor | None) -> None:
        """One who did not choose to go is first offered a seat at a later table."""
        log, me = self.log, self._seat.index
        put_out = self._left_out or log.gone.get(me) == "voted"
        others = company(log.terms, set(log.terms.seats) - log.leavers - {me})
        may_return = put_out and me not in log.cheats and log.terms.members[me].runner is None
        wishes_to = self._leaving_since is None and not self._last_hand
        if may_return and wishes_to and len(others) > 1 and self._phase is not Phase.WAITING:
            self._enter(Phase.WAITING)
            self._out.ask(ComeBack(log.terms.names(others)))
            self._waiting_since = self._time.now
        else:
            super()._close(following)

    def _ask_to_come_back(self) -> None:
        log = self.log
        self._comeback = Comeback(log, self._seat.index, self._entropy(32), self._time.now)
        knock = self._comeback.knock.frame
        self._out.add(*(Send(seat, knock) for seat in log.terms.seats if seat in self._peers))

    def _wait_for_a_seat(self) -> None:
        self._report()
        if not self._comeback and self._time.now - self._waiting_since >= limits.ALL_ANSWERS:
            self._close(None)
        elif self._comeback and self._comeback.is_hopeless(self._time.now):
            self._out.add(notice("no-later-table-came"))
            self._close(None)
