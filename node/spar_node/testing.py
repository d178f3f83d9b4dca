"""A stand-in for another player, which does only what a script tells it to.

It goes through the real lobby and handshakes and then hands over the bare links. The conformance
runner is built on it. It is not part of the frozen interface.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import trio

from spar_node.errors import Unreachable
from spar_node.events import Opened
from spar_node.joining import Joining, reach_opener
from spar_node.net.addresses import parse_address
from spar_node.net.dialling import Call
from spar_node.net.door import Reply, listen
from spar_node.net.handshake import Greeted, Spake, WrongKey
from spar_node.net.link import LINK_ERRORS, Link
from spar_node.node import Node, running_node
from spar_node.opening import Opening
from spar_node.player import Player
from spar_node.store.home import Home
from spar_protocol import Card, Event, View
from spar_protocol.codes import Code
from spar_protocol.crypto.signing import Signer
from spar_protocol.table.seat import Seat
from spar_protocol.wire.frames import Address
from spar_protocol.wire.greeting import Answer, Hello
from spar_protocol.wire.journal import Moved, Start
from spar_protocol.wire.lobby import Proposal
from spar_protocol.wire.terms import Terms

__all__ = [
    "LINK_ERRORS",
    "Call",
    "Link",
    "Puppet",
    "Spake",
    "WrongKey",
    "parse_address",
    "puppet",
]


class Puppet(Player):
    node: Node
    opened: Opened

    def __init__(self, name: str) -> None:
        self.name = name
        self.has_opened = trio.Event()
        self.guesses = 0

    async def choose(self, view: View) -> Card:
        raise NotImplementedError("the script makes a puppet's messages itself")

    def notice(self, event: Event) -> None:
        if isinstance(event, Opened):
            self.opened = event
            self.has_opened.set()

    async def open(
        self, seats: int, draft: Terms, tamper: Callable[[Terms], Terms] = lambda terms: terms
    ) -> list[Link]:
        puppet = self

        class Scripted(Opening):
            def _propose(self) -> Proposal:
                proposal = super()._propose()
                terms = tamper(proposal.terms)
                addresses = [*proposal.addresses, *[()] * (len(terms.members) - seats)]
                return replace(proposal, terms=terms, addresses=addresses)

            def _count_guess(self) -> Code:
                puppet.guesses += 1
                return super()._count_guess()

        return await Scripted(self.node, self.name, seats, draft, None, ()).run()

    async def enter(self, code: Code, address: Address) -> Link:
        """A link to the opener, on which nothing has been said."""
        link, _ = await reach_opener(self.node, code, address)
        return link

    async def join(self, code: Code, address: Address) -> list[Link]:
        return await Joining(
            self.node, await self.enter(code, address), address, self.name, True
        ).run()

    @property
    def start(self) -> Start:
        assert self.node.journal
        return self.node.journal.start

    def seat(self, kind: type[Seat] = Seat) -> Seat:
        return kind(self.start.terms, self.node.signer, self.start.secret)

    def addresses(self, seat: int) -> tuple[Address, ...]:
        assert self.node.journal
        moves = [entry for entry in self.node.journal.entries() if isinstance(entry, Moved)]
        return next(move.addresses for move in moves if move.seat == seat)

    async def dial(self, seat: int, psk: bytes | None = None, signer: Signer | None = None) -> Link:
        call = Call(Hello("rejoin", self.start.terms.table))
        await call.try_all(self.addresses(seat))
        if not call.greeted:
            raise Unreachable("a rejoin was not answered ok")
        try:
            link = await call.greeted.secure(psk or self.start.link_key, signer or self.node.signer)
        except BaseException:
            call.greeted.wire.close()
            raise
        return self.node.keep(link)

    async def answer(self) -> Link:
        """Take one call. At all other times a puppet turns calls away."""
        links: list[Link] = []
        taken = trio.Event()

        async def admit(greeted: Greeted) -> Link:
            links.append(
                self.node.keep(await greeted.secure(self.start.link_key, self.node.signer))
            )
            taken.set()
            return links[-1]

        self.node.door.handlers["rejoin"] = lambda _: Reply(Answer("ok"), admit)
        await taken.wait()
        del self.node.door.handlers["rejoin"]
        return links[0]


@asynccontextmanager
async def puppet(name: str, folder: Path) -> AsyncIterator[Puppet]:
    player, listener = Puppet(name), listen(Address("127.0.0.1", 0))
    async with running_node(player, Home(folder), listener, False, {}) as player.node:
        yield player
