"""What the seats wish for the next table (specs/evening.md, Between tables).

Wishes can change, and bind nobody. They only tell each node when to give its one answer.
"""

from collections.abc import Collection, Mapping

from spar_protocol.match.terms import Terms
from spar_protocol.table.peers import Peers
from spar_protocol.table.successor import company
from spar_protocol.wire.evening import MAX_ROUND, Lineup, Motion, Wish


class Talk:
    """The motion before the table, each seat's latest wish, and our own player's choice."""

    def __init__(self, terms: Terms, me: int, peers: Peers) -> None:
        self._terms, self._me, self._peers = terms, me, peers
        self.motion = Motion()
        self.choice: tuple[int, ...] | None = None
        """As a wish's `players`. It is for the motion's `change`, and lapses with it."""
        self.wishes: dict[int, Wish] = {}
        self._last_yes: dict[int, Lineup] = {}

    def link_up(self, peer: int) -> None:
        self.wishes.pop(peer, None)
        self._last_yes.pop(peer, None)

    def take(self, wish: Wish) -> None:
        self.wishes[wish.seat] = wish
        if wish.players:
            self._last_yes[wish.seat] = Lineup(wish.motion.change, wish.players)
        if wish.motion.rank > self.motion.rank and wish.motion.mover in self._terms.seats:
            self._hold(wish.motion)

    def move(self, change: bytes | None, without: Collection[int] = ()) -> None:
        number = min(self.motion.round + 1, MAX_ROUND)
        self._hold(Motion(number, self._me, change, tuple(sorted(without))))

    def _hold(self, motion: Motion) -> None:
        if motion.change != self.motion.change:
            self.choice = None
        self.motion = motion

    def publish(self, undecided: bool) -> None:
        wish = Wish(self._me, self.motion, None if undecided else self.choice)
        if wish != self.wishes.get(self._me):
            self.take(wish)
            self._peers.announce(wish.frame)

    def forget_our_yes(self) -> None:
        """It was for a result that no longer stands."""
        self.choice = None
        self._last_yes.pop(self._me, None)

    def stance(self, seat: int) -> tuple[int, ...] | None:
        if seat == self._me:
            return self.choice
        wish = self.wishes.get(seat)
        return wish.players if wish and wish.motion.change == self.motion.change else None

    def players(self, among: Collection[int]) -> tuple[int, ...]:
        """Those whom we would play with, if we played."""
        left_out = {seat for seat in among if self.stance(seat) == ()}
        left_out |= {seat for seat in self.motion.without if not self.stance(seat)}
        return tuple(company(self._terms, {*among} - left_out | {self._me}))

    def settled(self, answers: Mapping[int, Lineup]) -> Lineup | None:
        """The plan to answer for, if every one of its seats has said yes to it."""
        ours = self._last_yes.get(self._me)
        if not ours:
            return None
        said = {s: Lineup(w.motion.change, w.players or ()) for s, w in self.wishes.items()}
        if ours in answers.values():  # too late to think again: that seat cannot
            said = self._last_yes
        said = {**said, **answers}
        return ours if all(said.get(seat) == ours for seat in ours.seats) else None
