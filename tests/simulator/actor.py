"""An honest node: it carries out its Sitting's effects, and may die between any two of them."""

from spar_protocol import Event
from spar_protocol.table.journal import Entry, Logged, Start
from spar_protocol.table.seat import Seat
from spar_protocol.table.sitting import Drop, RolledBack, Send, Sitting, Sync
from tests.simulator.disk import Disk


class Actor:
    honest = True

    def __init__(self, network, seat, side, checkers):
        self.network, self.rng, self.checkers = network, network.rng, checkers
        self.seat, self.index, self.side = seat, seat.index, side
        self.disk = Disk(Start(seat.terms, seat.index, seat.secret, bytes(32), b"{}"))
        self.life = 0
        self.running = False
        self.gone = False
        """It has ended, and has heard that everyone else knows, so its process is over."""
        self.refusal = None
        self.written = 0.0
        """When its journal last grew."""
        self.links = {}

    def boot(self):
        start, entries = self.disk.reopen()
        self.running, self.links = True, {}
        self.sitting = Sitting(self._seat_from(start), self.rng.randbytes)
        self._do(self.sitting.restore, entries)
        self._beat(self.life)

    def _seat_from(self, start):
        return Seat(start.terms, self.seat.signer, start.secret)

    def _beat(self, life):
        if self.running and life == self.life:
            self._do(self.sitting.beat)
            self.network.clock.at(self.network.clock.now + 1, self._beat, life)

    def link_up(self, connection):
        peer = connection.other(self).index
        if peer not in self.links or self.links[peer].made < connection.made:
            self.links[peer] = connection
            self._do(self.sitting.link_up, peer)

    def link_down(self, connection):
        peer = connection.other(self).index
        if self.links.get(peer) is connection:
            del self.links[peer]
            self._do(self.sitting.link_down, peer)

    def hear(self, connection, frame):
        peer = connection.other(self).index
        if self.links.get(peer) is connection:
            self._do(self.sitting.receive, peer, frame)

    def _do(self, action, *arguments):
        try:
            action(*arguments)
        except RolledBack as error:
            self._rolled_back(error)
        self._carry_out()
        while self.running and self._say_something():
            self._carry_out()
        if self.running and self.honest and self.sitting.ended and not self.sitting.unconfirmed:
            self.gone = True
            self._stop(losing=False)

    def _rolled_back(self, error):
        self.refusal = str(error)
        self._stop(losing=False)

    def _say_something(self):
        sitting, leaver = self.sitting, self.network.plan.leaver
        if leaver and leaver[0] == self.index and sitting.log.step >= leaver[1]:
            if sitting.ended:
                return False
            sitting.leave()
        elif sitting.owed == "play":
            # Chosen afresh after a crash, as a person might.
            sitting.speak(self.rng.choice(sitting.seat.view(sitting.log.match).legal))
        elif sitting.owed:
            sitting.speak()
        else:
            return False
        return True

    def _carry_out(self):
        effects = self.sitting.effects()
        writing = any(isinstance(effect, Entry) for effect in effects)
        dying = self.honest and writing and self.network.chance(self.network.plan.crashes)
        for effect in effects[: self.rng.randint(0, len(effects))] if dying else effects:
            self._apply(effect)
        if dying and self.running:
            self._stop(losing=self.rng.random() < 0.5)
            self.disk.lose_power(self.rng)
            self.network.clock.at(self.network.clock.now + self.rng.uniform(0.01, 3), self.boot)

    def _apply(self, effect):
        if isinstance(effect, Entry):
            self.disk.append(effect)
            self.written = self.network.clock.now
            if isinstance(effect, Logged):
                self.checkers.logged(self, effect.message)
        elif isinstance(effect, Sync):
            self.disk.sync()
        elif isinstance(effect, Send):
            self._send(effect.peer, effect.frame)
        elif isinstance(effect, Drop):
            self.checkers.dropped(self, effect.peer)
            self.links.pop(effect.peer).close(losing=True)
        elif isinstance(effect, Event):
            self.checkers.told(self, effect)

    def _send(self, peer, frame):
        self.checkers.sent(self, frame)
        if peer in self.links:
            self.links[peer].send(self, frame)

    def _stop(self, losing):
        self.running = False
        self.life += 1
        self.network.unplug(self, losing)
