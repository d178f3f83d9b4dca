"""A table, and then each that its players agree on (specs/lobby.md, Playing again)."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from spar_node import limits
from spar_node.net.door import Reply
from spar_node.net.handshake import Greeted
from spar_node.net.link import Link
from spar_node.node import Node
from spar_node.table.playing import Table
from spar_protocol import Result
from spar_protocol.errors import Unreachable
from spar_protocol.wire.frames import Address, Head, read_frame
from spar_protocol.wire.greeting import Hello
from spar_protocol.wire.voting import Knock


async def play_tables(node: Node, links: Sequence[Link], hints: Sequence[Address] = ()) -> Result:
    """Play from the node's journal. The result is that of the last table that began."""
    tables: deque[Table] = deque(maxlen=limits.PAST_TABLES + 1)
    result = None

    def answer_for_the_past(hello: Hello) -> Reply:
        for earlier in tables:
            if hello.target == earlier.start.terms.table:
                return Reply("ok", partial(_say_farewell, node, earlier, tables))
        # Until this table has begun, one of its own members may still be deciding at that one.
        if tables[-1].began and _left_at(hello.target, tables[-1]):
            return Reply("ok", partial(_hear_a_knock, node, tables))
        return Reply("unknown")

    while not tables or tables[-1].followed:
        assert node.journal
        tables.append(Table(node, node.journal, answer_for_the_past))
        await tables[-1].play(links, hints)
        result, links = tables[-1].result or result, ()
    if result is None:
        raise Unreachable(code="resumed-table-never-began")
    return result


async def _say_farewell(
    node: Node, earlier: Table, tables: Sequence[Table], greeted: Greeted
) -> Link | None:
    """Tell a seat that still calls at an old table who has gone on from it, and hang up."""
    link = await greeted.secure(earlier.start.link_key, node.signer)
    if link.key not in [member.key for member in earlier.start.terms.members]:
        return None
    return _answer(node, link, await _knock_on(link, earlier), earlier, tables[-1])


async def _hear_a_knock(node: Node, tables: Sequence[Table], greeted: Greeted) -> Link | None:
    """At a table that we no longer hold, as after a resume. Every member must admit a seat."""
    link = await greeted.secure(tables[-1].start.link_key, node.signer)
    if link.key not in _left_at(greeted.hello.target, tables[-1]):
        return None
    knock = await _knock_on(link, tables[-1])
    return _answer(node, link, knock, tables[-1], tables[-1]) if knock else None


def _left_at(table: object, present: Table) -> list[bytes]:
    """The keys of those whose last table that was."""
    parent = present.start.terms.parent
    return [each.key for each in parent.gone if each.table == table] if parent else []


async def _knock_on(link: Link, called: Table) -> Knock | None:
    """A seat that asks to come back says so before its first head."""
    allowed = called.start.terms.version.frames
    while not isinstance(frame := read_frame(await link.receive(), allowed), Head | Knock):
        pass
    return frame if isinstance(frame, Knock) else None


def _answer(node: Node, link: Link, knock: Knock | None, called: Table, present: Table) -> Link:
    if knock:
        present.knock(link.key, knock.nonce)
    for data in called.sitting.farewell(present.start.terms, link.key, knock is not None):
        link.send(data)
    node.nursery.start_soon(node.keep(link).finish)
    return link
