"""One seat's part in a table, links and journal included, with no I/O (specs/links.md).

Call a method for each thing that happens, then carry out `effects()` in order. The node does
so with sockets and a disk, and the simulator with imitations of them.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.errors import Malformed, SparError
from spar_protocol.events import Dealt, Event, Played, Seated
from spar_protocol.rules.cards import Card
from spar_protocol.rules.view import View
from spar_protocol.table.log import Accepted, Log
from spar_protocol.table.peers import Peers
from spar_protocol.table.seat import Seat, nonce_of
from spar_protocol.wire.frames import Address, Addresses, Fork, Frame, Head, read_frame
from spar_protocol.wire.journal import Entry, Evidence, Logged, Moved
from spar_protocol.wire.signed import Again, Goodbye, Message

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


class Sitting:
    def __init__(self, seat: Seat, entropy: Entropy) -> None:
        self.seat = seat
        self.log = Log(seat.terms, entropy)
        self.peers = Peers(self.log, seat.index, lambda *sent: self._effects.append(Send(*sent)))
        self.addresses: dict[int, tuple[Address, ...]] = {}
        self._moves = [0] * len(seat.terms.members)
        self._gave_addresses: set[int] = set()
        self._effects: list[Effect] = []
        self._caught_up = False
        self._announced = 0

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
        self._announced = self.peers.ending

    # What we say

    @property
    def owed(self) -> str | None:
        """The kind of message that we should send now, if any."""
        if self.ended or self.seat.index not in self.log.referee.owing:
            return None
        # After a start, keep silent until one peer shows that it has not heard us say more.
        self._caught_up = self._caught_up or self.peers.some_peer_awaits_us()
        return self.log.referee.kind if self._caught_up else None

    def speak(self, card: Card | None = None) -> None:
        """Send what is `owed`. A `play` needs the card."""
        assert self.owed
        self._absorb(self.log.add(self.seat.speak(self.log, card), checked=True))

    def leave(self) -> None:
        if not self.ended:
            self._receive_evidence(self.seat.goodbye(self.log))

    def answer(self, nonce: bytes | None) -> None:
        """Say whether we would sit at a new table."""
        self.peers.take_answer(self.seat.again(self.log, nonce))

    def beat(self) -> None:
        self.peers.beat()

    # What we hear

    def link_up(self, peer: int) -> None:
        self._gave_addresses.discard(peer)
        self.peers.link_up(peer)

    def link_down(self, peer: int) -> None:
        self.peers.link_down(peer)

    def receive(self, peer: int, data: bytes) -> None:
        if peer not in self.peers:
            return
        try:
            self._receive(peer, read_frame(data))
        except Malformed:
            self._effects.append(Drop(peer))
            self.link_down(peer)

    def _receive(self, peer: int, frame: Frame) -> None:
        match frame:
            case Message():
                self._check_not_rolled_back(frame)
                faultless = not self.log.fault
                accepted = self.log.add(frame)
                self.peers.came_from(peer, frame)
                if faultless:
                    self._absorb(accepted)
            case Head():
                self.peers.take_head(peer, frame)
            case Goodbye() | Fork():
                self._receive_evidence(frame)
            case Again():
                frame.authenticate(self.seat.terms)
                self.peers.take_answer(frame)
            case Addresses(addresses) if peer not in self._gave_addresses:
                self._gave_addresses.add(peer)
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
            if message.seat == self.seat.index:
                self._effects.append(Sync())
            self.peers.spread(message)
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

    # Ending

    @property
    def ended(self) -> bool:
        return self.log.status != "unfinished"

    def _note_ending(self, news: bool = False) -> None:
        if news or self._announced != self.peers.ending:
            self._announced = self.peers.ending
            self._effects.append(Sync())
            self.peers.announce_ending()

    @property
    def forfeited(self) -> set[int]:
        cheat = {self.log.fault.message.seat} if self.log.fault else set()
        return cheat | set(self.log.goodbyes)

    @property
    def unconfirmed(self) -> list[int]:
        """Seats that may not yet know how the table ended."""
        return [seat for seat in self.peers.behind_on_ending() if seat not in self.forfeited]
