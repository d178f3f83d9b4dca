"""One seat's copy of the log, kept on its disk and in step with its peers (specs/links.md)."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import replace

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.effects import Send, Sync
from spar_protocol.errors import Malformed, RolledBack
from spar_protocol.events import Dealt, Event, Out, Played, Seated
from spar_protocol.match.secrets import nonce_of
from spar_protocol.rules.cards import Card
from spar_protocol.rules.view import View
from spar_protocol.table.journal import Entry, Evidence, Logged
from spar_protocol.table.log import Accepted
from spar_protocol.table.peers import Peers
from spar_protocol.table.seat import Seat
from spar_protocol.table.voting.log import log_for
from spar_protocol.wire.frames import Ending, Item
from spar_protocol.wire.signed import Message, Signed

MAX_UNHEEDED = 32

Emit = Callable[[Entry | Sync | Send | Event | View], None]


class Replica:
    """Takes signed items into the log, and says in which order to store, send and show them.

    What we sign is always journalled and synced before it is sent: a seat that forgot what it had
    signed could sign the step again, and so give its cards away.
    """

    def __init__(self, seat: Seat, entropy: Entropy, emit: Emit) -> None:
        self.seat, self._emit = seat, emit
        self.log = log_for(seat.terms, entropy)
        self.peers = Peers(self.log, seat.index, lambda peer, frame: emit(Send(peer, frame)))
        self.in_play = True
        """Once False, whatever joins the log goes to everyone at once: they may soon hang up."""
        self._heeded: Container[int] = seat.terms.seats
        self._unheeded = defaultdict[int, deque[Item]](lambda: deque(maxlen=MAX_UNHEEDED))
        self._last_tricks = defaultdict[int, dict[int, Message]](dict)
        """By peer and step: the hand's last trick as that peer has it."""
        self._caught_up = False
        self._announced = Ending.NONE
        self._stored = self.log.fault

    def restore(self, entries: Iterable[Logged | Evidence]) -> None:
        """Replay the journal, and tell the player again who sits where and the current hand."""
        log = self.log
        if nonce_of(self.seat.secret) != self.seat.terms.members[self.seat.index].nonce:
            raise Malformed(code="journal-has-another-secret")
        seated: list[Event] = []
        hand: list[Event] = []
        after_the_verdict: dict[int, Message] = {}
        for entry in entries:
            accepted = []
            if isinstance(entry, Evidence):
                accepted = log.take(entry.item)
            elif log.frozen:
                after_the_verdict[entry.message.step] = entry.message
            elif not (accepted := log.add(entry.message, checked=True)):
                raise Malformed(code="journal-out-of-order")
            for event in _events_of(accepted):
                if isinstance(event, Dealt):
                    hand.clear()
                (seated if isinstance(event, Seated) else hand).append(event)
        hand += _events_of(log.finish_hand(after_the_verdict))
        totals = log.match.by_name(log.tally.totals)
        self._tell([replace(event, totals=totals) for event in seated if type(event) is Seated])
        if hand and log.match.order and log.match.deck.slots:
            self._tell(hand)
        self._announced, self._stored = self.peers.ending, log.fault

    # What we say

    @property
    def owes(self) -> bool:
        """Whether we should send a message now."""
        if self.seat.index not in self.log.awaited or self.log.ended:
            return False
        # After a start, keep silent until one peer shows that it has not heard us say more.
        self._caught_up = self._caught_up or self.peers.some_peer_awaits_us()
        return self._caught_up

    def speak(self, card: Card | None = None) -> None:
        assert self.owes
        self._absorb(self.log.add(self.seat.speak(self.log, card), checked=True))

    def leave(self) -> None:
        if not self.log.ended:
            self._absorb(self.log.take(self.seat.goodbye(self.log)))

    # What we hear

    def heed(self, peers: Container[int]) -> None:
        """Take what could move the tally from these peers alone. The rest waits."""
        self._heeded = peers
        for peer, waiting in list(self._unheeded.items()):
            while waiting and peer in peers:
                with suppress(Malformed):  # a proof that is none
                    self.receive(peer, waiting.popleft())

    def receive(self, peer: int, item: Item) -> None:
        if peer not in self._heeded and self._may_move_the_tally(item):
            self._unheeded[peer].append(item)
        elif isinstance(item, Message):
            self._receive_message(peer, item)
        else:
            self._absorb(self.log.take(item))

    def _may_move_the_tally(self, item: Item) -> bool:
        """Where a table goes on, even a proof can: the cheat pays."""
        if isinstance(item, Signed):
            self.log.terms.authenticate(item)
        return isinstance(item, Message) or self.log.terms.version.goes_on

    def _receive_message(self, peer: int, message: Message) -> None:
        log = self.log
        self._check_not_rolled_back(message)
        # A leaver or a cheat could hand its last card to one seat as the others go home.
        if {peer, message.seat} <= log.distrusted:
            log.terms.authenticate(message)
            return
        accepted = log.add(message)
        self.peers.came_from(peer, message)
        self._absorb(accepted)
        if log.frozen and message.step in log.last_trick:
            self._last_tricks[peer][message.step] = message
            if accepted := log.finish_hand(self._last_tricks[peer]):
                self._stored = log.fault  # a restart works it out again from the first
                self._absorb(accepted, news=True)

    def _check_not_rolled_back(self, message: Message) -> None:
        log, me = self.log, self.seat.index
        ours = message.seat == me and message.step >= log.window.start
        if ours and not log.holds(message) and not log.fault and me not in log.forfeited:
            log.terms.authenticate(message)
            raise RolledBack

    def _absorb(self, accepted: list[Accepted], news: bool = False) -> None:
        """Store, pass on and tell what has joined the log, and any fault found on the way."""
        log = self.log
        for item, _ in accepted:
            assert isinstance(item, Item)
            self._emit(Logged(item) if isinstance(item, Message) else Evidence(item))
            news |= log.ended and not isinstance(item, Message)
        if any(item.seat == self.seat.index for item, _ in accepted):
            self._emit(Sync())
        for item, _ in accepted:
            if isinstance(item, Message) and (log.fault or not self.in_play):
                self.peers.tell_all(item)
            else:
                self.peers.spread(item)
        self._tell(_events_of(accepted))
        if log.fault and log.fault is not self._stored:
            self._stored, news = log.fault, True
            self._emit(Evidence(log.fault.evidence))
        if news or self._announced != self.peers.ending:
            self._announced = self.peers.ending
            self._emit(Sync())
            self.peers.announce_ending()

    def _tell(self, events: list[Event]) -> None:
        match = self.log.match
        for event in events:
            if isinstance(event, Dealt) and match.deck.slots:
                event = replace(event, cards=tuple(self.seat.dealt(match.deck).values()))
            self._emit(event)
        shown = any(isinstance(event, Dealt | Played | Out) for event in events)
        if shown and match.order and match.deck.slots:
            self._emit(self.seat.view(match))

    @property
    def unconfirmed(self) -> list[int]:
        """Seats that may not yet know how the table ended."""
        return [seat for seat in self.peers.behind_on_ending() if seat not in self.log.forfeited]


def _events_of(accepted: list[Accepted]) -> list[Event]:
    return [event for _, events in accepted for event in events]
