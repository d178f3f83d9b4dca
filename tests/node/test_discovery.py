"""Finding tables, with zeroconf imitated. tests/clients/test_network.py uses the real one."""

import socket
from types import SimpleNamespace

import pytest
import trio
from zeroconf import EventLoopBlocked, ServiceInfo

from spar_clients.text.errors import describe
from spar_clients.text.events import notice_message
from spar_node import Lobby, Notice, Opened, Unreachable, find_tables, limits
from spar_node.net import addresses
from spar_node.net.discovery import SERVICE, browse
from tests.node.party import ANY_PORT, address_of, finish


def service(name, port, hosts=("127.0.0.1",), **text):
    return ServiceInfo(
        SERVICE, f"{name}.{SERVICE}", port, properties=text, parsed_addresses=list(hosts)
    )


async def announced(party, airwaves, players=2, **options):
    ama = party.open(players, announce=True, **options)
    await trio.sleep(1)
    [info] = airwaves.services.values()
    return ama, info


async def test_a_table_is_found_by_its_number_and_announces_nothing_secret(party, clock, airwaves):
    ama, info = await announced(party, airwaves, held=True)
    number = (await ama.expect(Opened)).code.partition("-")[0]
    assert info.decoded_properties == {"v": "1", "n": number}
    kofi = await party.join(ama, "Kofi", at=None, held=True)
    await trio.sleep(1)
    assert airwaves.services == {}
    await finish(ama, kofi)


async def test_every_usable_interface_is_used_and_a_bridge_is_not_suggested(
    party, clock, airwaves, monkeypatch
):
    named = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.2", "en0": "192.0.2.7"}
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in named.items()
    ]
    adapters[-1].ips.append(SimpleNamespace(ip=("fe80::1", 0, 2)))
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert addresses.interfaces()[0] == ("en0", "192.0.2.7")
    assert await find_tables() == []
    assert airwaves.interfaces == [["192.0.2.7", "172.17.0.1", "10.8.0.2"]]


async def test_all_addresses_are_tried_at_once_and_the_first_answer_wins(party, clock, airwaves):
    ama, info = await announced(party, airwaves)
    airwaves.services.clear()
    try:
        mute = socket.create_server(("127.0.0.2", info.port))
    except OSError:
        pytest.skip("this machine has only one loopback address")
    with mute:
        hosts = ("127.0.0.2", "127.0.0.3", "127.0.0.1")
        airwaves.add(
            service(info.name.partition(".")[0], info.port, hosts, **info.decoded_properties)
        )
        kofi = await party.join(ama, "Kofi", at=None)
        with trio.fail_after(limits.SEARCH):
            await kofi.expect(Lobby)
    await finish(ama, kofi)


async def test_without_multicast_a_joiner_gives_up_in_seconds_with_advice(party, clock, airwaves):
    ama, _ = await announced(party, airwaves)
    airwaves.deaf = True
    kofi = await party.join(ama, "Kofi", at=None)
    error = await kofi.end(limits.SEARCH + 1)
    assert isinstance(error, Unreachable)
    assert all(advice in describe(error) for advice in ("multicast", "--at", "hotspot"))
    assert "Looking for table" in notice_message(kofi.all(Notice)[0])


async def test_a_machine_that_cannot_use_multicast_still_opens_a_table(party, clock, monkeypatch):
    def broken(**_):
        raise OSError("no such device")

    monkeypatch.setattr("zeroconf.Zeroconf", broken)
    ama = party.open(announce=True)
    assert "--at" in notice_message(await ama.expect(Notice))
    assert "--at" in describe(await (await party.join(ama, "Kofi", at=None)).end())
    await finish(ama, await party.join(ama, "Kofi"))


async def test_an_announcement_that_times_out_does_not_end_the_table(
    party, clock, airwaves, monkeypatch
):
    def blocked(info):
        airwaves.services[info.name] = info
        raise EventLoopBlocked

    monkeypatch.setattr(airwaves, "add", blocked)
    ama = party.open(announce=True)
    assert "--at" in notice_message(await ama.expect(Notice))
    await finish(ama, await party.join(ama, "Kofi"))


async def test_a_look_up_that_is_lost_is_made_again(party, clock, airwaves):
    ama, _ = await announced(party, airwaves)
    airwaves.look_ups_lost = limits.LOOK_UPS - 1
    await finish(ama, await party.join(ama, "Kofi", at=None))


async def test_a_lingering_announcement_is_neither_listed_nor_in_the_way(party, clock, airwaves):
    ama, info = await announced(party, airwaves, stake=5)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        stale = service("stale", dead.getsockname()[1], **info.decoded_properties)
        airwaves.services = {stale.name: stale, **airwaves.services}
        [table] = await find_tables()
        assert (table.stake, table.seats, table.free) == (5, 2, 1)
        assert table.address == str(await address_of(ama))
        await finish(ama, await party.join(ama, "Kofi", at=None))


async def test_seats_that_have_both_moved_find_each_other(party, clock, airwaves):
    ama, _ = await announced(party, airwaves, held=True)
    kofi = await party.join(ama, "Kofi", at=None, held=True)
    await trio.sleep(1)
    for person in (ama, kofi):
        await person.kill()
    await finish(*(party.resume(person, listen=ANY_PORT) for person in (ama, kofi)))


async def test_only_so_many_announcements_are_followed(party, clock, airwaves):
    followed = []

    async def found(text, addresses):
        followed.append(text["n"])

    for number in range(2 * limits.SERVICES):
        airwaves.add(service(f"spam{number}", 9, n=str(number)))
    with trio.move_on_after(1):
        await browse(found, "127.0.0.1")
    assert len(followed) == limits.SERVICES
