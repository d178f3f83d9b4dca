"""The promises. Checkers know every secret, and work things out without the Referee's checks."""

from collections import defaultdict

from spar_protocol.wire.frames import Fork, read_frame
from spar_protocol.wire.signed import Goodbye, Message
from tests.simulator.checkers import sitting, table
from tests.simulator.checkers.base import Broken

__all__ = ["Broken", "Checkers"]


class Checkers:
    """Passes on what honest nodes do, and keeps all that they signed."""

    def __init__(self, network):
        self._secrets = table.Secrets()
        self._all = [kind(network, self._secrets) for kind in table.CHECKERS]
        self._all += [kind(network) for kind in sitting.CHECKERS]
        self._seen = set()
        self.signed = defaultdict(list)
        """By table."""

    def sat(self, actor):
        self._secrets.add(actor.table.sitting._seat)

    def sent(self, actor, frame):
        if actor.honest and (actor.number, frame) not in self._seen:
            self._seen.add((actor.number, frame))
            item = read_frame(frame)
            if isinstance(item, Message) and item.seat == actor.table.seat:
                self.spoke(actor, item)
            if isinstance(item, Message | Goodbye | Fork):
                self.signed[actor.table.id].append(item)

    def __getattr__(self, happening):
        def tell_each(actor, *what):
            for checker in self._all if actor.honest else ():
                getattr(checker, happening)(actor, *what)

        return tell_each

    def settled(self):
        for checker in self._all:
            checker.settled()
