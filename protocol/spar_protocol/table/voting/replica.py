"""What an honest seat signs, and holds back, where a table can go on without a seat."""

from collections.abc import Iterable, Iterator

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.errors import RolledBack
from spar_protocol.table.journal import Evidence, Logged
from spar_protocol.table.log import Accepted
from spar_protocol.table.replica import Emit, Replica
from spar_protocol.table.seat import Seat
from spar_protocol.table.voting.log import VotingLog
from spar_protocol.wire.frames import Item
from spar_protocol.wire.signed import Message
from spar_protocol.wire.voting import NAMED_STEPS, Ballot, DropBallot, Fold, KeepBallot


class VotingReplica(Replica):
    """Adds our own fold and ballots to a `Replica`.

    A seat that has voted to drop T signs nothing that follows from T's message until some voter
    has said that it will not. So no honest seat ever goes on both with T and without.
    """

    log: VotingLog

    def __init__(self, seat: Seat, entropy: Entropy, emit: Emit) -> None:
        super().__init__(seat, entropy, emit)
        self._me = seat.index
        self._held: tuple[int, Message] | None = None
        """The message of the seat that we have voted to drop, and who brought it."""
        self._know_we_folded: set[int] = set()

    def restore(self, entries: Iterable[Logged | Evidence]) -> None:
        super().restore(entries)
        self._absorb([])

    # Votes

    def _open_votes(self) -> Iterator[DropBallot]:
        """The drops that have neither put their target out nor been answered."""
        log = self.log
        for drop in log.drops():
            spoke = drop.target in log.spoken_in(drop.step)
            pending = spoke or (drop.step == log.step and drop.target in log.awaited)
            if pending and not log.is_released(drop.step, drop.target):
                yield drop

    @property
    def own_vote(self) -> DropBallot | None:
        return next((drop for drop in self._open_votes() if drop.seat == self._me), None)

    @property
    def has_gone(self) -> bool:
        return self._me in self.log.folds or self._me in self.log.gone

    def may_vote_out(self, target: int) -> bool:
        log = self.log
        if log.ended or self.has_gone or log.awaited != {target}:
            return False
        if log.is_released(log.step, target):  # some voter never will, so it could not complete
            return False
        # A seat that waits on a vote of its own is not silent, and a liar could be keeping it so.
        voting = {drop.seat for drop in self._open_votes()}
        cast = log.ballots(log.step, DropBallot, target)
        return self._me in log.voters(log.step, target) - cast.keys() and not (
            voting & {self._me, target} or self._has_voted_in(log.step)
        )

    def _has_voted_in(self, step: int) -> bool:
        return any((drop.seat, drop.step) == (self._me, step) for drop in self.log.drops())

    def vote_out(self, target: int) -> None:
        if self.may_vote_out(target):
            self._sign(DropBallot.sign(self.seat.signer, self.seat.header(self.log), target))

    def _sign(self, item: Fold | Ballot) -> None:
        self._absorb(self.log.take(item))

    def _keep_those_we_have_heard(self) -> None:
        log = self.log
        for drop in list(self._open_votes()):
            step, target = drop.step, drop.target
            message = log.spoken_in(step).get(target)
            free = (
                self._me in log.voters(step, target) - log.ballots(step, DropBallot, target).keys()
            )
            if (
                message
                and free
                and not (self.has_gone or log.fault or log.is_released(step, target))
            ):
                self.peers.tell_all(message)
                header = drop.header._replace(seat=self._me)
                self._sign(KeepBallot.sign(self.seat.signer, header, target))

    # What we say

    @property
    def owes(self) -> bool:
        return super().owes and (self.log.is_quiet or not (self.has_gone or self.own_vote))

    def leave(self) -> None:
        log = self.log
        if not log.ended and not self.has_gone:
            # We have signed nothing since an open vote, and the log may yet go back to it.
            header = vote.header if (vote := self.own_vote) else self.seat.header(log)
            spoken = int(self._me in log.spoken_in(header.step))
            own = (drop for drop in self.log.drops() if drop.seat == self._me)
            named = [[d.step, d.target] for d in own if d.step >= header.step - NAMED_STEPS]
            self._sign(Fold.sign(self.seat.signer, header, spoken, named))

    # What we hear

    def receive(self, peer: int, item: Item) -> None:
        if isinstance(item, Fold | Ballot) and item.seat == self._me:
            self._check_own(item)
            if isinstance(item, Fold):
                self._know_we_folded.add(peer)
        else:
            super().receive(peer, item)

    def _check_own(self, item: Fold | Ballot) -> None:
        log = self.log
        if item.step >= log.window.start and item not in log.history() and not log.forfeited:
            log.terms.authenticate(item)
            raise RolledBack

    def _receive_message(self, peer: int, message: Message) -> None:
        if self.log.is_quiet or not self._holds_back(message):
            super()._receive_message(peer, message)
        elif not self._held:
            self.log.terms.authenticate(message)
            self._held = peer, message
            self.peers.tell_all(message)  # so that one who has not voted can keep its seat

    def _holds_back(self, message: Message) -> bool:
        """Once we have stopped it goes in, so that we report what the others do."""
        vote = self.own_vote
        same_place = vote and message.header == vote.header._replace(seat=vote.target)
        return bool(same_place) and self.in_play and not self.log.fault

    @property
    def held_back(self) -> list[Message]:
        return [self._held[1]] if self._held else []

    def release(self) -> None:
        """Take the message that we have held back, unless our vote still binds us."""
        if self._held and not self._holds_back(self._held[1]):
            (peer, message), self._held = self._held, None
            self._receive_message(peer, message)

    def _absorb(self, accepted: list[Accepted], news: bool = False) -> None:
        super()._absorb(accepted, news)
        if not self.log.is_quiet:
            self.release()
            self._keep_those_we_have_heard()

    @property
    def unconfirmed(self) -> list[int]:
        """While the hand goes on without us: the seats that may not know that we have folded."""
        if self.log.ended or self._me not in self.log.folds:
            return super().unconfirmed
        others = set(self.log.terms.seats) - self.log.forfeited - self._know_we_folded
        if self._know_we_folded:  # they pass it on to those that we have no link to
            others = {seat for seat in others if seat in self.peers}
        return sorted(others)
