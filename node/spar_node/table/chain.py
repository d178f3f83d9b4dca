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
from spar_protocol.wire.frames import Address
from spar_protocol.wire.greeting import Hello


async def play_tables(node: Node, links: Sequence[Link], hints: Sequence[Address] = ()) -> Result:
    """Play from the node's journal. The result is that of the last table that began."""
    past: deque[Table] = deque(maxlen=limits.PAST_TABLES)
    result = None

    def answer_for_the_past(hello: Hello) -> Reply:
        for earlier in past:
            if hello.target == earlier.start.terms.table:
                return Reply("ok", partial(_say_farewell, node, earlier))
        return Reply("unknown")

    while True:
        assert node.journal
        table = Table(node, node.journal, answer_for_the_past)
        await table.play(links, hints)
        result, links = table.result or result, ()
        if not table.followed:
            break
        past.append(table)
    if result is None:
        raise Unreachable(code="resumed-table-never-began")
    return result


async def _say_farewell(node: Node, table: Table, greeted: Greeted) -> Link | None:
    """Tell a seat that still calls at an old table who has gone on from it, and hang up."""
    link = await greeted.secure(table.start.link_key, node.signer)
    if not node.journal or link.key not in [member.key for member in table.start.terms.members]:
        return None
    wanted = link.key in [member.key for member in node.journal.start.terms.members]
    for frame in table.sitting.farewell(wanted):
        link.send(frame)
    node.nursery.start_soon(node.keep(link).finish)
    return link
