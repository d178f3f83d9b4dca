"""The opener's side of the lobby. It only introduces the players (specs/lobby.md)."""

import os
import secrets
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import trio

from spar_node import limits
from spar_node.errors import Unreachable
from spar_node.events import Lobby, Notice, Opened
from spar_node.net.discovery import NoMulticast, announce
from spar_node.net.door import Reply
from spar_node.net.handshake import Greeted
from spar_node.net.link import LINK_ERRORS, Link
from spar_node.node import Node
from spar_protocol import Malformed
from spar_protocol.codes import MAX_NUMBER, Code
from spar_protocol.names import likeness
from spar_protocol.table.seat import nonce_of
from spar_protocol.wire.greeting import Answer, Hello, Listing
from spar_protocol.wire.lobby import Begin, Proposal, Ready, Refusal, Roster, Sit, read_lobby_frame
from spar_protocol.wire.terms import Member, Terms


@dataclass
class _Guest:
    link: Link
    sit: Sit
    listening: trio.CancelScope
    ready: bytes = b""
    """The table id that it has accepted."""


class Opening:
    """`draft` is the terms without their members. `hosted` are the keys of the opener's bots."""

    def __init__(
        self,
        node: Node,
        name: str,
        seats: int,
        draft: Terms,
        dealer: str | None,
        hosted: Collection[bytes],
    ) -> None:
        self._node, self._name, self._seats = node, name, seats
        self._draft, self._dealer, self._hosted = draft, dealer, set(hosted)
        self._secret = os.urandom(32)
        self._code = Code.draw(1 + secrets.randbelow(MAX_NUMBER), os.urandom)
        self._codes = 1
        self._guesses = 0
        self._guests: dict[bytes, _Guest] = {}
        self._inside: set[Link] = set()
        """All who have proved the code and are still here, seated or not."""
        self._proposal: Proposal | None = None
        self._accepted = b""
        self._asking = trio.CancelScope()
        self._open = True

    async def run(self) -> list[Link]:
        """Return the guests' links once everyone has accepted and our journal is written."""
        node, begun = self._node, False
        node.door.handlers |= {"join": self._on_join, "probe": self._on_probe}
        try:
            async with trio.open_nursery() as self._nursery:
                self._nursery.cancel_scope.relative_deadline = limits.LOBBY
                self._tell_code()
                self._changed()
                if node.discover:
                    announcing = await node.nursery.start(self._announce)
                await trio.sleep_forever()
            if self._open or not self._proposal:
                raise Unreachable(f"the table did not fill within {limits.LOBBY // 60} minutes")
            if node.discover:
                announcing.cancel()
            terms, book = self._proposal.terms, dict(enumerate(self._proposal.addresses))
            await node.start_journal(terms, self._secret, self._proposal.link_key, book)
            begun = True
        finally:
            self._open = False
            del node.door.handlers["probe"]
            if not begun:
                with trio.CancelScope(shield=True):
                    async with trio.open_nursery() as closing:
                        self._turn_away(self._inside, "closed", closing)
        links = [guest.link for guest in self._guests.values()]
        for link in links:
            link.send(Begin().frame)
        self._turn_away(self._inside - set(links), "full", node.nursery)
        return links

    @staticmethod
    def _turn_away(links: set[Link], reason: str, nursery: trio.Nursery) -> None:
        for link in links:
            link.send(Refusal(reason).frame)
            nursery.start_soon(link.finish)

    async def _announce(self, task_status: trio.TaskStatus[trio.CancelScope]) -> None:
        door = self._node.door
        with trio.CancelScope() as scope:
            task_status.started(scope)
            try:
                await announce({"n": str(self._code.number)}, door.addresses(), door.interface)
            except NoMulticast:
                self._node.player.notice(
                    Notice("This table cannot be announced: friends need --at.")
                )

    def _tell_code(self) -> None:
        addresses = tuple(map(str, self._node.door.addresses()))
        opened = Opened(str(self._code), addresses[0], addresses, self._node.discover)
        self._node.player.notice(opened)

    @property
    def _free(self) -> int:
        return self._seats - 1 - len(self._guests)

    def _on_probe(self, _: Hello) -> Reply:
        game, stake = self._draft.rules.title, self._draft.stake
        return Reply(
            Answer("ok", listing=Listing(self._code.number, game, stake, self._seats, self._free))
        )

    def _on_join(self, hello: Hello) -> Reply:
        if hello.target != self._code.number:
            return Reply(Answer("unknown"))
        if not self._open or not self._free:
            return Reply(Answer("full"))
        return Reply(Answer("ok"), self._admit)

    async def _admit(self, greeted: Greeted) -> Link | None:
        theirs = await greeted.wire.receive()
        if not self._open:
            return None
        # Counted as it starts: waiting for the outcome would let guesses run in parallel.
        code = self._count_guess()
        link = await greeted.secure(await greeted.key_from_code(code, theirs), self._node.signer)
        if code is self._code:
            self._guesses -= 1
        if not self._open:
            return None
        self._inside.add(link)
        self._nursery.start_soon(self._attend, self._node.keep(link))
        return link

    def _count_guess(self) -> Code:
        if self._guesses == limits.GUESSES_PER_CODE:
            if self._codes == limits.CODES:
                self._nursery.start_soon(self._give_up)
                raise Malformed("no guesses are left")
            self._codes, self._guesses = self._codes + 1, 0
            self._code = Code.draw(self._code.number, os.urandom)
            self._node.player.notice(Notice("Too many wrong guesses, so the code has changed."))
            self._tell_code()
        self._guesses += 1
        return self._code

    async def _give_up(self) -> None:
        wrong = limits.CODES * limits.GUESSES_PER_CODE
        raise Unreachable(f"closed the table after {wrong} wrong codes: someone is guessing")

    async def _attend(self, link: Link) -> None:
        guest = None
        with trio.CancelScope() as listening, suppress(*LINK_ERRORS):
            listening.relative_deadline = limits.HANDSHAKE
            if sit := await self._hear_name(link):
                listening.deadline = float("inf")
                guest = self._seat(_Guest(link, sit, listening))
            while guest and isinstance(frame := read_lobby_frame(await link.receive()), Ready):
                if guest.ready != frame.table == (self._proposal and self._proposal.terms.table):
                    guest.ready = frame.table
                    self._progress()
        if self._open:
            if guest and self._guests.get(link.key) is guest:
                del self._guests[link.key]
                self._changed()
            self._inside.remove(link)
            self._node.nursery.start_soon(link.finish)

    async def _hear_name(self, link: Link) -> Sit | None:
        for _ in range(limits.NAME_TRIES):
            sit = read_lobby_frame(await link.receive())
            if not isinstance(sit, Sit) or not self._open:
                break
            others = {key: guest for key, guest in self._guests.items() if key != link.key}
            spoken_for = 1 + len(others.keys() | self._hosted - {link.key})
            if link.key == self._node.signer.key or spoken_for == self._seats:
                link.send(Refusal("key" if link.key == self._node.signer.key else "full").frame)
                break
            names = (self._name, *(guest.sit.name for guest in others.values()))
            if likeness(sit.name) not in map(likeness, names):
                return sit
            link.send(Refusal("name").frame)
        return None

    def _seat(self, guest: _Guest) -> _Guest:
        if earlier := self._guests.pop(guest.link.key, None):
            self._dismiss(earlier, "replaced")
        self._guests[guest.link.key] = guest
        self._changed()
        return guest

    def _dismiss(self, guest: _Guest, reason: str) -> None:
        guest.link.send(Refusal(reason).frame)
        guest.listening.cancel()

    def _changed(self) -> None:
        """Someone came or went, which voids any proposal."""
        self._asking.cancel()
        self._proposal = None if self._free else self._propose()
        self._progress()
        if self._proposal:
            for guest in self._guests.values():
                guest.link.send(self._proposal.frame)
            self._asking = trio.CancelScope()
            self._nursery.start_soon(self._ask, self._proposal.terms, self._asking)

    def _propose(self) -> Proposal:
        members = [Member(self._name, self._node.signer.key, nonce_of(self._secret))]
        for key, guest in self._guests.items():
            runner = 0 if key in self._hosted else None
            members.append(Member(guest.sit.name, key, guest.sit.nonce, 0, runner))
        names = [likeness(member.name) for member in members]
        dealer = None
        if self._dealer and likeness(self._dealer) in names:
            dealer = names.index(likeness(self._dealer))
        elif self._dealer:
            message = f"Nobody here is called {self._dealer}, so the first dealer is drawn by lot."
            self._node.player.notice(Notice(message))
        book = [self._node.door.addresses(), *(g.sit.addresses for g in self._guests.values())]
        terms = replace(self._draft, members=tuple(members), dealer=dealer)
        return Proposal(terms, os.urandom(32), book)

    async def _ask(self, terms: Terms, asking: trio.CancelScope) -> None:
        with asking:
            if not await self._node.consider(terms):
                raise Unreachable("you closed the table before it began")
            self._accepted = terms.table
            self._progress()
            await trio.sleep(max(terms.timeout, limits.PLAY_AGAIN))
            for guest in self._guests.values():
                if guest.ready != terms.table:
                    self._dismiss(guest, "slow")

    def _progress(self) -> None:
        answers = {self._name: self._accepted} | {
            g.sit.name: g.ready for g in self._guests.values()
        }
        table = self._proposal and self._proposal.terms.table
        deciding = tuple(name for name, accepted in answers.items() if table and accepted != table)
        if table and not deciding:
            self._open = False
            self._nursery.cancel_scope.cancel()
            return
        self._node.player.notice(Lobby(self._seats, tuple(answers), deciding))
        for guest in self._guests.values():
            guest.link.send(Roster(self._seats, tuple(answers), deciding).frame)
