"""A seat's part in choosing the next table."""

from dataclasses import replace
from typing import Any

from spar_protocol import limits
from spar_protocol.crypto.hashing import Entropy
from spar_protocol.effects import Send
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.match.terms import Terms
from spar_protocol.notices import (
    Conditions,
    Gathering,
    Intent,
    NextTable,
    Notice,
    PlayAgain,
    notice,
)
from spar_protocol.table.evening.door import DoorSitting
from spar_protocol.table.evening.state import Evening
from spar_protocol.table.evening.talk import Talk
from spar_protocol.table.poll import Poll
from spar_protocol.table.seat import Seat
from spar_protocol.table.sitting import Phase, Sitting
from spar_protocol.table.successor import Lineage, company, first_hands, is_rematch
from spar_protocol.wire.evening import Lineup, Onward, Wish
from spar_protocol.wire.frames import Frame
from spar_protocol.wire.signed import Again, Header, Newcomer


def sitting_for(
    seat: Seat, lineage: Lineage, entropy: Entropy, evening: Evening | None = None
) -> Sitting:
    if seat.terms.version.goes_on:
        return EveningSitting(seat, lineage, entropy, evening or Evening())
    return Sitting(seat, lineage, entropy)


class EveningSitting(DoorSitting):
    """Once its table has ended, it talks with the others before it answers on playing again."""

    def __init__(self, seat: Seat, lineage: Lineage, entropy: Entropy, evening: Evening) -> None:
        super().__init__(seat, lineage, entropy, evening)
        self._talk = Talk(seat.terms, seat.index, self._peers)
        self._interval: Poll | None = None
        """While we talk. It tells who has answered already."""
        self._asked_at = 0.0
        self._last_seen: dict[int, float] = {}
        self._promised: list[Newcomer] = []
        """The newcomers that our player was told of in saying yes."""
        self._said_yes_to: tuple[int, ...] = ()

    # What happens

    def link_up(self, peer: int) -> None:
        super().link_up(peer)
        self._talk.link_up(peer)
        for wish in self._talk.wishes.values():
            if wish.seat == self._seat.index or wish.seat in self._peers:
                self._out.add(Send(peer, wish.frame))

    def _receive(self, peer: int, frame: Frame) -> None:
        if not isinstance(frame, Wish):
            super()._receive(peer, frame)
        elif self._peers.pass_on(peer, frame.seat, frame.frame):
            self._talk.take(frame)

    def _take_answer(self, about: object, answer: Any) -> None:
        if self._interval and isinstance(about, PlayAgain | Gathering):
            self._take_choice(answer)
        else:
            super()._take_answer(about, answer)

    def _take_choice(self, answer: NextTable) -> None:
        talk = self._talk
        if not answer:
            return self._go_home()
        if answer is Intent.SIT_OUT:
            talk.choice = ()
            return None
        if answer is Intent.SAME:
            talk.move(None)
        elif answer is Intent.START:
            others = self._present() - {self._seat.index}
            talk.move(talk.motion.change, [seat for seat in others if talk.stance(seat) is None])
        elif isinstance(answer, Conditions):
            try:
                talk.move(self._written(answer))
            except BadInput as error:
                return self._out.add(notice("cannot-propose-that", cause=error))
        talk.choice = self._said_yes_to = self._players()
        self._promised = self._newcomers(Lineup(talk.motion.change, talk.choice))
        return None

    def _written(self, wanted: Conditions) -> bytes:
        terms = replace(self.log.terms, **vars(wanted))
        terms.version.check_draft(terms)
        return terms.as_change

    # Who would play

    def _present(self) -> set[int]:
        """The seats that have not gone home, and that we still hope to hear from."""
        assert self._interval
        now, answers = self._time.now, self._interval.heard()
        grace = self.log.terms.timeout if self._evening.stays else 0
        seats = set(self._interval.invited) - self.log.forfeited
        seats -= {seat for seat, said in answers.items() if not said.nonce}
        for seat in seats:
            if seat == self._seat.index or self._peers.reaches(seat):
                self._last_seen[seat] = now
        seen = {
            seat: self._last_seen.get(seat, self._interval.began - limits.TICK) for seat in seats
        }
        return set(company(self.log.terms, [seat for seat in seats if now - seen[seat] <= grace]))

    def _players(self) -> tuple[int, ...]:
        """Those who are within reach; or if they are too few, the absent too."""
        present = self._present()
        here = self._talk.players([seat for seat in present if self._peers.reaches(seat)])
        is_enough = self._is_enough(Lineup(self._talk.motion.change, here))
        return here if is_enough else self._talk.players(present)

    def _newcomers(self, lineup: Lineup) -> list[Newcomer]:
        afresh = lineup.change or len(lineup.seats) == 1
        under_way = not afresh and self._is_under_way(lineup.seats)
        return self.porch.admitted(self._keys(lineup.seats), under_way)

    def _is_under_way(self, seats: tuple[int, ...]) -> bool:
        tally = self.log.tally
        return not (self.log.terms.stake or tally.decided) and any(tally.totals[s] for s in seats)

    def _is_enough(self, lineup: Lineup) -> bool:
        many = len(lineup.seats) + len(self._newcomers(lineup))
        return self._seat.index in lineup.seats and many > 1

    @property
    def _seated(self) -> set[bytes]:
        if not self._interval:
            return super()._seated
        here = [seat for seat in self._present() if self._peers.reaches(seat)]
        return self._keys(self._talk.players(here))

    # Talking

    def _open_poll(self) -> None:
        self._stop_talking()
        self._talk.forget_our_yes()
        super()._open_poll()

    def _ask_among(self, poll: Poll) -> None:
        if self.log.ended:
            self._interval = poll
        else:
            under_way = self._is_under_way(tuple(poll.invited))
            poll.newcomers = self.porch.admitted(self._keys(tuple(poll.invited)), under_way)
            poll.expected |= {each.key for each in poll.newcomers}
            super()._ask_among(poll)

    def _decide(self) -> None:
        if self._interval and self._interval.tally != self.log.tally:
            self._report()
            self._open_poll()
        if not self._interval:
            super()._decide()
        if self._interval:
            self._report()
            self._confer(self._interval)
            if not self._interval:
                super()._decide()

    def _confer(self, interval: Poll) -> None:
        talk, stays = self._talk, self._evening.stays
        proposed = self._proposed()
        lineup = Lineup(talk.motion.change, self._players())
        is_enough, newcomers = self._is_enough(lineup), self._newcomers(lineup)
        if talk.choice and (talk.choice != lineup.seats or set(self._promised) - set(newcomers)):
            talk.choice = None if stays else lineup.seats  # it is then shown the terms
        talk.publish(undecided=bool(self._unanswered))
        heard = interval.heard().items()
        answers = {s: said.lineup for s, said in heard if isinstance(said, Onward) and said.nonce}
        if (settled := talk.settled(answers)) and self._can_be_played(settled):
            return self._say_yes(settled)
        present = self._present()
        crowd = len(present) + len(self.porch.outside(self._keys(present)))
        has_company = self._seat.index in present and crowd > 1
        wants_to = stays or (is_enough and not self._last_hand and talk.choice != ())
        if not (has_company and wants_to) or self._is_too_late(interval):
            if any(wish.players for wish in talk.wishes.values() if wish.seat == self._seat.index):
                self._out.add(notice("nobody-else-is-staying"))
            return self._go_home()
        if self._unanswered or self._awaits_a_caller(interval, present):
            self._out.withdraw(PlayAgain, Gathering)
        elif talk.choice is None and is_enough:
            self._out.withdraw(Gathering)
            self._out.keep_asking(self._question(proposed, lineup, newcomers))
        else:
            self._out.withdraw(PlayAgain)
            self._out.keep_asking(self._gathering(proposed, present, newcomers))
        return None

    def _is_too_late(self, interval: Poll) -> bool:
        """Only a player who is here for the evening can keep the others waiting."""
        now = self._time.now
        if self._evening.stays or not self._out.is_asking(PlayAgain):
            self._asked_at = now
        is_slow = now - self._asked_at >= limits.ANSWER + limits.TICK
        return is_slow or now - interval.began >= limits.EVENING

    def _awaits_a_caller(self, interval: Poll, present: set[int]) -> bool:
        """Whoever called the last hand may be about to say no, which would change the question."""
        others = present.intersection(self.log.callers) - {self._seat.index}
        is_early = self._time.now - interval.began < 2 * limits.TICK
        return is_early and any(self._talk.stance(seat) is None for seat in others)

    def _same_again(self) -> Terms:
        terms, tally = self.log.terms, self.log.tally
        left = terms.hands and terms.hands - tally.hands
        return replace(terms, hands=first_hands(terms, self._lineage) if tally.decided else left)

    def _proposed(self) -> Terms:
        """We sit out a game that we cannot read, such as one with an option of a later release."""
        talk = self._talk
        try:
            if talk.motion.change:
                return self.log.terms.changed(talk.motion.change)
        except Malformed as error:
            if talk.choice != ():
                talk.choice, player = (), self.log.terms.members[talk.motion.mover].name
                self._out.add(notice("proposal-not-understood", player=player, cause=error))
        return self._same_again()

    def _can_be_played(self, lineup: Lineup) -> bool:
        most = self.log.terms.changed(lineup.change).rules.max_seats
        return self._is_enough(lineup) and len(lineup.seats) <= most

    def _question(self, proposed: Terms, lineup: Lineup, newcomers: list[Newcomer]) -> PlayAgain:
        names, motion = self.log.terms.names, self._talk.motion
        afresh = bool(self._change_for(lineup))
        return PlayAgain(
            players=(*names(lineup.seats), *(each.name for each in newcomers)),
            rematch=afresh or is_rematch(self.log, self._lineage),
            seconds=limits.EVENING if self._evening.stays else limits.ANSWER,
            conditions=conditions_of(proposed),
            instead_of=conditions_of(self._same_again()) if motion.change else None,
            proposer=names([motion.mover])[0] if motion.round else None,
            without=names(sorted(self._present().intersection(motion.without) - {*lineup.seats})),
        )

    def _gathering(self, proposed: Terms, present: set[int], new: list[Newcomer]) -> Gathering:
        names = self.log.terms.names
        stances = {seat: self._talk.stance(seat) for seat in sorted(present)}
        watching = [v.knock.name for v in self.porch.visitors.values() if not v.knock.nonce]
        return Gathering(
            conditions_of(proposed),
            playing=(*names(seat for seat in stances if stances[seat]), *(n.name for n in new)),
            sitting_out=(*names(seat for seat in stances if stances[seat] == ()), *watching),
            deciding=names(seat for seat in stances if stances[seat] is None),
        )

    # Answering

    def _change_for(self, lineup: Lineup) -> bytes | None:
        """A match cannot go on with only one of its players, so it starts afresh."""
        if not lineup.change and len(lineup.seats) == 1 and self._is_under_way(lineup.seats):
            return self.log.terms.as_change
        return lineup.change

    def _say_yes(self, lineup: Lineup) -> None:
        self._stop_talking()
        self._poll = poll = self._new_poll(list(lineup.seats))
        poll.change, poll.newcomers = self._change_for(lineup), self._newcomers(lineup)
        poll.expected |= {each.key for each in (*poll.newcomers, *self._promised)}
        if not self._evening.stays and lineup != (None, self._said_yes_to):
            poll.expected = set()  # it may know nothing of changes, so it is shown the terms
        self._answer(True)

    def _go_home(self) -> None:
        self._poll = self._interval
        self._stop_talking()
        self._answer(False)

    def _sign_answer(self, header: Header, nonce: bytes | None) -> Again:
        poll = self._poll
        plan = (poll.change, poll.invited, sorted(poll.newcomers)) if poll and nonce else None
        return Onward.sign(self._seat.signer, header, nonce, *(plan or (None, [], [])))

    @property
    def _fewest_to_go_on(self) -> int:
        return 1 if self._interval and not self._talk.choice else 2

    def _parting_notice(self, players: tuple[str, ...]) -> Notice:
        if self._talk.choice == ():
            return notice("you-sit-this-one-out")
        return super()._parting_notice(players)

    def _enter(self, phase: Phase) -> None:
        super()._enter(phase)
        self._stop_talking()

    def _stop_talking(self) -> None:
        self._interval = None
        self._out.withdraw(PlayAgain, Gathering)


def conditions_of(terms: Terms) -> Conditions:
    return Conditions(terms.rules, terms.stake, terms.hands, terms.payout)
