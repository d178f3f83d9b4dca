"""Announcing and finding nodes by mDNS (specs/lobby.md, Discovery).

zeroconf runs its own threads. It is made and closed in worker threads, and calls back through
`run_sync_soon`; anything else can deadlock.
"""

import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

import trio

from spar_node import limits
from spar_node.net.addresses import interfaces
from spar_protocol.errors import Unreachable
from spar_protocol.wire.address import MAX_ADDRESSES, Address

if TYPE_CHECKING:
    from zeroconf import Zeroconf

SERVICE = "_spar._tcp.local."
Found = Callable[[dict[str, str | None], list[Address]], Awaitable[None]]


class NoMulticast(Unreachable):
    code = "no-multicast"


async def load_mdns() -> None:
    """Call before starting a short timer: on a slow machine the import could use it all up."""
    await trio.to_thread.run_sync(import_module, "zeroconf")


@asynccontextmanager
async def _zeroconf(interface: str | None) -> AsyncIterator["Zeroconf"]:
    def start() -> "Zeroconf":
        from zeroconf import IPVersion, Zeroconf

        hosts = [interface] if interface else [ip for _, ip in interfaces()] or ["127.0.0.1"]
        if four := [host for host in hosts if ":" not in host]:
            return Zeroconf(interfaces=four, ip_version=IPVersion.V4Only)
        return Zeroconf(interfaces=hosts, ip_version=IPVersion.V6Only)

    try:
        zeroconf = await trio.to_thread.run_sync(start)
    except (OSError, RuntimeError):
        raise NoMulticast from None
    from zeroconf import Error

    try:
        yield zeroconf
    except Error:  # its thread did not answer in time, as when a laptop sleeps
        raise NoMulticast from None
    finally:
        with trio.CancelScope(shield=True), suppress(Error):
            await trio.to_thread.run_sync(zeroconf.close)


async def announce(
    text: dict[str, str], addresses: tuple[Address, ...], interface: str | None
) -> None:
    """Until cancelled."""
    async with _zeroconf(interface) as zeroconf:
        from zeroconf import ServiceInfo

        name = "spar-" + os.urandom(6).hex()
        info = ServiceInfo(
            SERVICE,
            f"{name}.{SERVICE}",
            port=addresses[0].port,
            properties={"v": "1", **text},
            server=f"{name}.local.",
            parsed_addresses=[address.host for address in addresses],
        )
        # The name is random, so the second of probing for a clash would be wasted.
        await trio.to_thread.run_sync(
            lambda: zeroconf.register_service(info, cooperating_responders=True)
        )
        await trio.sleep_forever()


async def browse(found: Found, interface: str | None = None) -> None:
    """Until cancelled, run `found` in a task of its own for each service. Some may be stale."""
    token, names = trio.lowlevel.current_trio_token(), set[str]()
    async with _zeroconf(interface) as zeroconf:
        from zeroconf import DNSQuestionType, Error, ServiceBrowser

        # Unicast answers reach only one of the processes that share port 5353 on a machine.
        multicast = DNSQuestionType.QM
        queue, arrivals = trio.open_memory_channel[str](limits.SERVICES)

        def changed(name: str, **_: Any) -> None:
            if name not in names and len(names) < limits.SERVICES:
                names.add(name)
                token.run_sync_soon(queue.send_nowait, name)

        async def look_up(name: str) -> None:
            # Wi-Fi loses multicast often, and a name is reported to us only once.
            for _ in range(limits.LOOK_UPS):
                with suppress(Error):
                    info = await trio.to_thread.run_sync(
                        zeroconf.get_service_info, SERVICE, name, 1500, multicast
                    )
                    if info and info.port:
                        hosts = info.parsed_addresses()[:MAX_ADDRESSES]
                        await found(info.decoded_properties, [Address(h, info.port) for h in hosts])
                        return

        browser = ServiceBrowser(zeroconf, SERVICE, handlers=[changed], question_type=multicast)
        try:
            async with trio.open_nursery() as nursery:
                async for name in arrivals:
                    nursery.start_soon(look_up, name)
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(browser.cancel)
