"""What lasts from the lobby through every table of one sitting: the door, the key, the player."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from socket import socket
from typing import Any

import trio

from spar_node.events import Offer
from spar_node.net.door import Door
from spar_node.net.link import Link
from spar_node.player import Player
from spar_node.store.home import Home, changed_keys, new_journal_path, remember, signer_of
from spar_node.store.journal import Journal
from spar_protocol import BadInput
from spar_protocol.crypto.signing import Signer
from spar_protocol.wire.frames import Address
from spar_protocol.wire.journal import Moved, Start
from spar_protocol.wire.terms import Member, Terms

MAX_NOTE = 16_384


@dataclass
class Node:
    player: Player
    home: Home
    signer: Signer
    door: Door
    discover: bool
    """Whether mDNS may be used."""
    note: Mapping[str, Any]
    nursery: trio.Nursery
    journal: Journal | None = None
    _links: set[Link] = field(default_factory=set)

    def keep(self, link: Link) -> Link:
        """Start writing a new link out, and see that it is closed in the end."""
        self._links = {kept for kept in self._links if kept.wire.stream.socket.fileno() >= 0}
        self._links.add(link)
        self.nursery.start_soon(link.write_out)
        return link

    def _people(self, terms: Terms) -> list[Member]:
        return [m for m in terms.members if m.key != self.signer.key and m.runner is None]

    async def consider(self, terms: Terms) -> bool:
        """Show the player the terms, and ask."""
        names, members = terms.names(), terms.members
        offer = Offer(
            you=next(member.name for member in members if member.key == self.signer.key),
            players=names,
            rules=terms.rules,
            stake=terms.stake,
            hands=terms.hands,
            timeout=terms.timeout,
            dealer=None if terms.dealer is None else names[terms.dealer],
            totals={member.name: member.opening for member in members},
            run_by={m.name: names[m.runner] for m in members if m.runner is not None},
            new_keys=changed_keys(self.home, self._people(terms)),
        )
        self.player.notice(offer)
        return await self.player.accept(offer)

    async def start_journal(
        self, terms: Terms, secret: bytes, link_key: bytes, book: Mapping[int, tuple[Address, ...]]
    ) -> None:
        """From here on the seat can be resumed."""
        seat = [member.key for member in terms.members].index(self.signer.key)
        options = {"listen": self.door.bound, "discover": self.discover, "note": dict(self.note)}
        start = Start(terms, seat, secret, link_key, json.dumps(options).encode())
        entries = [Moved(other, addresses) for other, addresses in book.items() if other != seat]

        def write() -> None:
            remember(self.home, self._people(terms))
            self.journal = Journal.create(new_journal_path(self.home, terms.table), start, entries)

        await trio.to_thread.run_sync(write)

    def close(self) -> None:
        for link in self._links:
            link.close()
        if self.journal:
            self.journal.close()


@asynccontextmanager
async def running_node(
    player: Player, home: Home, listener: socket, discover: bool, note: Mapping[str, Any]
) -> AsyncIterator[Node]:
    node = None
    try:
        if len(json.dumps(dict(note))) > MAX_NOTE:
            raise BadInput(f"the options kept for resuming are over {MAX_NOTE} bytes")
        async with trio.open_nursery() as nursery:
            node = Node(player, home, signer_of(home), Door(listener), discover, note, nursery)
            nursery.start_soon(node.door.serve)
            yield node
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        # Callers expect `except Unreachable` to work, so the first cause leaves on its own.
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup):
            causes = [each for each in error.exceptions if not isinstance(each, trio.Cancelled)]
            error = (causes or error.exceptions)[0]
        raise error from error.__cause__
    finally:
        listener.close()
        if node:
            node.close()
