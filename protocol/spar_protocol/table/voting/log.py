"""A log in which a seat's place can be filled by its fold, or by the others' votes.

It is what an onlooker would make of all that it has been given. Holding back a message that we
have voted against is the business of `VotingReplica`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.errors import Malformed
from spar_protocol.events import Event, Out
from spar_protocol.match.faults import Fault, Lie
from spar_protocol.match.state import Tally, leader
from spar_protocol.match.terms import Terms
from spar_protocol.rules.scoring import cheated_hand
from spar_protocol.table.log import Accepted, Log, Recent
from spar_protocol.table.voting.conflicts import fault_between, is_same
from spar_protocol.wire.frames import Fork, Item
from spar_protocol.wire.signed import Message, Signed
from spar_protocol.wire.voting import Ballot, Conflict, DropBallot, Fold, KeepBallot


def log_for(terms: Terms, entropy: Entropy) -> Log:
    return (VotingLog if terms.version.goes_on else Log)(terms, entropy)


class VotingLog(Log):
    """Adds folds and ballots to a `Log`, and settles a hand that a cheat has spoilt.

    A verdict does not freeze it. Honest seats stop signing, but each goes on taking what the
    others hold, so that all come to the same cheat, at the same point of the hand.
    """

    def __init__(self, terms: Terms, entropy: Entropy) -> None:
        super().__init__(terms, entropy)
        self.folds: dict[int, Fold] = {}
        self._antes: dict[int, tuple[int, bytes]] = {}
        self._went_at: dict[int, int] = {}
        """For each seat that has been marked out, at which step."""
        self.is_quiet = True
        """No fold or ballot has come. Most tables stay so, and are spared all the rest."""
        self._told_of: set[int] = set()
        self._strays: dict[tuple[int, int], Message] = {}

    # Who is absent

    def _at(self, step: int) -> Recent:
        return self._recent[step - self.step - 1]

    def voters(self, step: int, target: int) -> set[int]:
        """Who must vote to drop `target` at a step of the window. Empty if there is no vote."""
        terms = self.terms
        if terms.absence != "vote" or not step or target not in self.speakers_in(step):
            return set()
        voters = set(terms.seats) - self._at(step).referee.match.out - {target}
        runners = [(seat, terms.members[seat].runner) for seat in voters]
        people = {seat if runner is None else runner for seat, runner in runners}
        return voters if len(people) > 1 else set()

    def ballots(self, step: int, kind: type[Ballot], target: int) -> dict[int, Ballot]:
        cast = self._at(step).ballots if step in self.window else ()
        return {each.seat: each for each in cast if type(each) is kind and each.target == target}

    def drops(self) -> list[DropBallot]:
        return [b for step in self._recent for b in step.ballots if isinstance(b, DropBallot)]

    def _is_dropped(self, step: int, target: int) -> bool:
        drops = self.ballots(step, DropBallot, target)
        return bool(drops) and drops.keys() == self.voters(step, target)

    def _has_folded(self, step: int, seat: int) -> bool:
        return seat in self.folds and self.folds[seat].first_step <= step

    def is_released(self, step: int, target: int) -> bool:
        """Whether some voter has said that it will not drop `target` there."""
        folded = (self.folds[seat] for seat in self.voters(step, target) & self.folds.keys())
        kept = self.ballots(step, KeepBallot, target)
        return bool(kept) or any(fold.disowns(step, target) for fold in folded)

    @property
    def absent(self) -> set[int]:
        """The seats that the open step will not hear from."""
        if self.is_quiet or self.referee.step is None:
            return set()
        step, referee = self.step, self.referee
        dropped = {seat for seat in referee.owing if self._is_dropped(step, seat)}
        if self.referee.step.goes_on:
            return dropped | {seat for seat in referee.owing if self._has_folded(step, seat)}
        if self.fault:  # another honest seat may have closed this step, and bound the ante
            return set()
        return dropped | {seat for seat in self.folds if self._has_folded(step, seat)}

    @property
    def awaited(self) -> set[int]:
        return self.referee.owing if self.is_quiet else self.referee.owing - self.absent

    @property
    def gone(self) -> dict[int, str]:
        """The seats that are out, or have folded and will be: `folded` or `voted`."""
        if self.is_quiet:
            return {}
        went_at = {s: fold.first_step for s, fold in self.folds.items() if fold.step <= self.step}
        went_at |= dict.fromkeys(self.absent, self.step) | self._went_at
        # Where a fold and a vote both fill the place, the seat's own word is the better.
        return {
            s: "folded" if self._has_folded(went_at[s], s) else "voted" for s in sorted(went_at)
        }

    def votes(self) -> Iterator[tuple[int, int, set[int]]]:
        """Each seat that was voted out, with the step and the voters."""
        for seat, how in self.gone.items():
            if how == "voted":
                step = self._went_at.get(seat, self.step)
                yield seat, step, self.voters(step, seat)

    def voted_out_by(self, seat: int) -> list[int]:
        return next((sorted(voters) for out, _, voters in self.votes() if out == seat), [])

    @property
    def forfeits(self) -> set[int]:
        """Those of `gone` that went, or will go, with cards of a hand that they had anted for."""
        match = self.match
        holding = {seat for seat in self.gone if match.anted and match.deck.unspent(seat)}
        return set() if self._is_spoilt else match.forfeiting | holding

    # How the table stands

    @property
    def frozen(self) -> bool:
        return False

    @property
    def forfeited(self) -> set[int]:
        return self.cheats | self.gone.keys()

    @property
    def distrusted(self) -> set[int]:
        return self.cheats  # a fold is bound by its own word

    @property
    def callers(self) -> list[int]:
        return [] if self.fault else sorted(self.match.callers)

    @property
    def ended(self) -> bool:
        step = self.referee.step
        if self.fault or step is None:
            return True
        return not self.is_quiet and not step.goes_on and bool(self.absent)

    @property
    def status(self) -> str:
        if self.fault or self.tally.decided or self.gone:
            return super().status
        if self.referee.step is None:
            return "left" if self.callers else "continued"
        return "unfinished"

    @property
    def _is_spoilt(self) -> bool:
        """Whether a verdict voids the last hand. It stands if all the others have acked it."""
        match = self.match
        stands = match.hand_is_over and self.awaited <= self.cheats
        return bool(self.fault) and (match.void or (match.anted and not stands))

    @property
    def void(self) -> bool:
        return self.match.void or self._is_spoilt

    @property
    def unsettled(self) -> bool:
        return self.match.anted and not self.fault

    @property
    def tally(self) -> Tally:
        match, terms = self.match, self.terms
        if self.fault and self._is_spoilt:
            if not terms.stake:
                return match.tally_before
            cheat, before = self.fault.message.seat, match.tally_before.totals
            spoilt = match.tally_after(cheated_hand(before, cheat, terms.most_cost))
            return replace(
                spoilt, winner=leader(spoilt.totals, [cheat]) if spoilt.decided else None
            )
        if self.fault and match.anted:
            return match.tally_with_score()
        if terms.stake and not terms.hands and self.callers:
            winner = leader(match.tally.totals, match.forfeiting)
            return replace(match.tally, decided=True, winner=winner)
        return match.tally

    # Adding

    def take(self, item: Item) -> list[Accepted]:
        if isinstance(item, Conflict):
            self._add_conflict(item)
        elif isinstance(item, Fold | Ballot):
            self.terms.authenticate(item)
            if self._add_fold(item) if isinstance(item, Fold) else self._add_ballot(item):
                return [Accepted(item, self._mark_the_absent()), *self._place_early_ones()]
        else:
            return super().take(item)
        return []

    def _add_conflict(self, conflict: Conflict) -> None:
        for item in (conflict.first, conflict.second):
            self.terms.authenticate(item)
        if not self._clashes(conflict.second, [conflict.first]):
            raise Malformed(code="conflict-is-not-one")

    def _clashes(self, item: Signed, others: Iterable[Signed]) -> bool:
        for other in others:
            if fault := fault_between(other, item):
                self._convict(Fault(fault, Conflict(other, item)))
                return True
        return False

    def _add_fold(self, fold: Fold) -> bool:
        if any(is_same(fold, held) for held in self.folds.values()):
            return False
        lie = [self.fault.message] if self.fault else []
        early = (self._early[place] for place in sorted(self._early))
        if self._clashes(fold, [*self.history(), *lie, *early]):
            return False
        self.folds[fold.seat], self.is_quiet = fold, False
        return True

    def _add_ballot(self, ballot: Ballot) -> bool:
        step, target = ballot.step, ballot.target
        placed = step in self.window and self.has_opened(step, ballot.prev)
        cast = self._at(step).ballots if placed else []
        if any(is_same(ballot, held) for held in cast):
            return False
        if self._clashes(ballot, [*cast, *self.folds.values()]):
            return False
        if not placed or ballot.seat not in self.voters(step, target):
            return False
        cast.append(ballot)
        self.is_quiet = False
        if target in self.spoken_in(step) and self._beats_the_message(step, target):
            self._take_back(step, target)
        return True

    def _beats_the_message(self, step: int, target: int) -> bool:
        """A complete drop does, unless all voters went on from the message, or it is certified."""
        if step < self.counted_at and not self.match.void:
            return False
        opened = self._at(step).referee.step
        if not self._is_dropped(step, target) or not opened or (self.fault and not opened.goes_on):
            return False
        went_on = {message.seat for message in self.recent() if message.step > step}
        went_on |= {seat for seat, at in self._went_at.items() if self._has_folded(at, seat)}
        return not self.voters(step, target) <= went_on

    def _take_back(self, step: int, target: int) -> None:
        others = [message for seat, message in self.spoken_in(step).items() if seat != target]
        self._reopen(step)
        self._went_at = {seat: at for seat, at in self._went_at.items() if at < step}
        for message in others:
            self.referee.take(message, check_proofs=False)
            self._recent[-1].spoken[message.seat] = message
        self._early |= self._strays
        self._strays = {}
        lie = self.fault and self.fault.evidence
        if isinstance(lie, Message) and not self.has_opened(lie.step, lie.prev):
            self.fault = None  # it was a lie only on the branch that is gone

    def _place(self, message: Message, check_proofs: bool) -> list[Accepted]:
        seat = message.seat
        if seat not in self.folds or not self._clashes(message, [self.folds[seat]]):
            return super()._place(message, check_proofs)
        if seat in self._went_at:
            return []
        # Others may have closed a step with the message, so if it joins the log the fold goes.
        fold = self.folds.pop(seat)
        if not (accepted := super()._place(message, check_proofs)):
            self.folds[seat] = fold
        return accepted

    def _set_aside(self, message: Message) -> None:
        """It may be of a branch that a complete drop will put us on."""
        self._strays = {key: held for key, held in self._strays.items() if key[0] in self.window}
        self._strays[message.step, message.seat] = message

    def _came_late(self, message: Message) -> None:
        """The message of a seat that was voted out changes nothing, but a lie is still a lie."""
        if message.step in self.window:
            try:
                self._at(message.step).referee.copy().take(message, check_proofs=True)
            except Lie as lie:
                self._convict(Fault(str(lie), message))

    def _judge(self, message: Message, check_proofs: bool) -> list[Accepted]:
        accepted = super()._judge(message, check_proofs)
        lie = self.fault and self.fault.evidence
        if accepted and isinstance(lie, Message) and lie.header == message.header:
            self.fault = Fault("equivocation", Fork(message, lie))
        if self.is_quiet:
            return accepted
        return [Accepted(item, events + self._mark_the_absent()) for item, events in accepted]

    def _mark_the_absent(self) -> list[Event]:
        """Close each step that waits for nobody else."""
        events: list[Event] = []
        while absent := self.absent:
            step = self.referee.step
            if step and step.goes_on and self.awaited:
                break
            events += [self._out(seat) for seat in sorted(absent - self._told_of)]
            if not step or not step.goes_on:
                break
            self._went_at |= dict.fromkeys(absent, self.step)
            before = self.match.tally
            events += self.referee.close_without(absent)
            self._note_closed_step(before)
        return events

    def _out(self, seat: int) -> Out:
        self._told_of.add(seat)
        forfeits = seat in self.forfeits
        cost = self.terms.most_cost if forfeits else 0
        voters = self.terms.names(self.voted_out_by(seat))
        return Out(self.terms.members[seat].name, self.gone[seat], forfeits, cost, voters)

    def _convict(self, fault: Fault) -> None:
        """Of several proofs all keep the same: one that needs no log, against the lowest seat."""

        def rank(each: Fault) -> tuple[bool, int]:
            return isinstance(each.evidence, Message), each.message.seat

        if self.fault is None or rank(fault) < rank(self.fault):
            self.fault = fault
            self._forget_early_ones(fault.message.seat)

    def take_back_last_card(self) -> None:
        """A hand counts here only once all have signed it, so there is nothing to take back."""

    # Looking back

    def anted_at(self) -> tuple[int, bytes]:
        """The step and `prev` at which the last hand that counts was anted; all agree on them."""
        return self._antes.get(self.tally.hands, (0, self.terms.table))

    def _note_open_step(self, prev: bytes) -> None:
        if self.match.anted and not self._recent[-1].referee.match.anted:
            self._antes[self.match.deck.hand] = self.step + 1, prev
        super()._note_open_step(prev)

    def history(self, since: int = 0) -> Iterator[Signed]:
        if self.is_quiet:
            yield from self.recent(since)
            return
        yield from self.folds.values()
        for step in self._recent:
            yield from step.spoken.values()
            yield from step.ballots

    def for_the_record(self) -> Iterator[Signed]:
        """Each fold goes before its own step, and a complete drop after its step's messages."""
        votes, start = list(self.votes()), self.window.start
        for number, step in zip(self.window, self._recent, strict=True):
            folds = (fold for _, fold in sorted(self.folds.items()))
            yield from (fold for fold in folds if max(fold.step, start) == number)
            yield from (step.spoken[seat] for seat in sorted(step.spoken))
            for seat, at, voters in votes:
                drops = self.ballots(number, DropBallot, seat)
                yield from (drops[voter] for voter in sorted(voters) if at == number)
