"""One seat's part in a table, links and journal included, with no I/O (specs/links.md).

Call a method for each thing that happens, then carry out `effects()` in order. The node does
so with sockets and a disk, and the simulator with imitations of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.errors import Malformed, SparError
from spar_protocol.events import Dealt, Event, Played, Seated
from spar_protocol.rules.cards import Card
from spar_protocol.rules.view import View
from spar_protocol.table.log import WINDOW, Accepted, Log
from spar_protocol.table.seat import Seat, nonce_of
from spar_protocol.wire.frames import Address, Addresses, Fork, Frame, Head, read_frame
from spar_protocol.wire.journal import Entry, Evidence, Logged, Moved
from spar_protocol.wire.signed import Again, Goodbye, Message, Signed

MAX_MOVES = 64
"""Changes of address that one run writes down for a seat. It could reconnect without end."""


class RolledBack(SparError):
    """A peer holds a message of ours that our journal lacks."""


class Sync(NamedTuple):
    """Wait until every entry so far is safe on disk."""


class Send(NamedTuple):
    peer: int
    frame: bytes


class Drop(NamedTuple):
    """Close the link."""

    peer: int


Effect = Entry | Sync | Send | Drop | Event | View
"""An `Entry` is to be appended to the journal. Events and views are for the player."""


@dataclass
class _Link:
    head: Head | None = None
    known: set[bytes] = field(default_factory=set)
    """Frames that have crossed it. A peer cannot ask for one twice, which bounds its asking."""
    gave_addresses: bool = False


class Sitting:
    def __init__(self, seat: Seat, entropy: Entropy) -> None:
        self.seat = seat
        self.log = Log(seat.terms, entropy)
        self.addresses: dict[int, tuple[Address, ...]] = {}
        self._moves = [0] * len(seat.terms.members)
        self._answers: dict[int, Again] = {}
        self._links: dict[int, _Link] = {}
        self._endings = [0] * len(seat.terms.members)
        self._effects: list[Effect] = []
        self._caught_up = False

    def effects(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    def restore(self, entries: Iterable[Entry]) -> None:
        """Replay the journal, and tell the player again who sits where and the current hand."""
        if nonce_of(self.seat.secret) != self.seat.terms.members[self.seat.index].nonce:
            raise Malformed("its secret is not the one in the terms")
        seated: list[Event] = []
        hand: list[Event] = []
        for entry in entries:
            if isinstance(entry, Moved):
                self.addresses[entry.seat] = entry.addresses
            elif isinstance(entry, Evidence):
                self._take_evidence(entry.item)
            else:
                accepted = self.log.add(entry.message, checked=True)
                if not accepted:
                    raise Malformed("it holds a message that does not belong there")
                if entry.message.kind == "commit":
                    hand.clear()
                for event in accepted[0].events:
                    (seated if isinstance(event, Seated) else hand).append(event)
        referee = self.log.referee
        if seated:
            totals = referee.by_name(referee.standing.totals)
            self._tell([replace(event, totals=totals) for event in seated if type(event) is Seated])
        if hand and referee.deck.slots:
            self._tell(hand)
        self._endings[self.seat.index] = self._ending()

    # What we say

    @property
    def owed(self) -> str | None:
        """The kind of message that we should send now, if any."""
        log, me = self.log, self.seat.index
        if self.ended or me not in log.referee.owing:
            return None
        # After a start, keep silent until one peer shows that it has not heard us say more.
        heads = (link.head for link in self._links.values() if link.head)
        self._caught_up = self._caught_up or any(
            (head.step, bool(head.held[me])) <= (log.step, False) for head in heads
        )
        return log.referee.kind if self._caught_up else None

    def speak(self, card: Card | None = None) -> None:
        """Send what is `owed`. A `play` needs the card."""
        assert self.owed
        self._absorb(self.log.add(self.seat.speak(self.log, card), checked=True))

    def leave(self) -> None:
        if not self.ended:
            self._receive_evidence(self.seat.goodbye(self.log))

    def answer(self, nonce: bytes | None) -> None:
        """Say whether we would sit at a new table."""
        self._receive_answer(self.seat.again(self.log, nonce))

    def beat(self) -> None:
        for peer in self._links:
            self._send_head(peer)

    # What we hear

    def link_up(self, peer: int) -> None:
        self._links[peer] = _Link()
        self._hand_over(peer)
        self.beat()

    def link_down(self, peer: int) -> None:
        if self._links.pop(peer, None):
            self.beat()

    def receive(self, peer: int, data: bytes) -> None:
        if peer not in self._links:
            return
        try:
            self._receive(peer, read_frame(data))
        except Malformed:
            self._effects.append(Drop(peer))
            self.link_down(peer)

    def _receive(self, peer: int, frame: Frame) -> None:
        link = self._links[peer]
        match frame:
            case Message():
                self._check_not_rolled_back(frame)
                faultless = not self.log.fault
                accepted = self.log.add(frame)
                if self.log.holds(frame):
                    link.known.add(frame.digest)
                if faultless:
                    self._absorb(accepted)
            case Head():
                self._receive_head(peer, frame)
            case Goodbye() | Fork():
                self._receive_evidence(frame)
            case Again():
                frame.authenticate(self.seat.terms)
                self._receive_answer(frame)
            case Addresses(addresses) if not link.gave_addresses:
                link.gave_addresses = True
                if self.addresses.get(peer) != addresses:
                    self.addresses[peer] = addresses
                    self._moves[peer] += 1
                    if self._moves[peer] <= MAX_MOVES:
                        self._effects.append(Moved(peer, addresses))

    def _check_not_rolled_back(self, message: Message) -> None:
        ours = message.seat == self.seat.index and message.step >= self.log.window.start
        if ours and not self.log.fault and not self.log.holds(message):
            message.authenticate(self.seat.terms)
            raise RolledBack(
                "another player holds a message of yours that your journal lacks, so the journal "
                "is an old copy; playing on from it could give your cards away"
            )

    def _absorb(self, accepted: list[Accepted]) -> None:
        """Store, pass on and tell what has joined the log, and any fault found on the way."""
        for message, _ in accepted:
            self._effects.append(Logged(message))
            own = message.seat == self.seat.index
            if own:
                self._effects.append(Sync())
            for peer, link in self._links.items():
                cut_off = link.head and not link.head.linked[message.seat]
                if own or (cut_off and peer != message.seat):
                    self._send(peer, message)
        self._tell([event for _, events in accepted for event in events])
        if self.log.fault:
            self._effects.append(Evidence(self.log.fault.evidence))
        self._note_ending()

    def _tell(self, events: list[Event]) -> None:
        referee = self.log.referee
        for event in events:
            if isinstance(event, Dealt):
                event = replace(event, cards=tuple(self.seat.dealt(referee.deck).values()))
            self._effects.append(event)
        if any(isinstance(event, Dealt | Played) for event in events):
            self._effects.append(self.seat.view(referee))

    def _receive_evidence(self, item: Goodbye | Fork) -> None:
        if self._take_evidence(item):
            self._effects.append(Evidence(item))
            self._note_ending(news=True)

    def _take_evidence(self, item: Message | Goodbye | Fork) -> bool:
        if self.log.fault:
            return False
        if isinstance(item, Goodbye):
            return self.log.add_goodbye(item)
        if isinstance(item, Fork):
            self.log.add_fork(item)
        else:
            self.log.add(item)
        return True

    def _receive_answer(self, answer: Again) -> None:
        earlier = self._answers.get(answer.seat)
        if (earlier.step if earlier else -1) < answer.step <= self.log.step + WINDOW:
            self._answers[answer.seat] = answer
            for peer in self._links:
                self._send(peer, answer)

    # Catching up

    def _send(self, peer: int, item: Signed) -> None:
        known = self._links[peer].known
        if item.digest not in known:
            known.add(item.digest)
            self._effects.append(Send(peer, item.frame))
        if len(known) > 1024:
            known &= {message.digest for message in self.log.recent()}

    def _send_head(self, peer: int) -> None:
        log, seats = self.log, self.seat.terms.seats
        spoken = log.spoken_in(log.step)
        held = [spoken[seat].digest if seat in spoken else None for seat in seats]
        linked = [int(seat in self._links) for seat in seats]
        head = Head(log.step, log.prev, held, linked, self._endings)
        self._effects.append(Send(peer, head.frame))

    def _receive_head(self, peer: int, head: Head) -> None:
        log, me = self.log, self.seat.index
        if not len(head.held) == len(head.linked) == len(head.endings) == len(self._endings):
            raise Malformed("a head is not of this table's size")
        self._links[peer].head = head
        if head.step <= log.step:
            forked = head.prev != log.prev_at(head.step)
            for message in log.recent():
                if forked or (message.step >= head.step and message.digest not in head.held):
                    self._send(peer, message)
        before = self._endings[:]
        for seat, ending in enumerate(head.endings):
            if seat == peer:
                self._endings[seat] = max(self._endings[seat], ending)
            elif seat != me and seat not in self._links:
                # Never that it holds the proof: a cheat would say so to keep the proof from it.
                self._endings[seat] = max(self._endings[seat], min(ending, 1))
        if self._endings != before:
            for other, link in self._links.items():
                if link.head and sum(link.head.linked) < len(before) - 1:
                    self._send_head(other)  # it hears of some seats only through others

    # Ending

    @property
    def ended(self) -> bool:
        return self.log.status != "unfinished"

    def _ending(self) -> int:
        return 2 if self.log.fault else int(self.ended)

    def _note_ending(self, news: bool = False) -> None:
        if news or self._endings[self.seat.index] != self._ending():
            self._endings[self.seat.index] = self._ending()
            self._effects.append(Sync())
            for peer in self._links:
                self._hand_over(peer)
            self.beat()

    def _hand_over(self, peer: int) -> None:
        """Pass on a goodbye or a proof, after the steps that it may rest on."""
        log = self.log
        if log.fault:
            # What came to the peer early may have been lost behind a cheat's decoy.
            self._links[peer].known.clear()
        if log.fault or log.goodbyes:
            for message in log.recent():
                self._send(peer, message)
        for item in (*log.goodbyes.values(), *self._answers.values()):
            self._send(peer, item)
        if log.fault:
            self._effects.append(Send(peer, log.fault.evidence.frame))

    @property
    def forfeited(self) -> set[int]:
        cheat = {self.log.fault.message.seat} if self.log.fault else set()
        return cheat | set(self.log.goodbyes)

    @property
    def unconfirmed(self) -> list[int]:
        """Seats that may not yet know how the table ended."""
        ours, gone = self._ending(), self.forfeited
        return [s for s, ending in enumerate(self._endings) if ending < ours and s not in gone]

    @property
    def answers(self) -> dict[int, bytes | None]:
        """On playing again, by seat. Those given at some earlier stall no longer count."""
        fresh = self.log.window.start
        return {seat: said.nonce for seat, said in self._answers.items() if said.step >= fresh}

    def reaches(self, seat: int) -> bool:
        """Directly, or through one other seat."""
        heads = (link.head for link in self._links.values())
        return seat in self._links or any(head and head.linked[seat] for head in heads)
