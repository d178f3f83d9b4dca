"""What the seats wish for the next table (specs/evening.md, Between tables).

Wishes can change, and bind nobody. They only tell each node when to give its one answer.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping

from spar_protocol import limits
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
        self._yeses = defaultdict[int, deque[Lineup]](lambda: deque(maxlen=2))
        """Each seat's last two, since to propose something else is a yes too."""
        self._last_yes_under: dict[int, Motion] = {}
        self._sent_at = 0.0

    def begin(self, without: Collection[int]) -> None:
        """Any yes of ours was for a result that no longer stands."""
        self.choice = None
        self._yeses.pop(self._me, None)
        self.wishes = {seat: wish for seat, wish in self.wishes.items() if seat not in without}
        motions = Motion(), *(wish.motion for wish in self.wishes.values())
        self.motion = max(motions, key=lambda motion: motion.rank)

    def link_up(self, peer: int) -> None:
        self.wishes.pop(peer, None)
        self._yeses.pop(peer, None)

    def take(self, wish: Wish, may_move: bool = True) -> None:
        if wish.motion.mover not in self._terms.seats:
            return
        self.wishes[wish.seat] = wish
        if wish.players:
            self._last_yes_under[wish.seat] = wish.motion
        yeses = self._yeses[wish.seat]
        if wish.players and (not yeses or yeses[-1] != wish.lineup):
            yeses.append(wish.lineup)
        if may_move and wish.motion.rank > self.motion.rank:
            self._hold(wish.motion)

    def move(self, change: bytes | None, without: Collection[int] = ()) -> None:
        number = min(self.motion.round + 1, MAX_ROUND)
        self._hold(Motion(number, self._me, change, tuple(sorted(without))))

    def _hold(self, motion: Motion) -> None:
        if motion.change != self.motion.change:
            self.choice = None
        self.motion = motion

    def publish(self, undecided: bool, now: float) -> None:
        """Again and again, since one that is passed on can be lost as links come and go."""
        wish = Wish(self._me, self.motion, None if undecided else self.choice)
        if wish != self.wishes.get(self._me) or now - self._sent_at >= limits.WISH_AGAIN:
            self._sent_at = now
            self.take(wish)
            self._peers.announce(wish.frame)

    def stance(self, seat: int) -> tuple[int, ...] | None:
        if seat == self._me:
            return self.choice
        wish = self.wishes.get(seat)
        return wish.players if wish and wish.motion.change == self.motion.change else None

    def players(self, among: Collection[int]) -> tuple[int, ...]:
        """Those whom we would play with, if we played."""
        left_out = {seat for seat in among if self.stance(seat) == ()}
        left_out |= {seat for seat in self.motion.without if not self._has_come_in(seat)}
        return tuple(company(self._terms, {*among} - left_out | {self._me}))

    def _has_come_in(self, seat: int) -> bool:
        """It stays in while it is asked afresh, or two such seats would push each other out."""
        return bool(self.stance(seat)) or self._last_yes_under.get(seat) == self.motion

    def settled(self, answers: Mapping[int, Lineup]) -> Lineup | None:
        """The plan to answer for, if every one of its seats has said yes to it."""
        said = {seat: [wish.lineup] for seat, wish in self.wishes.items()}
        for plan in reversed(self._yeses[self._me]):
            is_answered = plan in answers.values()  # too late to think again: that seat cannot
            yeses = {**(self._yeses if is_answered else said), **{s: [answers[s]] for s in answers}}
            if all(plan in yeses.get(seat, ()) for seat in plan.seats):
                return plan
        return None
