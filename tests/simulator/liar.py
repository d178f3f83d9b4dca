"""A dishonest node. It runs a real Sitting to stay in the game, and tampers with what leaves it."""

from dataclasses import replace

from spar_clients.conformance.cheats import CHEATS
from spar_protocol.crypto.shuffle import Mix
from spar_protocol.table.seat import Seat
from spar_protocol.wire.frames import Fork, Head, read_frame
from spar_protocol.wire.signed import Message
from tests.simulator.actor import Actor


class OtherDeck(Seat):
    def mix(self, deck):
        return Mix.from_seed(self.value("other", deck.hand), len(self.terms.rules.pack))


class OtherSeed(Seat):
    def value(self, purpose, hand):
        return super().value(purpose + " again" * (purpose == "seed"), hand)


class Liar(Actor):
    honest = False

    def __init__(self, network, seat, side, checkers):
        self.scheme = network.plan.liars[seat.index]
        self._cheat = CHEATS.get(self.scheme.cheat)
        kind = self._cheat.seat if self._cheat else Seat
        if side:
            kind = {"deck": OtherDeck, "seed": OtherSeed}.get(network.plan.fork, kind)
        super().__init__(network, kind(seat.terms, seat.signer, seat.secret), side, checkers)
        self._heard = []
        self._tried_at = self._pestered_at = None

    def _seat_from(self, start):
        return self.seat

    def _rolled_back(self, error):
        """Its own lies come back to it."""

    def _has(self, habit):
        return habit in self.scheme.habits and self.sitting.log.step >= self.scheme.from_step

    def hear(self, connection, frame):
        self._heard.append(frame)
        # Liars cover for each other, so they turn a deaf ear to forks.
        if not isinstance(read_frame(frame), Fork):
            super().hear(connection, frame)

    def _say_something(self):
        log = self.sitting.log
        if self.sitting.ended or not self.links:
            return False
        if self._pestered_at != log.step:
            self._pestered_at = log.step
            self._pester()
        if self._has("goodbye") and self.rng.random() < 0.01:
            self.sitting.leave()
            return True
        return self._try_to_cheat() or super()._say_something()

    def _try_to_cheat(self):
        log, owed = self.sitting.log, self.sitting.owed
        if not self._cheat or log.step < self.scheme.from_step:
            return False
        if self._tried_at == (log.step, owed) or (not owed and self.index in log.referee.owing):
            return False
        self._tried_at = log.step, owed
        lies = self._cheat.attempt(self.seat, log)
        if not lies:
            return False
        self._cheat = None
        if len(lies) == 1 and owed and not self.scheme.aside:
            self.seat.speak = lambda *_: lies[0]
            self.sitting.speak()
            del self.seat.speak
            return True
        for peer in list(self.links):
            if peer in self.scheme.audience or len(lies) > 1:
                super()._send(peer, lies[-(peer in self.scheme.audience)].frame)
        return False

    def _pester(self):
        log, rng = self.sitting.log, self.rng
        for peer in list(self.links):
            if self._has("decoys"):
                # They prove nothing, but sit where the true messages will want to wait.
                for step in range(log.step + 1, log.step + 5):
                    place = log.terms.table, step, self.index, rng.randbytes(32)
                    super()._send(peer, Message.sign(self.seat.signer, *place, "ack", []).frame)
            if self._has("replays") and self._heard:
                super()._send(peer, rng.choice(self._heard))
            if self._has("junk") and self._heard and rng.random() < 0.1:
                frame = bytearray(rng.choice(self._heard))
                frame[rng.randrange(len(frame))] ^= 1 << rng.randrange(8)
                if self.network.plan.liars.get(peer) is None:
                    super()._send(peer, bytes(frame))

    def _send(self, peer, frame):
        item, log = read_frame(frame), self.sitting.log
        outsider = peer not in self.scheme.audience
        if isinstance(item, Head) and self._has("false-heads"):
            n = len(item.held)
            step = self.rng.choice((0, item.step, item.step + 1))
            frame = replace(item, step=step, linked=[1] * n, endings=[2] * n).frame
        elif isinstance(item, Fork):
            return
        elif isinstance(item, Message):
            if self._has("selective") and outsider:
                return
            last = log.match.tally.decided and item.step >= log.step - 1
            if last and self._has("withholding") and (outsider or self.scheme.aside):
                return
        super()._send(peer, frame)
