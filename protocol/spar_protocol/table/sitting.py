"""One seat's whole part at one table, with no I/O. A node needs nothing else of the table.

    playing ── the log ends ──▶ lingering ── all know, or 15 s ──▶ deciding ──▶ over
       │                                                           ▲    │
       └───────────────────── nothing comes in time ───────────────┘    └──▶ playing

While *deciding*, the result has been reported and the players are asked about a new table. A
stalled table goes back to *playing* if the silent seat has returned and no new table comes of it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple

from spar_protocol import limits
from spar_protocol.crypto.hashing import Entropy
from spar_protocol.effects import Ask, Drop, Leaving, Outbox, Send, Sync, Withdraw
from spar_protocol.errors import Malformed
from spar_protocol.events import Event, Result
from spar_protocol.match.secrets import nonce_of
from spar_protocol.match.terms import Terms
from spar_protocol.notices import Conditions, Intent, Notice, PlayAgain, Waiting, notice
from spar_protocol.rules.view import View
from spar_protocol.table.addresses import AddressBook
from spar_protocol.table.answers import Answers
from spar_protocol.table.clocks import AwakeTime, StallClock
from spar_protocol.table.journal import Entry, Evidence, Logged, Moved, Wrong
from spar_protocol.table.poll import NOBODY, Poll
from spar_protocol.table.record import write_record
from spar_protocol.table.replica import Replica
from spar_protocol.table.result import result_of
from spar_protocol.table.seat import Seat
from spar_protocol.table.successor import Lineage, Successor, company, is_rematch, successor
from spar_protocol.wire.address import Address
from spar_protocol.wire.evening import Elsewhere, Guessed, Knock
from spar_protocol.wire.frames import Addresses, Frame, Head, Item, read_frame
from spar_protocol.wire.signed import Again, Header, Signed


class Report(NamedTuple):
    """Save the table's `record`, and tell the player the result."""

    result: Result


class Began(NamedTuple):
    """Every seat has signed the terms."""


class Over(NamedTuple):
    """Hang up, and take a seat at the successor if there is one."""

    successor: Successor | None
    calls: bool = False
    """With none: whether to go on as a `Caller`, since we did not choose to go."""


class Keep(Enum):
    """What the journal is still wanted for."""

    RESUMING = auto()
    OTHERS = auto()
    """The table is over for us, but some seat may yet need it."""
    NOTHING = auto()


class Phase(Enum):
    PLAYING = auto()
    LINGERING = auto()
    DECIDING = auto()
    OVER = auto()


SittingEffect = Entry | Sync | Send | Drop | Event | View | Report | Began | Over
"""An `Entry` is to be appended to the journal. Events and views are for the player."""


