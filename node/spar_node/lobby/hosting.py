"""The opener's lobby on a real door: greetings, handshakes and the announcement."""

import logging
import os
from collections.abc import Collection
from itertools import count
from typing import Any

import trio

from spar_node.driver import Action
from spar_node.events import Opened
from spar_node.lobby.driver import LobbyDriver
from spar_node.net.discovery import NoMulticast, announce
from spar_node.net.door import Reply
from spar_node.net.handshake import Greeted
from spar_node.net.link import Link
from spar_node.node import Node
from spar_protocol.lobby.opener import NewCode, Opener
from spar_protocol.notices import notice
from spar_protocol.wire.evening import GUESS_SIZE
from spar_protocol.wire.greeting import Hello
from spar_protocol.wire.lobby import Refusal

_log = logging.getLogger(__name__)


class Hosting(LobbyDriver):
    """Lets in whoever proves the code, until the `Opener` begins the table or gives up."""

    _open_here: dict["Hosting", Collection[bytes]] = {}  # noqa: RUF012 - shared on purpose

    def __init__(self, node: Node, opener: Opener) -> None:
        super().__init__(node, opener)
        self._opener = opener
        self._numbers = count()
        self._leaving: set[Link] = set()

    @classmethod
    def keeps_a_seat(cls, opener: bytes, bot: bytes) -> bool:
        """Whether this very process has opened a table under that key, and runs that bot."""
        return any(
            hosting.node.signer.key == opener and bot in hosted
            for hosting, hosted in cls._open_here.items()
        )

    async def run(self, hosted: Collection[bytes] = ()) -> list[Link]:
        """Return the guests' links once everyone has accepted and our journal is written."""
        node, announcing = self.node, trio.CancelScope()
        self._open_here[self] = hosted
        try:
            async with self.running():
                node.door.handlers |= {"join": self._on_join, "probe": self._on_probe}
                if node.discover:
                    node.nursery.start_soon(self._announce, announcing)
            node.evening.count(os.urandom(GUESS_SIZE) for _ in range(self._opener.guesses))
            return self.outcome()
        except BaseException:
            self.finished = True
            await self._close_the_lobby()
            raise
        finally:
            announcing.cancel()
            del self._open_here[self]
            node.door.handlers.pop("probe", None)

    async def _close_the_lobby(self) -> None:
        """The node is about to stop, so the refusals must be seen out first."""
        for link in self.links.values():
            link.send(Refusal("closed").frame)
        with trio.CancelScope(shield=True):
            async with trio.open_nursery() as closing:
                for link in self.links.values():
                    closing.start_soon(link.finish)
                for link in self._leaving:
                    closing.start_soon(link.wait_closed)

    def hang_up(self, link: Link) -> None:
        self._leaving = {each for each in self._leaving if not each.closed} | {link}
        super().hang_up(link)

    async def perform(self, action: Action, quick: bool) -> None:
        await super().perform(action, quick)
        self.node.door.versions = self._opener.versions

    async def carry_out(self, effect: Any) -> None:
        if isinstance(effect, NewCode):
            addresses = tuple(map(str, self.node.door.addresses()))
            code, url = str(effect.code), self.node.door.url(str(effect.code))
            opened = Opened(code, addresses[0], addresses, self.node.discover, url)
            self.node.player.notice(opened)
        else:
            await super().carry_out(effect)

    async def _announce(self, scope: trio.CancelScope) -> None:
        door = self.node.door
        with scope:
            try:
                text = {"n": str(self._opener.code.number)}
                await announce(text, door.addresses(), door.interface)
            except NoMulticast:
                self.node.player.notice(notice("table-cannot-be-announced"))

    def _on_probe(self, _: Hello) -> Reply:
        return Reply("ok", listing=self._opener.listing)

    def _on_join(self, hello: Hello) -> Reply:
        status = self._opener.status_for(hello.target)
        return Reply(status, self._admit if status == "ok" else None)

    async def _admit(self, greeted: Greeted) -> Link | None:
        # The door may cancel this task at any point, so a task of our own carries out the effects.
        theirs = await greeted.wire.receive()
        if self.finished:
            return None
        code = self._opener.count_guess()
        self.nursery.start_soon(self.do, lambda: None)
        if code is None:
            return None
        link = await greeted.secure(await greeted.key_from_code(code, theirs), self.node.signer)
        if self.finished:
            return None
        _log.info("a joiner with the key %s has proved the code", link.key.hex()[:16])
        peer = next(self._numbers)
        self._opener.addresses = self.node.door.addresses()
        self._opener.link_up(peer, link.key, link.version, code)
        self.attend(peer, self.node.keep(link))
        return link
