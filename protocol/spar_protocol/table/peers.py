"""What each linked seat has, lacks and knows, and so what to send it (specs/links.md)."""

from collections.abc import Callable
from dataclasses import dataclass, field

from spar_protocol.errors import Malformed
from spar_protocol.table.log import WINDOW, Log
from spar_protocol.wire.frames import Head
from spar_protocol.wire.signed import Again, Message, Signed

_MAX_KNOWN = 1024


@dataclass
class _Link:
    head: Head | None = None
    known: set[bytes] = field(default_factory=set)
    """Frames that have crossed it. A peer cannot ask for one twice, which bounds its asking."""


class Peers:
    def __init__(self, log: Log, me: int, send: Callable[[int, bytes], None]) -> None:
        self._log, self._me, self._send_frame = log, me, send
        self._links: dict[int, _Link] = {}
        self._endings = [0] * len(log.terms.members)
        """What the others are known to know; our own entry is filled in as a head is sent."""
        self._answers: dict[int, Again] = {}

    def __contains__(self, seat: int) -> bool:
        return seat in self._links

    def link_up(self, peer: int) -> None:
        self._links[peer] = _Link()
        self._hand_over(peer)
        self.beat()

    def link_down(self, peer: int) -> None:
        if self._links.pop(peer, None):
            self.beat()

    def reaches(self, seat: int) -> bool:
        """Directly, or through one other seat."""
        return seat in self._links or any(head.linked[seat] for head in self._heads())

    def _heads(self) -> list[Head]:
        return [link.head for link in self._links.values() if link.head]

    def _send(self, peer: int, item: Signed) -> None:
        known = self._links[peer].known
        if item.digest not in known:
            known.add(item.digest)
            self._send_frame(peer, item.frame)
        if len(known) > _MAX_KNOWN:
            known &= {message.digest for message in self._log.recent()}

    # Messages

    def came_from(self, peer: int, message: Message) -> None:
        if self._log.holds(message):
            self._links[peer].known.add(message.digest)

    def spread(self, message: Message) -> None:
        """Ours goes to everyone, and another's to those who cannot hear its author."""
        for peer, link in self._links.items():
            if message.seat == self._me:
                self._send(peer, message)
            elif link.head and not link.head.linked[message.seat] and peer != message.seat:
                if message.step <= link.head.step:
                    self._send(peer, message)
                elif message.digest not in link.known:
                    # It may come early and find a decoy in its place, so it can be asked for again.
                    self._send_frame(peer, message.frame)

    # Heads

    def beat(self) -> None:
        for peer in self._links:
            self._send_head(peer)

    def _send_head(self, peer: int) -> None:
        log, seats = self._log, self._log.terms.seats
        spoken = log.spoken_in(log.step)
        held = [spoken[seat].digest if seat in spoken else None for seat in seats]
        linked = [int(seat in self._links) for seat in seats]
        self._endings[self._me] = self.ending
        self._send_frame(peer, Head(log.step, log.prev, held, linked, self._endings).frame)

    def take_head(self, peer: int, head: Head) -> None:
        log = self._log
        if not len(head.held) == len(head.linked) == len(head.endings) == len(self._endings):
            raise Malformed("a head is not of this table's size")
        self._links[peer].head = head
        if head.step <= log.step:
            forked = head.prev != log.prev_at(head.step)
            for message in log.recent():
                if forked or (message.step >= head.step and message.digest not in head.held):
                    self._send(peer, message)
        self._take_endings(peer, head.endings)

    def some_peer_awaits_us(self) -> bool:
        """Whether a head shows no message of ours for the open step or any later one."""
        now = self._log.step, False
        return any((head.step, bool(head.held[self._me])) <= now for head in self._heads())

    # Endings

    @property
    def ending(self) -> int:
        return 2 if self._log.fault else int(self._log.status != "unfinished")

    def _take_endings(self, peer: int, endings: list[int]) -> None:
        before = self._endings[:]
        for seat, ending in enumerate(endings):
            if seat == peer:  # its own word outweighs any rumour
                self._endings[seat] = ending
            elif seat != self._me and seat not in self._links:
                # Never that it holds the proof: a cheat would say so to keep the proof from it.
                self._endings[seat] = max(self._endings[seat], min(ending, 1))
        if any(now > then for now, then in zip(self._endings, before, strict=True)):
            for other, link in self._links.items():
                if other != peer and link.head and sum(link.head.linked) < len(before) - 1:
                    self._send_head(other)  # it hears of some seats only through others

    def behind_on_ending(self) -> list[int]:
        ours = self.ending
        return [s for s, ending in enumerate(self._endings) if ending < ours and s != self._me]

    def announce_ending(self) -> None:
        for peer in self._links:
            self._hand_over(peer)
        self.beat()

    def _hand_over(self, peer: int) -> None:
        """Pass on a goodbye or a proof, after the steps that it may rest on."""
        log = self._log
        if log.fault:
            self._links[peer].known.clear()  # a proof is worth sending everything twice
        if log.fault or log.goodbyes:
            for message in log.recent():
                self._send(peer, message)
        for item in (*log.goodbyes.values(), *self._answers.values()):
            self._send(peer, item)
        if log.fault:
            self._send_frame(peer, log.fault.evidence.frame)

    # Playing again

    def take_answer(self, answer: Again) -> None:
        earlier = self._answers.get(answer.seat)
        if (earlier.step if earlier else -1) < answer.step <= self._log.step + WINDOW:
            self._answers[answer.seat] = answer
            for peer in self._links:
                self._send(peer, answer)

    @property
    def answers(self) -> dict[int, bytes | None]:
        """By seat: a nonce for yes. Those given at some much earlier stall no longer count."""
        fresh = self._log.window.start
        return {seat: said.nonce for seat, said in self._answers.items() if said.step >= fresh}
