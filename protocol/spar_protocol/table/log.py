"""A table's messages, in order (specs/faults.md).

Every seat speaks at least once in eight steps, with all earlier steps on its disk. So no honest
seat in play is ever further behind than that, and only a window of recent steps need be kept.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Self

from spar_protocol.crypto.hashing import Entropy, digest
from spar_protocol.errors import Malformed
from spar_protocol.events import Event
from spar_protocol.match.faults import Fault, Lie
from spar_protocol.match.state import Match, Tally
from spar_protocol.match.terms import Terms
from spar_protocol.table.referee import Referee
from spar_protocol.wire.frames import Fork, Item
from spar_protocol.wire.signed import Goodbye, Message, Signed
from spar_protocol.wire.voting import Ballot


class Accepted(NamedTuple):
    item: Signed
    events: list[Event]


class _Opened(NamedTuple):
    """Kept for every step ever: enough to judge a goodbye or a word out of turn, however old."""

    prev: bytes
    speakers: tuple[int, ...]


@dataclass
class Recent:
    """All that is kept of a step in the window."""

    referee: Referee
    """As it was when the step opened, so that the log can go back to there."""
    counted_at: int
    spoken: dict[int, Message] = field(default_factory=dict)
    ballots: list[Ballot] = field(default_factory=list)


class Log:
    """Checks signatures, puts messages in order for the Referee, and finds forks.

    Nodes, `spar verify` and the vectors all judge a table with this class. It is for a table that
    ends at a goodbye; `VotingLog` extends it. Get the right one from `log_for`.
    """

    def __init__(self, terms: Terms, entropy: Entropy) -> None:
        self.terms = terms
        self.referee = Referee(Match(terms, entropy), next(iter(terms.version.steps)))
        self.fault: Fault | None = None
        self.goodbyes: dict[int, Goodbye] = {}
        self.counted_at = -1
        """The step that made the last hand count."""
        self._steps: list[_Opened] = []
        self._recent: deque[Recent] = deque(maxlen=terms.version.window + 1)
        self._early: dict[tuple[int, int], Message] = {}
        self._note_open_step(terms.table)

    @property
    def match(self) -> Match:
        return self.referee.match

    @property
    def tally(self) -> Tally:
        return self.match.tally

    @property
    def step(self) -> int:
        """The number of the open step."""
        return len(self._steps) - 1

    @property
    def prev(self) -> bytes:
        return self._steps[-1].prev

    @property
    def awaited(self) -> set[int]:
        """The seats that the open step is waiting for."""
        return self.referee.owing

    @property
    def agreed(self) -> bool:
        """Whether every seat has signed the terms."""
        return self.step > 0

    @property
    def frozen(self) -> bool:
        """Whether it takes no more messages."""
        return bool(self.fault)

    @property
    def cheats(self) -> set[int]:
        return {self.fault.message.seat} if self.fault else set()

    @property
    def forfeited(self) -> set[int]:
        """The seats that have gone, or are proved to have cheated."""
        return self.cheats | self.goodbyes.keys()

    @property
    def distrusted(self) -> set[int]:
        """The seats that could still sign a message which changes the result, and should not."""
        return self.forfeited

    @property
    def ended(self) -> bool:
        return bool(self.fault or self.goodbyes) or self.referee.step is None

    @property
    def status(self) -> str:
        if self.fault:
            return "cheated"
        if self.tally.decided and (self.forfeited or self.referee.step is None):
            return "finished"
        return "left" if self.forfeited else "unfinished"

    # Adding

    def take(self, item: Item) -> list[Accepted]:
        """Return what is news. A lie or a proof sets `fault`.

        What is not a seat's own word at this table raises `Malformed`.
        """
        if isinstance(item, Message):
            return self.add(item)
        if self.frozen:
            return []
        if isinstance(item, Fork):
            self._add_fork(item)
        elif isinstance(item, Goodbye) and self._add_goodbye(item):
            return [Accepted(item, [])]
        return []

    def add(self, message: Message, *, checked: bool = False) -> list[Accepted]:
        """Return what joins the log: this message if it is due, and early ones that follow it.

        `checked` skips the signature and proofs: for our own messages, and our journal's.
        """
        if self.frozen or self.holds(message):
            return []
        if not checked:
            self.terms.authenticate(message)
        return self._place(message, check_proofs=not checked) + self._place_early_ones()

    def _place_early_ones(self) -> list[Accepted]:
        accepted = []
        while not self.frozen and (due := [key for key in self._early if key[0] <= self.step]):
            accepted += self._place(self._early.pop(min(due)), check_proofs=True)
        return accepted

    def _place(self, message: Message, check_proofs: bool) -> list[Accepted]:
        rival = self._rival(message)
        if rival and rival.prev == message.prev:
            self._convict(Fault("equivocation", Fork(rival, message)))
        elif message.step > self.step:
            if message.step <= self.step + self.terms.version.window:
                self._early.setdefault((message.step, message.seat), message)
        elif not self.has_opened(message.step, message.prev):
            self._set_aside(message)
        elif message.seat not in self.speakers_in(message.step):
            self._convict(Fault("out-of-turn", message))
        elif message.step == self.step and message.seat in self.awaited:
            return self._judge(message, check_proofs)
        else:
            self._came_late(message)
        return []

    def _set_aside(self, message: Message) -> None:
        """Its sender may have been shown a fork. Comparing heads will find it."""

    def _came_late(self, message: Message) -> None:
        """Its step is too old to judge."""

    def _judge(self, message: Message, check_proofs: bool) -> list[Accepted]:
        closing, before = len(self.referee.owing) == 1, self.match.tally
        try:
            events = self.referee.take(message, check_proofs)
        except Lie as lie:
            self._convict(Fault(str(lie), message))
            return []
        self._recent[-1].spoken[message.seat] = message
        if closing:
            self._note_closed_step(before)
        return [Accepted(message, events)]

    def _note_closed_step(self, tally_before: Tally) -> None:
        if self.match.tally != tally_before:
            self.counted_at = self.step
        spoken = self._recent[-1].spoken
        # However a seat went out, it leaves the same mark: a fold may race a vote.
        marks = [
            spoken[seat].digest if seat in spoken else digest("out", seat)
            for seat in self._steps[-1].speakers
        ]
        self._note_open_step(digest("step", self.prev, marks))

    def _note_open_step(self, prev: bytes) -> None:
        self._steps.append(_Opened(prev, self.referee.speakers))
        self._recent.append(Recent(self.referee.copy(), self.counted_at))

    def _convict(self, fault: Fault) -> None:
        self.fault = fault

    def _add_fork(self, fork: Fork) -> None:
        for message in (fork.first, fork.second):
            self.terms.authenticate(message)
        if fork.first.context != fork.second.context:
            raise Malformed(code="fork-of-two-places")
        if fork.first.body == fork.second.body:
            raise Malformed(code="fork-of-one-message")
        self._convict(Fault("equivocation", fork))

    def _add_goodbye(self, goodbye: Goodbye) -> bool:
        """Whether it is news. One that names a point which this log has not reached is not."""
        self.terms.authenticate(goodbye)
        if goodbye.seat in self.goodbyes or not self.has_opened(goodbye.step, goodbye.prev):
            return False
        self.goodbyes[goodbye.seat] = goodbye
        self._forget_early_ones(goodbye.seat)  # an honest seat has signed nothing beyond it
        return True

    def _forget_early_ones(self, seat: int) -> None:
        self._early = {key: held for key, held in self._early.items() if held.seat != seat}

    # Going back

    def _reopen(self, step: int) -> None:
        """Forget every message from this step on."""
        *kept, reopened = list(self._recent)[: step + 1 - self.window.start]
        self.referee, self.counted_at = reopened.referee.copy(), reopened.counted_at
        self._steps = self._steps[: step + 1]
        again = Recent(reopened.referee, reopened.counted_at, ballots=reopened.ballots)
        self._recent = deque([*kept, again], self._recent.maxlen)

    @property
    def last_trick(self) -> range:
        """The steps of the hand's last trick while it is being played; otherwise empty."""
        seats = len(self.terms.members)
        if self.referee.needs_card:
            to_come = len(self.match.deck.owners) - len(self.match.deck.spent)
            if to_come <= seats:
                return range(self.step + to_come - seats, self.step + to_come)
        return range(0)

    def finish_hand(self, plays: Mapping[int, Message]) -> list[Accepted]:
        """Once frozen, take a whole last trick (by step), even from the other side of a fork.

        Another honest seat may have counted the hand before it saw the proof. A last trick holds
        no choices, so every way of finishing it gives that seat's result.
        """
        steps, fault = self.last_trick, self.fault
        if not self.frozen or not fault or not steps or any(step not in plays for step in steps):
            return []
        other = copy(self)
        other._reopen(steps[0])
        other.fault, other._early = None, {}
        accepted = [each for step in steps for each in other.add(plays[step])]
        if other.tally == self.tally:
            return []
        if isinstance(fault.evidence, Message):
            # A lie proves itself only at its own place in the log, which may now be taken.
            for ours in (*self.recent(), fault.evidence):
                if (theirs := other._rival(ours)) and theirs != ours and theirs.prev == ours.prev:
                    fault = Fault("equivocation", Fork(theirs, ours))
                    break
        told = self.step
        self._become(other)
        self.fault = fault
        return [Accepted(m, events if m.step >= told else []) for m, events in accepted]

    def take_back_last_card(self) -> None:
        """Uncount a hand that was counted by the last step closed, if that was one seat's card."""
        alone = len(self.speakers_in(self.counted_at)) == 1
        if self.counted_at == self.step - 1 and alone and not self.fault:
            self._reopen(self.counted_at)
            self._become(self)

    def _become(self, other: Self) -> None:
        vars(self).update(vars(other))
        goodbyes = self.goodbyes.items()
        self.goodbyes = {seat: bye for seat, bye in goodbyes if self.has_opened(bye.step, bye.prev)}

    # Looking back

    def prev_at(self, step: int) -> bytes:
        return self._steps[step].prev

    def has_opened(self, step: int, prev: bytes) -> bool:
        return step <= self.step and self.prev_at(step) == prev

    def speakers_in(self, step: int) -> tuple[int, ...]:
        return self._steps[step].speakers

    def spoken_in(self, step: int) -> dict[int, Message]:
        """Empty outside the window."""
        back = len(self._steps) - step
        return self._recent[-back].spoken if 0 < back <= len(self._recent) else {}

    @property
    def window(self) -> range:
        return range(self.step + 1 - len(self._recent), self.step + 1)

    @property
    def has_early(self) -> bool:
        return bool(self._early)

    def recent(self, since: int = 0) -> Iterator[Message]:
        steps = islice(self._recent, max(since - self.window.start, 0), None)
        return (message for step in steps for message in step.spoken.values())

    def history(self, since: int = 0) -> Iterator[Signed]:
        """All that a peer might lack of the window, in an order in which it can take it.

        Messages of steps before `since` may be left out.
        """
        yield from self.recent(since)
        yield from self.goodbyes.values()

    def for_the_record(self) -> Iterator[Signed]:
        """The window as a record has it, so that all who finish a table write the same bytes."""
        for step in self._recent:
            yield from (step.spoken[seat] for seat in sorted(step.spoken))
        yield from self.goodbyes.values()

    def _rival(self, message: Message) -> Message | None:
        held = self.spoken_in(message.step).get(message.seat)
        return held or self._early.get((message.step, message.seat))

    def holds(self, message: Message) -> bool:
        rival = self._rival(message)
        return rival is not None and rival.body == message.body
