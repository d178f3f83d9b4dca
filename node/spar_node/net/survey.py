"""Looking round the network: which tables are open, and why none might be seen."""

import os
from dataclasses import dataclass

import trio

from spar_node.net.addresses import interfaces
from spar_node.net.dialling import Call
from spar_node.net.discovery import NoMulticast, announce, browse, load_mdns
from spar_protocol import Event, printable
from spar_protocol.versions import hello
from spar_protocol.wire.address import Address


@dataclass(frozen=True)
class OpenTable(Event):
    event = "table"
    number: int
    """The number that its code starts with."""
    game: str
    stake: int
    seats: int
    free: int
    address: str


async def find_tables(seconds: float = 2.5) -> list[OpenTable]:
    """The open lobbies on this network. Each has answered, so none is a leftover announcement."""
    tables = []

    async def probe(text: dict[str, str | None], addresses: list[Address]) -> None:
        call = Call(hello("probe"))
        await call.try_all(addresses if "n" in text else ())
        if call.greeted:
            call.greeted.wire.close()
            if listing := call.greeted.answer.listing:
                number, game, stake, seats, free = listing
                tables.append(
                    OpenTable(number, printable(game), stake, seats, free, str(call.address))
                )

    await load_mdns()
    with trio.move_on_after(seconds):
        await browse(probe)
    return sorted(set(tables), key=lambda table: table.number)


@dataclass(frozen=True)
class Interface(Event):
    event = "interface"
    name: str
    address: str
    multicast: bool


async def check_network() -> list[Interface]:
    """Each address that friends might reach, and whether mDNS works on it.

    A machine hears its own multicast, so this shows nothing of what the Wi-Fi passes on.
    """
    usable, heard = interfaces(), set()
    hosts = [ip for _, ip in usable if ":" not in ip] or [ip for _, ip in usable]

    async def echo(host: str) -> None:
        mark = os.urandom(6).hex()

        async def found(text: dict[str, str | None], _: list[Address]) -> None:
            if text.get("test") == mark:
                heard.add(host)
                tasks.cancel_scope.cancel()

        try:
            async with trio.open_nursery() as tasks:
                tasks.start_soon(announce, {"test": mark}, (Address(host, 9),), host)
                tasks.start_soon(browse, found, host)
        except* NoMulticast:
            pass

    await load_mdns()
    with trio.move_on_after(3):
        async with trio.open_nursery() as nursery:
            for host in hosts:
                nursery.start_soon(echo, host)
    return [Interface(name, ip, ip in heard) for name, ip in usable if ip in hosts]
