"""Runs one table: feeds the Sitting what happens, and carries out its effects."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import trio

from spar_node import limits
from spar_node.errors import StorageError
from spar_node.events import Waiting
from spar_node.mesh import Mesh
from spar_node.net.link import Link
from spar_node.node import Node
from spar_node.store.journal import Journal
from spar_protocol import Event, IllegalPlay, Malformed, Result, View
from spar_protocol.table.seat import Seat
from spar_protocol.table.sitting import Drop, Effect, RolledBack, Send, Sitting, Sync
from spar_protocol.wire.frames import Address
from spar_protocol.wire.journal import Entry

Action = Callable[[], None]
"""A call on the Sitting. Actions run one at a time."""

_SMALL_FRAME = 600
_LIGHT_STEPS = ("agree", "lot", "commit", "cut", "play", "ack")


class Table:
    def __init__(self, node: Node, journal: Journal) -> None:
        start = journal.start
        if start.terms.members[start.seat].key != node.signer.key:
            raise StorageError(f"{journal.path} belongs to a key that this data folder lacks")
        self.sitting = Sitting(Seat(start.terms, node.signer, start.secret), os.urandom)
        self._node, self._journal = node, journal
        self._post, self._inbox = trio.open_memory_channel[tuple[Action, bool]](limits.QUEUED_INPUT)
        self._links: dict[int, Link] = {}
        """As the Sitting knows them. Only actions change this."""
        self._next_beat = trio.current_time() + limits.HEARTBEAT
        self.beats = 0
        """Our clock. It stops while this machine sleeps, so we never wake to call others late."""

    @asynccontextmanager
    async def linked(self, links: Sequence[Link], hints: Sequence[Address]) -> AsyncIterator[None]:
        await self._carry_out(self._restore)
        mesh = Mesh(self._node, self._journal.start, self.sitting.addresses, hints, self._deliver)
        async with trio.open_nursery() as nursery:
            await nursery.start(mesh.run, links)
            yield
            nursery.cancel_scope.cancel()
        await mesh.hang_up()

    def _restore(self) -> None:
        try:
            self.sitting.restore(self._journal.entries())
        except Malformed as error:
            raise StorageError(f"cannot play on from {self._journal.path}: {error}") from None

    async def play(self) -> Result:
        """Until the table has ended and the others know it, or until it stalls."""
        sitting, log = self.sitting, self.sitting.log
        asked = since = -1
        seen, told = None, None
        async with trio.open_nursery() as asking:
            asking.start_soon(self.ask, self._await_leaving)
            while not sitting.ended:
                if sitting.owed == "play" and asked != log.step:
                    asked = log.step
                    asking.start_soon(
                        self.ask, partial(self._choose, sitting.seat.view(log.referee))
                    )
                awaited = sorted(log.referee.owing - {sitting.seat.index}) or self._unheard()
                if not awaited or seen != (log.step, awaited):
                    seen, since, told = (log.step, awaited), self.beats, None
                elif self.beats - since > 1:
                    told = self._tell_waiting(awaited, log.referee.kind or "", told)
                    if (self.beats - since - 1) * limits.HEARTBEAT >= log.terms.timeout:
                        break
                await self.advance()
            asking.cancel_scope.cancel()
        if not sitting.ended:
            return replace(log.result(), status="stalled", awaited=log.terms.names(awaited))
        since = self.beats
        while sitting.unconfirmed and (self.beats - since) * limits.HEARTBEAT < limits.LINGER:
            if self.beats - since > 1:
                told = self._tell_waiting(sitting.unconfirmed, "end", told)
            await self.advance()
        return log.result()

    def _unheard(self) -> list[int]:
        """When the word is ours but no peer has let us catch up, we are waiting for them all."""
        seat = self.sitting.seat
        return [] if self.sitting.owed else [s for s in seat.terms.seats if s != seat.index]

    def _tell_waiting(self, seats: list[int], step: str, told: Waiting | None) -> Waiting:
        names = self.sitting.seat.terms.names
        offline = names(seat for seat in seats if not self.sitting.peers.reaches(seat))
        waiting = Waiting(names(seats), step, offline)
        if waiting != told:
            self._node.player.notice(waiting)
        return waiting

    async def ask(self, question: Callable[[], Awaitable[Action]]) -> None:
        await self._post.send((await question(), False))

    async def _choose(self, view: View) -> Action:
        card = await self._node.player.choose(view)
        if card not in view.legal:
            raise IllegalPlay("not-held", f"{card!r} is not one of the legal cards {view.legal}")
        return lambda: self.sitting.speak(card) if self.sitting.owed else None

    async def _await_leaving(self) -> Action:
        await self._node.player.until_leaving()
        return self.sitting.leave

    async def _deliver(self, peer: int, link: Link, frame: bytes | None) -> None:
        light = len(frame or b"") < _SMALL_FRAME
        await self._post.send((partial(self._hear, peer, link, frame), light))

    def _hear(self, peer: int, link: Link, frame: bytes | None) -> None:
        current = self._links.get(peer)
        if frame == b"":
            self._links[peer] = link
            self.sitting.link_up(peer)
        elif current is link and frame:
            self.sitting.receive(peer, frame)
        elif current is link:
            del self._links[peer]
            self.sitting.link_down(peer)

    async def advance(self) -> None:
        """Do one thing: keep the beat, or deal with what has come in, or say what we owe."""
        log = self.sitting.log
        if trio.current_time() >= self._next_beat:
            self._next_beat = trio.current_time() + limits.HEARTBEAT
            self.beats += 1
            await self._carry_out(self.sitting.beat, light=True)
        elif self.sitting.owed not in (None, "play"):
            await self._carry_out(self.sitting.speak)
        else:
            with trio.move_on_at(self._next_beat) as quiet:
                action, light = await self._inbox.receive()
            if not quiet.cancelled_caught:
                light = light and log.referee.kind in _LIGHT_STEPS and not log.has_early
                await self._carry_out(action, light)

    async def _carry_out(self, action: Action, light: bool = False) -> None:
        """Proofs and fsyncs go to a thread, so that they hold up neither timers nor links.

        A `light` action takes under a millisecond, and the hop would cost as much again.
        """
        work = partial(self._work, action)
        for link, effect in work() if light else await trio.to_thread.run_sync(work):
            if isinstance(effect, View):
                self._node.player.see(effect)
            elif isinstance(effect, Event):
                self._node.player.notice(effect)
            elif link and isinstance(effect, Send):
                link.send(effect.frame)
            elif link:
                link.close()

    def _work(self, action: Action) -> list[tuple[Link | None, Effect]]:
        """Journal effects happen here, so whatever is returned to be sent is already saved."""
        try:
            action()
        except RolledBack as error:
            raise StorageError(f"cannot play on from {self._journal.path}: {error}") from None
        outward: list[tuple[Link | None, Effect]] = []
        for effect in self.sitting.effects():
            if isinstance(effect, Entry):
                self._journal.append(effect)
            elif isinstance(effect, Sync):
                self._journal.sync()
            elif isinstance(effect, Send | Drop):
                outward.append((self._links[effect.peer], effect))
            else:
                outward.append((None, effect))
        return outward
