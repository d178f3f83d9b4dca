"""The Log checks signatures, puts messages in order for the Referee, and finds forks.

Every seat speaks at least once in eight steps, with all earlier steps on its disk. So no honest
seat is ever further behind than that, and only a window of recent steps need be kept.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from spar_protocol.crypto.hashing import Entropy, digest
from spar_protocol.errors import Malformed
from spar_protocol.events import Event, Result
from spar_protocol.table.faults import REASONS, Fault, Lie
from spar_protocol.table.referee import Referee
from spar_protocol.wire.frames import Fork
from spar_protocol.wire.signed import Goodbye, Message
from spar_protocol.wire.terms import Terms

WINDOW = 16
"""How many steps behind the open one are kept, and how many ahead of it are held."""


class Accepted(NamedTuple):
    message: Message
    events: list[Event]


class Log:
    def __init__(self, terms: Terms, entropy: Entropy) -> None:
        self.terms = terms
        self.referee = Referee(terms)
        self.step = 0
        self.prev = terms.table
        self.fault: Fault | None = None
        self.goodbyes: dict[int, Goodbye] = {}
        self._entropy = entropy
        self._recent: deque[dict[int, Message]] = deque([{}], WINDOW + 1)
        self._early: dict[tuple[int, int], Message] = {}
        # 33 bytes for every step ever: its `prev`, and a mask of who may speak in it.
        # That is enough to judge a goodbye or a word out of turn, however old.
        self._chain = bytearray()
        self._extend_chain()

    def add(self, message: Message, *, checked: bool = False) -> list[Accepted]:
        """Return what joins the log: this message if it is due, and early ones that follow it.

        A lie sets `fault`. What is not a seat's own word at this table raises `Malformed`.
        `checked` is for our own messages, and those in our journal.
        """
        if self.fault or self.holds(message):
            return []
        if not checked:
            message.authenticate(self.terms)
        accepted = self._place(message, None if checked else self._entropy)
        while not self.fault and (due := [key for key in self._early if key[0] <= self.step]):
            accepted += self._place(self._early.pop(min(due)), self._entropy)
        return accepted

    def _place(self, message: Message, entropy: Entropy | None) -> list[Accepted]:
        rival = self._rival(message)
        if rival and rival.prev == message.prev:
            self.fault = Fault("equivocation", Fork(rival, message))
        elif message.step > self.step:
            if message.step <= self.step + WINDOW:
                self._early.setdefault((message.step, message.seat), message)
        elif message.prev != self.prev_at(message.step):
            pass  # Its sender may have been shown a fork. Comparing heads will find it.
        elif not self._chain[33 * message.step + 32] >> message.seat & 1:
            self.fault = Fault("out-of-turn", message)
        elif message.step == self.step:
            return self._judge(message, entropy)
        return []

    def _judge(self, message: Message, entropy: Entropy | None) -> list[Accepted]:
        closing = len(self.referee.owing) == 1
        try:
            events = self.referee.take(message, entropy)
        except Lie as lie:
            self.fault = Fault(str(lie), message)
            return []
        spoken = self._recent[-1]
        spoken[message.seat] = message
        if closing:
            self.prev = digest("step", self.prev, [spoken[seat].digest for seat in sorted(spoken)])
            self.step += 1
            self._recent.append({})
            self._extend_chain()
        return [Accepted(message, events)]

    def _extend_chain(self) -> None:
        self._chain += self.prev + bytes([sum(1 << seat for seat in self.referee.speakers)])

    def add_fork(self, fork: Fork) -> None:
        first, second = fork.first, fork.second
        first.authenticate(self.terms)
        second.authenticate(self.terms)
        if first.context != second.context or first.body == second.body:
            raise Malformed("two messages offered as a fork are not one")
        self.fault = self.fault or Fault("equivocation", fork)

    def add_goodbye(self, goodbye: Goodbye) -> bool:
        """Whether it is news. One that names a point which this log has not reached is not."""
        goodbye.authenticate(self.terms)
        if goodbye.seat in self.goodbyes or goodbye.prev != self.prev_at(goodbye.step):
            return False
        self.goodbyes[goodbye.seat] = goodbye
        return True

    def prev_at(self, step: int) -> bytes:
        """Empty for a step that has not opened."""
        return bytes(self._chain[33 * step : 33 * step + 32])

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

    @property
    def status(self) -> str:
        if self.fault:
            return "cheated"
        if self.referee.kind is None or (self.goodbyes and self.referee.standing.decided):
            return "finished"
        return "left" if self.goodbyes else "unfinished"

    def result(self) -> Result:
        terms, standing, status = self.terms, self.referee.standing, self.status
        totals = self.referee.by_name(standing.totals)
        cheat = None
        if self.fault:
            member = terms.members[self.fault.message.seat]
            cheat = {
                "player": member.name,
                "key": member.key.hex(),
                "step": self.fault.message.step,
                "fault": self.fault.kind,
                "reason": REASONS[self.fault.kind],
            }
        return Result(
            status=status,
            table=terms.table.hex(),
            hands=standing.hands,
            totals=totals,
            winner=None if standing.winner is None else terms.members[standing.winner].name,
            stake=terms.stake,
            balances=totals if terms.stake else None,
            left=terms.names(sorted(self.goodbyes)) if status == "left" else (),
            awaited=terms.names(sorted(self.referee.owing)) if status == "unfinished" else (),
            cheat=cheat,
        )
