"""The effects that both sides of the lobby have."""

import logging
from functools import partial
from typing import Any

import trio

from spar_node.driver import Driver
from spar_node.net.link import LINK_ERRORS, Link
from spar_node.node import Node
from spar_protocol import SparError
from spar_protocol.effects import Drop, Send
from spar_protocol.lobby.booking import Booking, Fail, Lead, SitDown, Unbook
from spar_protocol.lobby.joiner import Joiner
from spar_protocol.lobby.opener import Opener

_log = logging.getLogger(__name__)


class LobbyDriver(Driver):
    """Runs an `Opener` or a `Joiner`, and hands the links that remain on to the table."""

    def __init__(self, node: Node, machine: Opener | Joiner) -> None:
        super().__init__(node, machine)
        self._side = machine
        self.links: dict[int, Link] = {}
        self._readers: dict[int, trio.CancelScope] = {}
        self._outcome: list[Link] | SparError = []
        self.lead: Lead | None = None

    def attend(self, peer: int, link: Link) -> None:
        self.links[peer], self._readers[peer] = link, trio.CancelScope()
        self.nursery.start_soon(self._read, peer, link, self._readers[peer])

    async def _read(self, peer: int, link: Link, reading: trio.CancelScope) -> None:
        # A frame is read only once the last is dealt with, since the next may be the table's.
        while not self.finished:
            frame = None
            with reading:
                try:
                    frame = await link.receive()
                except LINK_ERRORS:
                    link.close()
            if peer not in self.links:
                return None
            if frame is None:
                return await self.do(partial(self._side.link_down, peer))
            reading = self._readers[peer] = trio.CancelScope()
            await self.do(partial(self._side.receive, peer, frame))
        return None

    async def carry_out(self, effect: Any) -> None:
        match effect:
            case Send(peer, frame):
                self.links[peer].send(frame)
            case Drop(peer):
                self._readers.pop(peer).cancel()
                self.hang_up(self.links.pop(peer))
            case Booking():
                await self.node.book(effect)
            case Unbook():
                self.node.unbook()
            case SitDown(peers):
                self._outcome = [self.links.pop(peer) for peer in peers]
                self.finish()
            case Lead():
                self.lead = effect
                for link in self.links.values():
                    link.close()
                self.finish()
            case Fail(error):
                _log.info("not seated: %s", error.code)
                self._outcome = error
                self.finish()

    def hang_up(self, link: Link) -> None:
        self.node.nursery.start_soon(link.finish)

    def outcome(self) -> list[Link]:
        if isinstance(self._outcome, SparError):
            raise self._outcome
        return self._outcome
