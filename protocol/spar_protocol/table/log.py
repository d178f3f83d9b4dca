"""A table's messages, in order (specs/faults.md).

Every seat speaks at least once in eight steps, with all earlier steps on its disk. So no honest
seat is ever further behind than that, and only a window of recent steps need be kept.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from copy import copy
from typing import NamedTuple, Self

from spar_protocol.crypto.hashing import Entropy, digest
from spar_protocol.errors import Malformed
from spar_protocol.events import Event
from spar_protocol.match.faults import Fault, Lie
from spar_protocol.match.state import Match
from spar_protocol.match.terms import Terms
from spar_protocol.table.referee import Referee
from spar_protocol.wire.frames import Fork
from spar_protocol.wire.signed import Goodbye, Message

WINDOW = 16
"""How many steps behind the open one are kept, and how many ahead of it are held."""


class Accepted(NamedTuple):
    message: Message
    events: list[Event]


class _Opened(NamedTuple):
    """Kept for every step ever: enough to judge a goodbye or a word out of turn, however old."""

    prev: bytes
    speakers: tuple[int, ...]


class Log:
    """Checks signatures, puts messages in order for the Referee, and finds forks.

    Nodes, `spar verify` and the vectors all judge a table with this one class.
    """

    def __init__(self, terms: Terms, entropy: Entropy) -> None:
        self.terms = terms
        self.referee = Referee(Match(terms, entropy), next(iter(terms.version.steps)))
        self.fault: Fault | None = None
        self.goodbyes: dict[int, Goodbye] = {}
        self.counted_at = -1
        """The step of the card that finished the last hand counted."""
        self._steps = [_Opened(terms.table, self.referee.speakers)]
        self._recent: deque[dict[int, Message]] = deque([{}], WINDOW + 1)
        self._early: dict[tuple[int, int], Message] = {}

    @property
    def match(self) -> Match:
        return self.referee.match

    @property
    def step(self) -> int:
        """The number of the open step."""
        return len(self._steps) - 1

    @property
    def prev(self) -> bytes:
        return self._steps[-1].prev

    @property
    def agreed(self) -> bool:
        """Whether every seat has signed the terms."""
        return self.step > 0

    @property
    def forfeited(self) -> set[int]:
        """The seats that have left, or are proved to have cheated."""
        return {*self.goodbyes, *([self.fault.message.seat] if self.fault else [])}

    @property
    def status(self) -> str:
        if self.fault:
            return "cheated"
        if self.referee.step is None or (self.goodbyes and self.match.tally.decided):
            return "finished"
        return "left" if self.goodbyes else "unfinished"

    @property
    def ended(self) -> bool:
        return self.status != "unfinished"

    # Adding

    def add(self, message: Message, *, checked: bool = False) -> list[Accepted]:
        """Return what joins the log: this message if it is due, and early ones that follow it.

        A lie sets `fault`. What is not a seat's own word at this table raises `Malformed`.
        `checked` skips the signature and proofs: for our own messages, and our journal's.
        """
        if self.fault or self.holds(message):
            return []
        if not checked:
            self.terms.authenticate(message)
        accepted = self._place(message, check_proofs=not checked)
        while not self.fault and (due := [key for key in self._early if key[0] <= self.step]):
            accepted += self._place(self._early.pop(min(due)), check_proofs=True)
        return accepted

    def _place(self, message: Message, check_proofs: bool) -> list[Accepted]:
        rival = self._rival(message)
        if rival and rival.prev == message.prev:
            self.fault = Fault("equivocation", Fork(rival, message))
        elif message.step > self.step:
            if message.step <= self.step + WINDOW:
                self._early.setdefault((message.step, message.seat), message)
        elif not self.has_opened(message.step, message.prev):
            pass  # Its sender may have been shown a fork. Comparing heads will find it.
        elif message.seat not in self.speakers_in(message.step):
            self.fault = Fault("out-of-turn", message)
        elif message.step == self.step:
            return self._judge(message, check_proofs)
        return []

    def _judge(self, message: Message, check_proofs: bool) -> list[Accepted]:
        closing, hands = len(self.referee.owing) == 1, self.match.tally.hands
        try:
            events = self.referee.take(message, check_proofs)
        except Lie as lie:
            self.fault = Fault(str(lie), message)
            return []
        if self.match.tally.hands > hands:
            self.counted_at = message.step
        spoken = self._recent[-1]
        spoken[message.seat] = message
        if closing:
            prev = digest("step", self.prev, [spoken[seat].digest for seat in sorted(spoken)])
            self._steps.append(_Opened(prev, self.referee.speakers))
            self._recent.append({})
        return [Accepted(message, events)]

    def add_fork(self, fork: Fork) -> None:
        for message in (fork.first, fork.second):
            self.terms.authenticate(message)
        if fork.first.context != fork.second.context:
            raise Malformed(code="fork-of-two-places")
        if fork.first.body == fork.second.body:
            raise Malformed(code="fork-of-one-message")
        self.fault = self.fault or Fault("equivocation", fork)

    def add_goodbye(self, goodbye: Goodbye) -> bool:
        """Whether it is news. One that names a point which this log has not reached is not."""
        self.terms.authenticate(goodbye)
        if goodbye.seat in self.goodbyes or not self.has_opened(goodbye.step, goodbye.prev):
            return False
        self.goodbyes[goodbye.seat] = goodbye
        # An honest seat has signed nothing beyond its goodbye.
        self._early = {key: held for key, held in self._early.items() if held.seat != goodbye.seat}
        return True

    # The last trick

    @property
    def last_trick(self) -> range:
        """The steps of the hand's last trick while it is being played; otherwise empty."""
        if not self.referee.needs_card:
            return range(0)
        to_come = len(self.match.deck.owners) - len(self.match.deck.spent)
        seats = len(self.terms.members)
        return (
            range(self.step + to_come - seats, self.step + to_come)
            if to_come <= seats
            else range(0)
        )

    def finish_hand(self, plays: Mapping[int, Message]) -> list[Accepted]:
        """After a verdict, take a whole last trick (by step), even from the other side of a fork.

        Another honest seat may have counted the hand before it saw the proof. A last trick holds
        no choices, so every way of finishing it gives that seat's result.
        """
        steps, fault = self.last_trick, self.fault
        if not fault or not steps or any(step not in plays for step in steps):
            return []
        other = self._as_at(steps[0])
        accepted = [each for step in steps for each in other.add(plays[step])]
        if other.match.tally == self.match.tally:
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
        """Uncount a hand whose last card is the last step closed."""
        assert self.counted_at == self.step - 1 and not self.fault
        self._become(self._as_at(self.counted_at))

    def _as_at(self, step: int) -> Self:
        """A copy with no verdict, as it was when `step` opened. Only cards may lie between."""
        earlier, cards = copy(self), self.step - step
        kind = next(kind for kind, each in self.terms.version.steps.items() if each.needs_card)
        earlier.referee = Referee(self.match.before_last(cards), kind)
        earlier.fault, earlier._early, earlier._steps = None, {}, self._steps[: step + 1]
        earlier._recent = deque([*list(self._recent)[: -1 - cards], {}], WINDOW + 1)
        return earlier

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
        return self._recent[step - self.step - 1] if step in self.window else {}

    @property
    def window(self) -> range:
        return range(self.step + 1 - len(self._recent), self.step + 1)

    @property
    def has_early(self) -> bool:
        return bool(self._early)

    def recent(self) -> Iterator[Message]:
        return (message for spoken in self._recent for message in spoken.values())

    def _rival(self, message: Message) -> Message | None:
        held = self.spoken_in(message.step).get(message.seat)
        return held or self._early.get((message.step, message.seat))

    def holds(self, message: Message) -> bool:
        rival = self._rival(message)
        return rival is not None and rival.body == message.body
