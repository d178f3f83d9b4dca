"""The joiner's side of the lobby: find the table, prove the code, and weigh the terms."""

import os
from dataclasses import replace

import trio

from spar_node import limits
from spar_node.errors import Unreachable
from spar_node.events import Lobby, Notice
from spar_node.net.dialling import Call, resolve
from spar_node.net.discovery import browse, load_mdns
from spar_node.net.handshake import WrongKey
from spar_node.net.link import LINK_ERRORS, Link, LinkClosed
from spar_node.node import Node
from spar_protocol import BadInput, Malformed, SparError
from spar_protocol.codes import Code
from spar_protocol.encoding import VERSION
from spar_protocol.names import likeness
from spar_protocol.table.seat import nonce_of
from spar_protocol.wire.frames import MAX_ADDRESSES, Address
from spar_protocol.wire.greeting import Hello
from spar_protocol.wire.lobby import Begin, Proposal, Ready, Refusal, Roster, Sit, read_lobby_frame

_SAME_KEY = "two players on one machine each need their own SPAR_HOME"
_REFUSALS: dict[str, tuple[type[SparError], str]] = {
    "full": (Unreachable, "that table is full"),
    "closed": (Unreachable, "the opener closed the table before it began"),
    "slow": (Unreachable, "the opener gave up waiting for your answer; join again"),
    "name": (BadInput, "someone at that table has your name; choose another with --name"),
    "key": (BadInput, f"the opener has your key: {_SAME_KEY}"),
    "replaced": (Unreachable, f"someone with your key took your seat: {_SAME_KEY}"),
}


def _refused(reason: str) -> SparError:
    kind, message = _REFUSALS.get(reason, (Unreachable, "the opener would not seat you"))
    return kind(message)


async def _search(node: Node, call: Call, number: int) -> None:
    async def found(text: dict[str, str | None], addresses: list[Address]) -> None:
        if text.get("n") == str(number):
            await call.try_all(addresses)
            if call.greeted or any(answer.status != "unknown" for answer in call.refusals):
                over.set()

    async def look() -> None:
        with looking:
            await browse(found, node.door.interface)

    await load_mdns()
    # Closing mDNS takes a moment, so it is left to happen behind the handshake.
    over, looking = trio.Event(), trio.CancelScope()
    node.nursery.start_soon(look)
    with trio.move_on_after(2):
        await over.wait()
    if not over.is_set():
        node.player.notice(Notice(f"Looking for table {number} on this network..."))
    with trio.move_on_after(limits.SEARCH - 2):
        await over.wait()
    looking.cancel()


async def reach_opener(node: Node, code: Code, at: Address | None) -> tuple[Link, Address]:
    """Many addresses may be greeted, but the code is tried on one alone."""
    call = Call(Hello("join", code.number))
    if at:
        await call.try_all(await resolve(at))
    else:
        await _search(node, call, code.number)
    if not call.greeted or not call.address:
        raise _not_reached(call, code, at)
    link = None
    try:
        with trio.fail_after(limits.HANDSHAKE):
            link = await call.greeted.secure(await call.greeted.key_from_code(code), node.signer)
    except WrongKey:
        raise Unreachable("wrong code: check the three words with the opener") from None
    except (trio.TooSlowError, *LINK_ERRORS):
        raise Unreachable("the connection to the table broke; try again") from None
    finally:
        if not link:
            call.greeted.wire.close()
    return node.keep(link), call.address


def _not_reached(call: Call, code: Code, at: Address | None) -> SparError:
    for answer in call.refusals:
        if answer.version != VERSION or answer.status == "version":
            versions = f"protocol version {answer.version}, and this Spar version {VERSION}"
            return Unreachable(f"that table speaks {versions}; upgrade the older one")
        if answer.status == "full":
            return _refused("full")
    if at and call.refusals:
        return Unreachable(f"wrong code: {at} has no open table number {code.number}")
    if at:
        return Unreachable(f"no table answers at {at}; check the address and any firewall")
    return Unreachable(
        f"table {code.number} was not found. Check the number. Some Wi-Fi keeps devices apart or "
        "drops multicast: add --at with the address on the opener's screen, or share a phone's "
        "hotspot (`spar doctor` may help)"
    )