class Sitting:
    """A `Machine` that takes a seat from the terms to the result, and on to the next table.

    Get one from `sitting_for`, which knows the versions that extend it.
    """

    _replica_kind = Replica

    def __init__(self, seat: Seat, lineage: Lineage, entropy: Entropy) -> None:
        self._seat, self._lineage, self._entropy = seat, lineage, entropy
        self._out = Outbox[SittingEffect]()
        self._replica = self._replica_kind(seat, entropy, self._out.add)
        self.log, self._peers = self._replica.log, self._replica.peers
        self._answers = Answers(self.log, seat.index, self._peers)
        self.addresses = AddressBook()
        self.fallback = Successor(seat.terms, seat.secret, lineage).fallback()
        self._time, self._stall_clock = AwakeTime(), StallClock()
        self._phase = Phase.PLAYING
        self._accepted = lineage.accepted
        self._began = self._left_out = False
        self._told: Waiting | None = None
        self._stalled_on: list[int] = []
        self._heard_at_stop: list[Signed] = []
        self._reported: Result | None = None
        self._poll: Poll | None = None
        self._members_next: list[int] = []

    def restore(self, entries: Iterable[Entry]) -> None:
        """Call first, with the journal. Raises `Malformed` if it cannot be played on from."""

        def signed() -> Iterator[Logged | Evidence]:
            for entry in entries:
                if isinstance(entry, Moved):
                    self.addresses[entry.seat] = entry.addresses
                elif isinstance(entry, Wrong):
                    self._take_guesses(entry.guesses)
                else:
                    yield entry

        self._replica.restore(signed())
        self._accepted |= self.log.agreed or self._seat.index not in self.log.referee.owing
        self._advance()

    def effects(self) -> list[SittingEffect | Ask | Withdraw]:
        return self._out.take()

    # What happens

    def tick(self, now: float) -> None:
        self._time.tick(now)
        self._peers.beat()
        self._advance()

    def link_up(self, peer: int) -> None:
        self.addresses.link_up(peer)
        self._answers.link_up(peer)
        self._peers.link_up(peer, *self._answers.latest.values())

    def link_down(self, peer: int) -> None:
        self._peers.link_down(peer)
        self._advance()

    def receive(self, peer: int, data: bytes) -> None:
        """Raises `RolledBack` if the frame shows that our journal is an old copy."""
        if peer not in self._peers:
            return
        try:
            self._receive(peer, read_frame(data, self.log.terms.version.frames))
        except Malformed as error:
            self._out.add(Drop(peer, error.code))
            self._peers.link_down(peer)
        self._advance()

    def _receive(self, peer: int, frame: Frame) -> None:
        match frame:
            case Head():
                self._peers.take_head(peer, frame)
            case Again():
                self.log.terms.authenticate(frame)
                self._answers.take(peer, frame)
            case Addresses(addresses):
                self._out.add(*self.addresses.take(peer, addresses))
            case _ if isinstance(frame, Item):
                self._replica.receive(peer, frame)

    def reply(self, question: Ask, answer: Any) -> None:
        if self._out.answered(question):
            self._take_answer(question.about, answer)
            self._advance()

    def _take_answer(self, about: object, answer: Any) -> None:
        match about:
            case View():
                self._replica.speak(answer)
            case PlayAgain():
                self._answer(bool(answer) and not isinstance(answer, Intent | Conditions))
            case Terms() if answer:
                self._accepted = True
            case Terms() | Leaving():
                self._replica.leave()

    def _take_guesses(self, guessed: Guessed) -> None:
        """Not every version keeps its code once the table has begun."""

    def knock(self, key: bytes, knock: Knock, own: tuple[Address, ...]) -> Elsewhere | None:
        """Someone with no seat calls. `own` is where we listen. Not every version answers."""
        return None

    def fall_back(self) -> None:
        """Someone has dialled us for the table in `fallback`, so they will not come to this one."""
        if self._phase is Phase.PLAYING and not self.log.agreed:
            self._close(self.fallback)

    @property
    def owes_message(self) -> bool:
        """If so, call `speak`. It is a call of its own so that earlier effects need not wait."""
        if self._phase is Phase.DECIDING:
            # A late last card has its hand certified, unless we have answered on the old tally.
            willing = self.log.match.hand_is_over and not (self._poll and self._poll.answered)
        else:
            willing = self._phase is Phase.PLAYING and self._accepted
        return willing and not self.log.referee.needs_card and self._replica.owes

    def speak(self) -> None:
        self._replica.speak()
        self._advance()

    def judges_one_at_most(self) -> bool:
        """A frame can set off a run of early messages, or after a verdict a whole last trick."""
        return not self.log.has_early and not self.log.ended

    # What a node stores

    def record(self, journal: Iterable[Entry]) -> Iterator[bytes]:
        return write_record(self.log, journal)

    @property
    def never_began(self) -> bool:
        """Whether this is a table that followed another, and that we gave up before all signed."""
        given_up = self._phase is not Phase.PLAYING
        return given_up and bool(self._lineage.parent) and not self.log.agreed

    @property
    def keep(self) -> Keep:
        if self._left_out or self.never_began:
            return Keep.NOTHING
        if self._reported and self.log.ended:
            return Keep.OTHERS if self._replica.unconfirmed else Keep.NOTHING
        return Keep.OTHERS if self._members_next else Keep.RESUMING

    def whereabouts(self, own: tuple[Address, ...]) -> list[tuple[Address, ...]]:
        known = {**self.addresses, self._seat.index: own}
        return [known.get(seat, ()) for seat in self.log.terms.seats]

    def addresses_by_key(self) -> dict[bytes, tuple[Address, ...]]:
        """Of all who may sit at the next table."""
        keys = (member.key for member in self.log.terms.members)
        return dict(zip(keys, self.whereabouts(()), strict=True))

    @property
    def parting_total(self) -> int | None:
        """What later terms must say that we left with (OUT-24), if we know."""
        log, me = self.log, self._seat.index
        earlier = log.terms.departure(log.terms.members[me].key)
        if earlier and not log.tally.hands:
            return earlier.total
        return log.tally.totals[me] if log.agreed else None

    def farewell(self, present: Terms, key: bytes) -> list[bytes]:
        """Once we have gone on to a later table: the frames that tell a seat which still calls."""
        wanted = key in [member.key for member in present.members]
        answers = [self._answers.latest[seat] for seat in self._members_next]
        without = [self._parting_no()] if answers and not wanted else []
        proof = [self.log.fault.evidence.frame] if self.log.fault else []
        return [item.frame for item in (*self.log.history(), *answers, *without)] + proof

    # What follows from it

    def _advance(self) -> None:
        if self.log.agreed and not self._began:
            self._began = True
            self._out.add(Began())
        if self._answers.latest and self._phase is not Phase.OVER:
            self._answers.note_absences(self._time.now, bool(self._poll and self._poll.secret))
            if gone := self._answers.gone_on(self._time.now, self._fewest_to_go_on):
                self._be_left_out(gone)
        if self._phase is Phase.PLAYING:
            self._play()
        if self._phase is Phase.LINGERING:
            self._linger()
        if self._phase is Phase.DECIDING:
            self._decide()

    @property
    def _fewest_to_go_on(self) -> int:
        """One seat's word must not put us out of a table that we still want."""
        return 2

    def _parting_notice(self, players: tuple[str, ...]) -> Notice:
        return notice("others-played-on-without-you", players=players)

    def _play(self) -> None:
        log, me = self.log, self._seat.index
        if log.ended:
            return self._enter(Phase.LINGERING)
        self._ask_the_player()
        awaited = sorted(log.awaited - {me})
        # When the word is ours but no peer has let us catch up, we are waiting for them all.
        if not awaited and not self._replica.owes:
            awaited = [seat for seat in log.terms.seats if seat != me]
        waited = self._wait_for(awaited, log.referee.kind or "")
        if self._has_stalled(awaited, waited):
            self._stalled_on = awaited
            self._stop()
        return None

    def _ask_the_player(self) -> None:
        out, log = self._out, self.log
        if not self._accepted:
            if self._time.now >= limits.ANSWER:
                self._replica.leave()
            elif not out.is_asking(Terms):
                out.ask(log.terms)
            return
        if not out.is_asking(Leaving):
            out.ask(Leaving())
        if log.referee.needs_card and self._replica.owes and not out.is_asking(View):
            out.ask(self._seat.view(log.match))

    def _has_stalled(self, awaited: list[int], waited: float) -> bool:
        return bool(awaited) and waited >= self._time_limit(awaited)

    def _time_limit(self, awaited: list[int]) -> float:
        if self._lineage.parent and not self.log.agreed:
            return limits.NEW_TABLE
        if self._answers.latest and self._answers.willing() & set(awaited):
            # They are not silent: they gave up on us, and are deciding whether to play on.
            return max(self.log.terms.timeout, limits.ALL_ANSWERS)
        return self.log.terms.timeout

    def _wait_for(self, seats: list[int], step: str) -> float:
        waited = self._stall_clock.waited((self.log.step, step, seats), self._time.now)
        if not seats or waited < limits.TICK:
            self._told = None
            return waited
        names = self.log.terms.names
        offline = names(seat for seat in seats if not self._peers.reaches(seat))
        if (waiting := Waiting(names(seats), step, offline)) != self._told:
            self._told = waiting
            self._out.add(waiting)
        return waited

    def _linger(self) -> None:
        unconfirmed = self._replica.unconfirmed
        if not unconfirmed or self._wait_for(unconfirmed, "end") >= limits.LINGER - limits.TICK:
            self._stop()

    def _stop(self) -> None:
        self._enter(Phase.DECIDING)
        self._heard_at_stop = list(self.log.history())
        if self.never_began:
            missing = sorted(self.log.forfeited) or self._stalled_on
            self._out.add(notice("new-table-never-began", players=self.log.terms.names(missing)))
        self._report()
        self._open_poll()

    def _result(self) -> Result:
        result = result_of(self.log)
        if not self.log.terms.parent:
            result = replace(result, parent=self._lineage.parent, departed=self._lineage.departed)
        if self.log.ended:
            return result
        return replace(result, status="stalled", awaited=self.log.terms.names(self._stalled_on))

    def _report(self) -> None:
        """Unless there is nothing new to tell."""
        result = self._result()
        before = self._reported and replace(self._reported, unaudited=result.unaudited)
        if result != before and not self.never_began:
            self._reported = result
            self._out.add(Sync(), Report(result))

    def _open_poll(self) -> None:
        log, me, self._poll = self.log, self._seat.index, None
        self._out.withdraw(PlayAgain)
        silent = () if log.ended else self._stalled_on
        invited = company(log.terms, set(log.terms.seats) - log.forfeited - set(silent))
        earlier = self._answers.latest.get(me)
        may_answer = not earlier or earlier.step < log.step  # a seat has one answer for each step
        if me in invited and may_answer and self._is_open_to_a_successor:
            self._ask_among(self._new_poll(invited))

    def _new_poll(self, invited: list[int]) -> Poll:
        return Poll(self.log, self._seat.index, invited, self._peers, self._answers, self._time.now)

    def _ask_among(self, poll: Poll) -> None:
        players = (*self.log.terms.names(poll.invited), *(each.name for each in poll.newcomers))
        if len(poll.invited) > 1:
            self._poll = poll
            self._out.ask(PlayAgain(players, is_rematch(self.log, self._lineage), limits.ANSWER))

    def _sign_answer(self, header: Header, nonce: bytes | None) -> Again:
        return Again.sign(self._seat.signer, header, nonce)

    @property
    def _is_open_to_a_successor(self) -> bool:
        return self.log.ended or not self.log.tally.decided

    def _answer(self, yes: bool) -> None:
        poll = self._poll
        assert poll
        self._out.withdraw(PlayAgain)
        poll.answered, poll.secret = True, self._entropy(32) if yes else None
        nonce = poll.secret and nonce_of(poll.secret)
        self._answers.give(self._sign_answer(self._seat.header(self.log), nonce))
        # Others may now act on our answer, so only one who has yet to answer may move the tally.
        self._replica.heed(poll.invited)

    def _decide(self) -> None:
        if self._poll and self._poll.tally != self.log.tally:
            self._poll = None
            self._replica.heed(self.log.terms.seats)
            self._report()
            self._open_poll()
        self._report()
        poll, now = self._poll, self._time.now
        if poll and not poll.answered and now - poll.began >= limits.ANSWER + limits.TICK:
            self._answer(False)
        turnout = poll.outcome(now) if poll else NOBODY
        if turnout is None:
            return
        if poll and poll.secret and turnout.staying:
            following = successor(self.log, self._lineage, turnout, poll.secret)
            keys = {member.key for member in following.terms.members}
            if len(keys) > 1:
                self._members_next = sorted(turnout.staying)
                # A table that never began hands down terms that our player may not have seen.
                accepted = self._accepted and keys == poll.expected
                lineage = replace(following.lineage, accepted=accepted)
                self._close(replace(following, lineage=lineage))
                return
        self._give_up_on_a_successor()

    def _give_up_on_a_successor(self) -> None:
        if self._poll and self._poll.secret:
            self._out.add(notice("nobody-else-is-staying"))
        self._poll = None
        self._replica.heed(self.log.terms.seats)
        has_moved = list(self.log.history()) != self._heard_at_stop
        if has_moved and self._reported and self._reported.status == "stalled":
            self._out.add(notice("stalled-table-carries-on"))
            self._reported, self._stalled_on = None, []
            self._enter(Phase.PLAYING)
            self._advance()
        else:
            self._report()
            self._close(None)

    def _be_left_out(self, gone: list[int]) -> None:
        log, answers = self.log, self._answers.latest
        stops = {answers[seat].step for seat in gone}
        too_late = max(stops) <= log.counted_at
        # Whoever answered at the same stop has gone on or gone home, and will not count the card.
        decided = {seat for seat, answer in answers.items() if answer.step in stops}
        others = set(log.terms.seats) - decided - log.forfeited - {self._seat.index}
        witnessed = log.fault or any(map(self._peers.reaches, others))
        just_counted = too_late and 0 <= log.counted_at == log.step - 1
        unconfirmed = just_counted and not others & log.spoken_in(log.step).keys()
        if witnessed and unconfirmed and self._phase is Phase.PLAYING:
            return  # that link may be dead: wait for it to fail, or for the witness to sign
        if too_late and not witnessed and log.counted_at >= 0:
            log.take_back_last_card()  # they play this hand again, and it must not count twice
        if not self._reported and self._seat.index not in log.forfeited:
            self._stalled_on = [self._seat.index]
        self._left_out = True
        self._enter(Phase.DECIDING)
        self._report()
        self._out.add(self._parting_notice(log.terms.names(gone)))
        self._close(None)

    def _close(self, following: Successor | None) -> None:
        self._enter(Phase.OVER)
        if self._members_next:
            last_word = self._parting_no().frame
            left_out = (seat for seat in self.log.terms.seats if seat not in self._members_next)
            self._out.add(*(Send(seat, last_word) for seat in left_out if seat in self._peers))
        self._out.add(Over(following, calls=not following and self._was_put_out))

    @property
    def _was_put_out(self) -> bool:
        """In a way that leaves us a way back."""
        return False

    def _parting_no(self) -> Again:
        yes = self._answers.latest[self._seat.index]
        header = self._seat.header(self.log)._replace(step=yes.step, prev=yes.prev)
        return self._sign_answer(header, None)

    def _enter(self, phase: Phase) -> None:
        self._phase, self._stall_clock = phase, StallClock()
        self._replica.in_play = phase is Phase.PLAYING
        self._out.withdraw(View, Leaving, Terms, PlayAgain)
