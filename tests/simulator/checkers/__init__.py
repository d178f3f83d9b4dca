"""The promises. Checkers know every secret, and work things out without the Referee's checks."""

from collections import defaultdict

from spar_protocol.wire.frames import Item, read_frame
from spar_protocol.wire.signed import Message, Signed
from spar_protocol.wire.voting import KeepBallot
from tests.simulator.checkers import evening, leaving, sitting, table
from tests.simulator.checkers.base import Broken

__all__ = ["Broken", "Checkers"]


class Checkers:
    """Passes on what honest nodes do, and keeps all that they signed."""

    def __init__(self, network):
        self._secrets = table.Secrets()
        self._all = [kind(network, self._secrets) for kind in table.CHECKERS]
        self._all += [kind(network) for kind in (*sitting.CHECKERS, *leaving.CHECKERS)]
        self._all += [kind(network) for kind in evening.CHECKERS]
        self._seen = set()
        self.items = defaultdict(list)
        """By table."""

    def sat(self, actor):
        self._secrets.add(actor.table.sitting._seat)

    def sent(self, actor, frame):
        if actor.honest and (actor.number, frame) not in self._seen:
            self._seen.add((actor.number, frame))
            item = read_frame(frame)
            if isinstance(item, Signed) and item.seat == actor.table.seat:
                self.signed(actor, item)
                if isinstance(item, Message):
                    self.spoke(actor, item)
            if isinstance(item, Item):
                self.items[actor.table.id].append(item)

    @property
    def keeps(self):
        """In how many votes an honest seat held a keep."""
        items = (item for table in self.items.values() for item in table)
        return len({(i.table, i.step, i.target) for i in items if isinstance(i, KeepBallot)})

    def __getattr__(self, happening):
        def tell_each(actor, *what):
            for checker in self._all if actor.honest else ():
                getattr(checker, happening)(actor, *what)

        return tell_each

    def settled(self):
        for checker in self._all:
            checker.settled()
