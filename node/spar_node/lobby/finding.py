"""From a code to a link with its opener."""

import trio

from spar_node import limits
from spar_node.net.dialling import Call, resolve
from spar_node.net.discovery import browse, load_mdns
from spar_node.net.handshake import WrongKey
from spar_node.net.link import LINK_ERRORS, Link
from spar_node.node import Node
from spar_protocol import SparError
from spar_protocol.errors import Unreachable
from spar_protocol.lobby.codes import Code
from spar_protocol.lobby.joiner import refused
from spar_protocol.notices import notice
from spar_protocol.wire.address import Address
from spar_protocol.wire.greeting import Hello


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
        node.player.notice(notice("looking-for-the-table", number=number))
    with trio.move_on_after(limits.SEARCH - 2):
        await over.wait()
    looking.cancel()


async def reach_opener(
    node: Node, hello: Hello, code: Code, at: Address | None
) -> tuple[Link, Address]:
    """Many addresses may be greeted, but the code is tried on one alone."""
    call = Call(hello)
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
        raise Unreachable(code="wrong-code") from None
    except (trio.TooSlowError, *LINK_ERRORS):
        raise Unreachable(code="connection-broke") from None
    finally:
        if not link:
            call.greeted.wire.close()
    return node.keep(link), call.address


def _not_reached(call: Call, code: Code, at: Address | None) -> SparError:
    for answer in call.refusals:
        if answer.status in ("ok", "version"):
            ours = call.hello.highest
            return Unreachable(code="other-protocol-version", theirs=answer.version, ours=ours)
        if answer.status == "full":
            return refused("full")
        if answer.status == "closed":
            return Unreachable(code="door-is-closed")
    if at and call.refusals:
        return Unreachable(code="wrong-code-number", number=code.number, address=str(at))
    if at:
        return Unreachable(code="no-table-answers", address=str(at))
    return Unreachable(code="table-not-found", number=code.number)
