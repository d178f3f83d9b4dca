"""What lasts from the lobby through every table that follows: the door, the key, the player."""

import json
import logging
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from socket import socket
from typing import Any

import trio

from spar_node.errors import ungrouped
from spar_node.events import Offer
from spar_node.net.addresses import WILDCARDS
from spar_node.net.discovery import announce
from spar_node.net.door import Door
from spar_node.net.interfaces import OwnAddress, follow
from spar_node.net.link import Link
from spar_node.player import Player
from spar_node.store.home import Home, changed_keys, new_journal_path, remember, signer_of
from spar_node.store.journal import Journal, Options
from spar_protocol import BadInput
from spar_protocol.crypto.signing import Signer
from spar_protocol.errors import Unreachable
from spar_protocol.lobby.booking import Booking
from spar_protocol.match.terms import Member, Terms
from spar_protocol.notices import Conditions, notice
from spar_protocol.table.evening.state import Evening
from spar_protocol.table.journal import Moved, Start

MAX_NOTE = 16_384

_log = logging.getLogger(__name__)


@dataclass
class Node:
    """One player's presence on the network, and the journal of the seat that it holds now."""

    player: Player
    home: Home
    signer: Signer
    door: Door
    discover: bool
    """Whether mDNS may be used."""
    note: Mapping[str, Any]
    nursery: trio.Nursery
    journal: Journal | None = None
    evening: Evening = field(default_factory=Evening)
    knows_the_guesses: trio.Event = field(default_factory=trio.Event)
    """Set once the evening's count has come from our journal, or for a newcomer from the rest."""
    _used_to: set[str] = field(default_factory=set)
    """The unusual terms that our player has chosen, or already sits under."""
    _links: set[Link] = field(default_factory=set)
    _announced: int | None = None
    _announcing: trio.CancelScope = field(default_factory=trio.CancelScope)

    def announce(self, number: int | None) -> None:
        """From now on, be found under this code's number, or under none."""
        if self.discover and number != self._announced:
            self._announcing.cancel()
            self._announced, self._announcing = number, trio.CancelScope()
            if number:
                self.nursery.start_soon(self._announce, number, self._announcing)

    async def _announce(self, number: int, scope: trio.CancelScope) -> None:
        @cache
        def say_once() -> None:
            self.player.notice(notice("table-cannot-be-announced"))

        with scope:
            await announce({"n": str(number)}, self.door.bound, say_once)

    async def mind_a_fixed_address(self) -> None:
        """A door that keeps to one address cannot follow the machine to another network."""

        async def look(served: list[OwnAddress]) -> None:
            if all(own.down for own in served):
                self.player.notice(notice("fixed-address-is-gone", address=self.door.bound.host))

        if self.door.bound.host not in WILDCARDS:
            await follow(self.door.bound.host, look)

    def keep(self, link: Link) -> Link:
        """Start writing a new link out, and see that it is closed in the end."""
        self._links = {kept for kept in self._links if not kept.closed}
        self._links.add(link)
        self.nursery.start_soon(link.write_out)
        return link

    def say_and_hang_up(self, link: Link, frames: Iterable[bytes]) -> Link:
        for frame in frames:
            link.send(frame)
        self.nursery.start_soon(self.keep(link).finish)
        return link

    def get_used_to(self, terms: Terms) -> None:
        self._used_to.update(_unusual_in(terms))

    def puzzling(self, terms: Terms | Conditions) -> list[str]:
        known = {*self.player.understands, *self._used_to}
        return [term for term in _unusual_in(terms) if term not in known]

    def check_understood(self, terms: Terms) -> None:
        if puzzling := self.puzzling(terms):
            raise Unreachable(code="terms-not-understood", term=puzzling[0])

    def _others(self, terms: Terms) -> list[Member]:
        """All but us and the bots that we run. Anyone can call a seat a bot, so the rest count."""
        me = terms.seat_of(self.signer.key)
        return [each for seat, each in enumerate(terms.members) if me not in (seat, each.runner)]

    async def consider(self, terms: Terms) -> bool:
        """Show the player the terms, and ask."""
        names, members = terms.names(), terms.members
        if members[0].key != self.signer.key or terms.parent:  # or we chose them ourselves
            self.check_understood(terms)
        offer = Offer(
            you=names[terms.seat_of(self.signer.key)],
            players=names,
            rules=terms.rules,
            stake=terms.stake,
            hands=terms.hands,
            timeout=terms.timeout,
            dealer=None if terms.dealer is None else names[terms.dealer],
            totals={member.name: member.opening for member in members},
            run_by={m.name: names[m.runner] for m in members if m.runner is not None},
            new_keys=changed_keys(self.home, self._others(terms)),
            protocol=terms.version.number,
            payout=terms.payout,
            absence=terms.absence,
            patience=terms.patience,
            most_cost=terms.most_cost,
            left_with=entry.total if (entry := terms.departure(self.signer.key)) else None,
        )
        self.player.notice(offer)
        return await self.player.accept(offer)

    async def book(self, booking: Booking) -> None:
        """From here on the seat can be resumed."""
        terms, seat = booking.terms, booking.terms.seat_of(self.signer.key)
        options = Options(self.door.bound, self.discover, dict(self.note), booking.lineage)
        start = Start(terms, seat, booking.secret, booking.link_key, options.write())
        entries = [Moved(*each) for each in booking.addresses.items() if each[0] != seat]

        def write() -> None:
            self.journal = Journal.create(new_journal_path(self.home, terms.table), start, entries)

        if booking.lineage.accepted:  # or else `consider` has yet to warn of new keys
            await self.remember(terms)
        await trio.to_thread.run_sync(write)
        _log.info("booked seat %d of table %s", seat, terms.table.hex()[:16])

    def unbook(self) -> None:
        if self.journal:
            self.journal.erase()
            self.journal = None

    async def remember(self, terms: Terms) -> None:
        await trio.to_thread.run_sync(remember, self.home, self._others(terms))

    def close(self) -> None:
        for link in self._links:
            link.close()
        if self.journal:
            self.journal.close()


def _unusual_in(terms: Terms | Conditions) -> list[str]:
    """What a player written for pots and fixed lengths would get wrong."""
    present = {"points": terms.payout == "points", "open-ended": terms.stake and not terms.hands}
    return [term for term in present if present[term]]


@asynccontextmanager
async def running_node(
    player: Player,
    home: Home,
    listener: socket,
    discover: bool,
    note: Mapping[str, Any],
    page: bytes | None = None,
) -> AsyncIterator[Node]:
    node = None
    try:
        home.check()
        if len(json.dumps(dict(note))) > MAX_NOTE:
            raise BadInput(code="note-too-long", most=MAX_NOTE)
        with ungrouped():
            async with trio.open_nursery() as nursery:
                door = Door(listener, page)
                node = Node(player, home, signer_of(home), door, discover, note, nursery)
                node.evening.stays = player.stays
                _log.info("listening on %s", node.door.bound)
                nursery.start_soon(node.door.serve)
                nursery.start_soon(node.mind_a_fixed_address)
                yield node
                nursery.cancel_scope.cancel()
    finally:
        listener.close()
        if node:
            node.close()