class Joining:
    def __init__(self, node: Node, link: Link, opener: Address, name: str, chosen: bool) -> None:
        self._node, self._link, self._opener = node, link, opener
        self._secret = os.urandom(32)
        self._sit = Sit(name, nonce_of(self._secret), node.door.addresses())
        # A name taken from the login may clash through nobody's fault, so it gets a number.
        numbers = range(2, 2 if chosen else limits.NAME_TRIES + 1)
        self._other_names = [f"{name} {number}" for number in numbers]
        self._asking = trio.CancelScope()
        self._asked = trio.Lock()

    async def run(self) -> list[Link]:
        """Return, with our journal written, once the table may have begun."""
        self._link.send(self._sit.frame)
        with trio.move_on_after(limits.LOBBY):
            async with trio.open_nursery() as nursery:
                links = await self._listen(nursery)
                nursery.cancel_scope.cancel()
                return links
        await self._withdraw()
        raise Unreachable(f"the table did not fill within {limits.LOBBY // 60} minutes")

    async def _listen(self, nursery: trio.Nursery) -> list[Link]:
        try:
            while True:
                match read_lobby_frame(await self._link.receive()):
                    case Roster(seats, names, deciding):
                        if len(names) < seats:
                            await self._withdraw()
                        self._node.player.notice(Lobby(seats, names, deciding))
                    case Proposal() as proposal:
                        await self._withdraw()
                        self._check(proposal)
                        self._asking = trio.CancelScope()
                        nursery.start_soon(self._ask, proposal, self._asking)
                    case Refusal("name") if self._other_names:
                        self._sit = replace(self._sit, name=self._other_names.pop(0))
                        self._link.send(self._sit.frame)
                    case Refusal(reason):
                        await self._withdraw()
                        raise _refused(reason)
                    case Begin() if self._node.journal:
                        return [self._link]
                    case _:
                        raise Malformed("a frame is out of place")
        except LinkClosed:
            self._link.close()
            if self._node.journal:
                return []  # the opener may have begun just before it went, and may resume
            raise Unreachable("lost the opener before the table began; join again") from None
        except Malformed as error:
            await self._withdraw()
            raise Unreachable(f"the opener sent something unusable: {error}") from None

    def _check(self, proposal: Proposal) -> None:
        members = proposal.terms.members
        ours = self._sit.name, self._node.signer.key, self._sit.nonce
        if ours not in [member[:3] for member in members[1:]] or members[0].key != self._link.key:
            raise Malformed("the terms do not seat you and the opener as you are")
        if any(member.opening for member in members):
            raise Malformed("the terms give someone a head start")
        if len({likeness(member.name) for member in members}) < len(members):
            raise Malformed("two players' names look alike")

    async def _ask(self, proposal: Proposal, asking: trio.CancelScope) -> None:
        with asking:
            async with self._asked:
                if not await self._node.consider(proposal.terms):
                    raise Unreachable("you gave up your seat before the table began")
                book = dict(enumerate(proposal.addresses))
                if "%" not in self._opener.host:
                    book[0] = tuple(dict.fromkeys((self._opener, *book[0])))[:MAX_ADDRESSES]
                await self._node.start_journal(
                    proposal.terms, self._secret, proposal.link_key, book
                )
                self._link.send(Ready(proposal.terms.table).frame)

    async def _withdraw(self) -> None:
        """Forget a proposal. Nothing has been signed for it, so its journal can go."""
        self._asking.cancel()
        async with self._asked:
            if self._node.journal:
                self._node.journal.retire(keep=False)
                self._node.journal = None
