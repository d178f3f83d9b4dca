"""The three ways to a seat: open a table, join one, or resume one."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import trio

from spar_node.again import next_table
from spar_node.joining import Joining, reach_opener
from spar_node.net.addresses import is_loopback, parse_address
from spar_node.net.dialling import resolve
from spar_node.net.door import listen as listen_on
from spar_node.net.link import Link
from spar_node.node import Node, running_node
from spar_node.opening import Opening
from spar_node.player import Player
from spar_node.store.home import Home, journal_path, name_of, save_record
from spar_node.store.journal import Journal
from spar_node.table import Table
from spar_protocol import PRESETS, BadInput, Result, Rules
from spar_protocol.codes import Code
from spar_protocol.names import check_name
from spar_protocol.wire.frames import Address
from spar_protocol.wire.terms import Terms, check_conditions


async def open_table(
    player: Player,
    *,
    players: int,
    rules: Rules = PRESETS["spar"],
    stake: int = 0,
    hands: int = 0,
    timeout: int = 600,  # noqa: ASYNC109 - a term of the table, not a limit on this call
    dealer: str | None = None,
    name: str | None = None,
    listen: str | None = None,
    announce: bool = True,
    home: Home | None = None,
    hosted: Collection[bytes] = (),
    note: Mapping[str, Any] | None = None,
) -> Result:
    """Open a table and play at it. The player hears the code in an `Opened` event.

    `hosted` keeps seats for these keys, and tells everyone that they are bots which we run.
    `note` is any JSON to keep with the seat; `Home.saved` gives it back before a resume.
    The result is that of the last table, if the player went on to others.
    """
    rules.check_seats(players)
    check_conditions(stake, hands, timeout)
    if len(hosted) >= players:
        raise BadInput(f"bots may fill at most {players - 1} of the {players} seats")
    home = home or Home()
    name, _ = name_of(home, name)
    draft, dealer = Terms(rules, (), stake, hands, timeout), dealer and check_name(dealer)
    listener = listen_on(parse_address(listen or ":0", lowest_port=0))
    async with running_node(player, home, listener, announce, note or {}) as node:
        return await _play(node, await Opening(node, name, players, draft, dealer, hosted).run())


async def join_table(
    player: Player,
    code: str,
    *,
    at: str | None = None,
    name: str | None = None,
    listen: str | None = None,
    home: Home | None = None,
    note: Mapping[str, Any] | None = None,
) -> Result:
    """Join the table with this code and play at it. With `at` (HOST:PORT) mDNS is never used."""
    parsed, opener = Code.parse(code), parse_address(at) if at else None
    home = home or Home()
    name, chosen = name_of(home, name)
    default = "127.0.0.1:0" if opener and is_loopback(opener.host) else ":0"
    listener = listen_on(parse_address(listen or default, lowest_port=0))
    async with running_node(player, home, listener, not opener, note or {}) as node:
        link, address = await reach_opener(node, parsed, opener)
        return await _play(node, await Joining(node, link, address, name, chosen).run())


async def resume_table(
    player: Player,
    table: str | None = None,
    *,
    at: str | None = None,
    listen: str | None = None,
    home: Home | None = None,
) -> Result:
    """Take a seat again: at the table whose id starts so, or else the latest unfinished one.

    `at` is where any other player listens now, for when every address has changed.
    """
    home = home or Home()
    hints = await resolve(parse_address(at)) if at else []
    journal = await trio.to_thread.run_sync(Journal.open, journal_path(home, table))
    try:
        options = json.loads(journal.start.options)
        before = Address(*options["listen"])
        try:
            listener = listen_on(parse_address(listen, lowest_port=0) if listen else before)
        except BadInput:
            if listen:
                raise
            # The port is taken, or this is another network. Our calls tell the others where to.
            listener = listen_on(Address(before.host if is_loopback(before.host) else "", 0))
        async with running_node(
            player, home, listener, options["discover"], options["note"]
        ) as node:
            node.journal = journal
            return await _play(node, [], hints)
    finally:
        journal.close()


async def _report(node: Node, journal: Journal, result: Result) -> Result:
    result = await trio.to_thread.run_sync(save_record, node.home, journal, result)
    node.player.notice(result)
    return result


async def _play(node: Node, links: list[Link], hints: Sequence[Address] = ()) -> Result:
    """Play the table in the node's journal, and any that its players agree on after it."""
    while True:
        journal = node.journal
        assert journal
        table = Table(node, journal)
        log = table.sitting.log
        async with table.linked(links, hints):
            result = await _report(node, journal, await table.play())
            reported = log.result()
            following = await next_table(table, node.player, result)
            if table.sitting.ended and log.result() != reported:
                # A proof, or a last card, came while people were deciding.
                result = await _report(node, journal, log.result())
            if following:
                terms, secret = following
                old_seats = {m.key: seat for seat, m in enumerate(journal.start.terms.members)}
                addresses = table.sitting.addresses
                book = {s: addresses.get(old_seats[m.key], ()) for s, m in enumerate(terms.members)}
                await node.start_journal(terms, secret, journal.start.link_key, book)
        if result.status != "stalled" or following:
            journal.retire(keep=result.status == "stalled" or bool(table.sitting.unconfirmed))
        if not following:
            return result
        links = []
