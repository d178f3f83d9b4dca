"""One seat's copy of the log, kept on its disk and in step with its peers (specs/links.md)."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable
from dataclasses import replace

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.effects import Send, Sync
from spar_protocol.errors import Malformed, RolledBack
from spar_protocol.events import Dealt, Event, Played, Seated
from spar_protocol.match.secrets import nonce_of
from spar_protocol.rules.cards import Card
from spar_protocol.rules.view import View
from spar_protocol.table.journal import Entry, Evidence, Logged
from spar_protocol.table.log import WINDOW, Accepted, Log
from spar_protocol.table.peers import Peers
from spar_protocol.table.seat import Seat
from spar_protocol.wire.frames import Ending, Fork
from spar_protocol.wire.signed import Goodbye, Message


class Replica:
    """Takes signed items into the log, and says in which order to store, send and show them.

    Our own message is always journalled and synced before it is sent: a seat that forgot what it
    had signed could sign the step again, and so give its cards away.
    """

    def __init__(
        self,
        seat: Seat,
        entropy: Entropy,
        emit: Callable[[Entry | Sync | Send | Event | View], None],
    ) -> None:
        self.seat, self._emit = seat, emit
        self.log = Log(seat.terms, entropy)
        self.peers = Peers(self.log, seat.index, lambda peer, frame: emit(Send(peer, frame)))
        self.in_play = True
        """Once False, whatever joins the log goes to everyone at once: they may soon hang up."""
        self._heeded: Container[int] = seat.terms.seats
        self._unheeded = defaultdict[int, deque[Message]](lambda: deque(maxlen=2 * WINDOW))
        self._last_tricks = defaultdict[int, dict[int, Message]](dict)
        """By peer and step: the hand's last trick as that peer has it."""
        self._caught_up = False
        self._announced = Ending.NONE

    def restore(self, entries: Iterable[Logged | Evidence]) -> None:
        """Replay the journal, and tell the player again who sits where and the current hand."""
        log = self.log
        if nonce_of(self.seat.secret) != self.seat.terms.members[self.seat.index].nonce:
            raise Malformed(code="journal-has-another-secret")
        seated: list[Event] = []
        hand: list[Event] = []
        after_the_verdict: dict[int, Message] = {}
        for entry in entries:
            if isinstance(entry, Evidence):
                self._take_evidence(entry.item)
            elif log.fault:
                after_the_verdict[entry.message.step] = entry.message
            elif accepted := log.add(entry.message, checked=True):
                for event in accepted[0].events:
                    if isinstance(event, Dealt):
                        hand.clear()
                    (seated if isinstance(event, Seated) else hand).append(event)
            else:
                raise Malformed(code="journal-out-of-order")
        hand += [event for _, events in log.finish_hand(after_the_verdict) for event in events]
        totals = log.match.by_name(log.match.tally.totals)
        self._tell([replace(event, totals=totals) for event in seated if type(event) is Seated])
        if hand and log.match.deck.slots:
            self._tell(hand)
        self._announced = self.peers.ending

    # What we say

    @property
    def owes(self) -> bool:
        """Whether we should send a message now."""
        if self.log.ended or self.seat.index not in self.log.referee.owing:
            return False
        # After a start, keep silent until one peer shows that it has not heard us say more.
        self._caught_up = self._caught_up or self.peers.some_peer_awaits_us()
        return self._caught_up

    def speak(self, card: Card | None = None) -> None:
        assert self.owes
        self._absorb(self.log.add(self.seat.speak(self.log, card), checked=True))

    def leave(self) -> None:
        if not self.log.ended:
            self.receive_evidence(self.seat.goodbye(self.log))

    # What we hear

    def heed(self, peers: Container[int]) -> None:
        """Take messages from these peers alone. The others' wait until they are heeded again."""
        self._heeded = peers
        for peer, waiting in list(self._unheeded.items()):
            while waiting and peer in peers:
                self.receive(peer, waiting.popleft())

    def receive(self, peer: int, message: Message) -> None:
        log = self.log
        self._check_not_rolled_back(message)
        if peer not in self._heeded:
            log.terms.authenticate(message)
            self._unheeded[peer].append(message)
            return
        # A leaver or a cheat could hand its last card to one seat as the others go home.
        if peer in log.forfeited and message.seat in log.forfeited:
            log.terms.authenticate(message)
            return
        if not log.fault:
            accepted = log.add(message)
            self.peers.came_from(peer, message)
            self._absorb(accepted)
        if log.fault and message.step in log.last_trick:
            self._last_tricks[peer][message.step] = message
            if accepted := log.finish_hand(self._last_tricks[peer]):
                self._store_and_tell(accepted)
                self._note_ending(news=True)

    def _check_not_rolled_back(self, message: Message) -> None:
        ours = message.seat == self.seat.index and message.step >= self.log.window.start
        if ours and not self.log.fault and not self.log.holds(message):
            self.log.terms.authenticate(message)
            raise RolledBack

    def _absorb(self, accepted: list[Accepted]) -> None:
        self._store_and_tell(accepted)
        if self.log.fault:
            self._emit(Evidence(self.log.fault.evidence))
        self._note_ending()

    def _store_and_tell(self, accepted: list[Accepted]) -> None:
        for message, _ in accepted:
            self._emit(Logged(message))
            if message.seat == self.seat.index:
                self._emit(Sync())
            if self.in_play:
                self.peers.spread(message)
            else:
                self.peers.tell_all(message)
        self._tell([event for _, events in accepted for event in events])

    def _tell(self, events: list[Event]) -> None:
        match = self.log.match
        for event in events:
            if isinstance(event, Dealt):
                event = replace(event, cards=tuple(self.seat.dealt(match.deck).values()))
            self._emit(event)
        if any(isinstance(event, Dealt | Played) for event in events):
            self._emit(self.seat.view(match))

    def receive_evidence(self, item: Goodbye | Fork) -> None:
        if self._take_evidence(item):
            self._emit(Evidence(item))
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

    def _note_ending(self, news: bool = False) -> None:
        if news or self._announced != self.peers.ending:
            self._announced = self.peers.ending
            self._emit(Sync())
            self.peers.announce_ending()

    @property
    def unconfirmed(self) -> list[int]:
        """Seats that may not yet know how the table ended."""
        return [seat for seat in self.peers.behind_on_ending() if seat not in self.log.forfeited]
