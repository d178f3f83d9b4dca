"""The promises of the door, and of the talk between tables."""

from collections import defaultdict

from spar_protocol import limits
from spar_protocol.notices import Latecomer
from spar_protocol.wire.evening import Onward
from tests.simulator.checkers.base import Checker


class NobodyUnasked(Checker):
    """An honest seat names no caller that its player has not admitted, and none beyond the most."""

    promise = "nobody unasked"

    def __init__(self, network):
        super().__init__(network)
        self._admitted = defaultdict(set)

    def answered(self, actor, about, answer):
        if isinstance(about, Latecomer):
            admitted = self._admitted[actor, actor.table.id]
            (admitted.add if answer else admitted.discard)(bytes.fromhex(about.key))

    def signed(self, actor, item):
        if isinstance(item, Onward) and item.nonce:
            named = {each.key for each in item.newcomers}
            self.require(
                named <= self._admitted[actor, item.table], f"{actor.name} named a stranger"
            )
            many = len(item.lineup.seats) + len(named)
            self.require(many <= self.plan.seats + self.plan.room, f"{actor.name} seats too many")


class FewGuesses(Checker):
    """However many doors there are, and however the tables change, the limit is the evening's."""

    promise = "few guesses"

    def __init__(self, network):
        super().__init__(network)
        self._tried = 0

    def guessed(self, actor):
        plan = self.plan
        self._tried += 1
        if plan.all_stay_in_touch and plan.delay < 0.1:
            most = limits.GUESSES_PER_CODE + plan.seats + plan.room - 1
            self.require(self._tried <= most, f"{self._tried} wrong codes were tried")


class NoSplit(Checker):
    """Honest seats that stay connected and answer yes at an ended table answer for one game."""

    promise = "no split"

    def __init__(self, network):
        super().__init__(network)
        self._lineups = defaultdict(set)

    def signed(self, actor, item):
        said_yes = isinstance(item, Onward) and item.nonce
        if said_yes and actor.log.ended and self.plan.all_stay_in_touch:
            lineups = self._lineups[item.table]
            lineups.add(item.lineup)
            seats = [seat for each in lineups for seat in each.seats]
            self.require(len(seats) == len(set(seats)), f"the answers are for {lineups}")


CHECKERS = NobodyUnasked, FewGuesses, NoSplit
