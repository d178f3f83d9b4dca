"""Live cases about an opener's lobby: seats, names, beginning, and the choice of version."""

from contextlib import suppress
from functools import partial
from typing import Any

import trio

from spar_clients.conformance.by_hand import (
    comes,
    enter,
    hear,
    leave_the_lobby,
    sit,
    sit_for,
    until_empty,
)
from spar_clients.conformance.implementation import Failure, expect
from spar_clients.conformance.live_greeting import answered
from spar_clients.conformance.moves import SLACK, within
from spar_clients.conformance.scenario import BOTH, ONLY_2, Scenarios
from spar_clients.conformance.stage import SUBJECT, Stage
from spar_node import Unreachable
from spar_node.testing import LINK_ERRORS, Link, without_a_port
from spar_protocol import PRESETS
from spar_protocol.encoding import pack
from spar_protocol.match.terms import Terms
from spar_protocol.versions import read_terms
from spar_protocol.versions.v1 import V1
from spar_protocol.versions.v2 import V2
from spar_protocol.wire.address import Address
from spar_protocol.wire.lobby import (
    Begin,
    Leave,
    Older,
    Proposal,
    Ready,
    Refusal,
    Roster,
    Sit,
    read_lobby_frame,
)

OPENER = Scenarios("lobby")


async def _terms_on(stage: Stage, link: Link) -> Terms:
    return read_terms((await hear(stage, link, Proposal)).terms)


# The link


async def hear_keep_alives(stage: Stage, link: Link) -> None:
    """They are not decrypted, so nothing more can be read from the link."""
    for _ in range(2):
        with within(stage, "a keep-alive every 2 s while the lobby is idle", 2 + SLACK):
            await link.wire.receive()


@OPENER.case("LINK-7", "opener")
async def keep_alive(stage: Stage) -> None:
    await stage.invite(3)
    await hear(stage, link := await sit(stage, stage.cast[-1]), Roster)
    await hear_keep_alives(stage, link)
    await leave_the_lobby(stage, link)


@OPENER.case("LINK-7", "opener")
async def keep_alives_ignored(stage: Stage) -> None:
    await stage.invite()
    link = await enter(stage, stage.cast[-1], b"", sit_for(stage.cast[-1]).frame, b"")
    await hear(stage, link, Proposal)
    await leave_the_lobby(stage, link)


@OPENER.case("LINK-1", "opener")
async def malformed_frames(stage: Stage) -> None:
    await stage.invite()
    puppet = stage.cast[-1]
    by_name = Address("localhost", puppet.node.door.bound.port)
    for what, frame in {
        "an unknown tag": pack(["gossip"]),
        "a name with a line break": sit_for(puppet, "Y\naw").frame,
        "an address that is not numeric": Sit(puppet.name, bytes(32), (by_name,)).frame,
    }.items():
        link = await enter(stage, puppet, frame, sit_for(puppet).frame)
        with within(stage, f"the node to close the link on {what}"):
            if seated := await comes(link, (Roster, Proposal)):
                raise Failure(stage.waiting_for, repr(seated))
    await stage.cut_short()


# Seats


@OPENER.case("LOBBY-4 LOBBY-10", "opener")
async def seats_as_given(stage: Stage) -> None:
    await stage.invite(3)
    sits = {puppet: sit_for(puppet) for puppet in stage.cast[1:]}
    links = [await enter(stage, puppet, said.frame) for puppet, said in sits.items()]
    for link in links:
        proposal = await hear(stage, link, Proposal)
        members = read_terms(proposal.terms).members
        for puppet, said in sits.items():
            given = said.name, puppet.node.signer.key, said.nonce
            if given not in (seated := [member[:3] for member in members]):
                raise Failure(f"a member with the name, key and nonce {given}", repr(seated))
            told = dict(enumerate(proposal.addresses)).get(seated.index(given), ())
            if not set(said.addresses) <= set(told):
                raise Failure(f"{said.addresses} among that seat's addresses", repr(told))
    await leave_the_lobby(stage, *links)


async def _does_not_begin(stage: Stage, link: Link, why: str) -> None:
    with trio.move_on_after(0.3):
        await hear(stage, link, Begin)
        raise Failure(f"no `begin` while {why}", "`begin`")


@OPENER.case("LOBBY-4", "opener")
async def begins_when_all_are_ready(stage: Stage) -> None:
    await stage.invite(3)
    stayer, leaver = [await sit(stage, puppet) for puppet in stage.cast[:2]]
    void = await _terms_on(stage, stayer)
    stayer.send(Ready(void.table).frame)
    await _does_not_begin(stage, stayer, "one joiner is not ready")
    leaver.close()
    await _roster_of(stage, stayer, 3, stage.cast[0].name)
    newcomer = await sit(stage, stage.cast[2])
    terms, _ = [await _terms_on(stage, link) for link in (stayer, newcomer)]
    newcomer.send(Ready(terms.table).frame)
    await _does_not_begin(stage, stayer, "one joiner was ready only for an earlier proposal")
    stayer.send(Ready(void.table).frame)
    await _does_not_begin(stage, stayer, "one joiner is ready only for a void proposal")
    stayer.send(Ready(terms.table).frame)
    for link in (stayer, newcomer):
        await hear(stage, link, Begin)
    await stage.node.stop()


async def _roster_of(stage: Stage, link: Link, seats: int, *joiners: str) -> None:
    wanted = seats, (SUBJECT,), sorted(joiners)
    with within(stage, f"a roster of {seats} seats, with {SUBJECT} first, and {joiners}"):
        while True:
            roster = read_lobby_frame(await link.receive())
            if isinstance(roster, Begin):
                raise Failure(stage.waiting_for, "`begin`")
            if not isinstance(roster, Roster):
                continue
            if (roster.seats, roster.names[:1], sorted(roster.names[1:])) == wanted:
                return


@OPENER.case("LOBBY-10", "opener")
async def rosters(stage: Stage) -> None:
    await stage.invite(4)
    stayer = await sit(stage, stage.cast[0], "Stayer")
    await _roster_of(stage, stayer, 4, "Stayer")
    leaver = await sit(stage, stage.cast[1], "Leaver")
    for link in (stayer, leaver):
        await _roster_of(stage, link, 4, "Stayer", "Leaver")
    leaver.close()
    await _roster_of(stage, stayer, 4, "Stayer")
    await leave_the_lobby(stage, stayer)


@OPENER.case("LOBBY-10", "opener")
async def last_seat_taken(stage: Stage) -> None:
    """Both are let in while a seat is free, unless the node keeps that seat for the first."""
    await stage.invite()
    quick, slow = stage.cast[:2]
    links = [await enter(stage, quick)]
    with suppress(Unreachable):
        links.append(await enter(stage, slow))
    links[0].send(sit_for(quick).frame)
    await hear(stage, links[0], Proposal)
    for link in links[1:]:
        link.send(sit_for(slow).frame)
        expect({"reason": "full"}, vars(await hear(stage, link, Refusal)))
    await leave_the_lobby(stage, *links)


@OPENER.case("LOBBY-7 LOBBY-4", "opener")
async def seat_given_up(stage: Stage) -> None:
    await stage.invite()
    await hear(stage, link := await sit(stage, stage.cast[-1], "Passer-by"), Proposal)
    link.send(Ready(bytes(32)).frame)
    await _does_not_begin(stage, link, "we are not ready for this proposal")
    await leave_the_lobby(stage, link)


@OPENER.case("LOBBY-7", "opener", ONLY_2)
async def portless_seat_given_up(stage: Stage) -> None:
    await stage.invite()
    with without_a_port():
        await hear(stage, link := await sit(stage, stage.cast[-1]), Proposal)
    link.send(Leave().frame)
    await link.finish()
    await until_empty(stage)
    await stage.cut_short()


# Names


@OPENER.case("LOBBY-5", "opener")
async def name_alike(stage: Stage) -> None:
    await stage.invite()
    link = await sit(stage, stage.cast[-1], SUBJECT.upper())
    expect({"reason": "name"}, vars(await hear(stage, link, Refusal)))
    link.send(sit_for(stage.cast[-1]).frame)
    await hear(stage, link, Proposal)
    await leave_the_lobby(stage, link)


_TAKEN = "Straße Kofi"
_ALIKE = ("STRASSE KOFI", "Stra\ufe0fße Kofi", "\uff33traße Kofi", "Straße \u1680Kofi")
_UNLIKE = ("Straße Kof\u0131", "Straße Kofí", "StraßeKofi")


@OPENER.case("LOBBY-5", "opener")
async def names_alike_in_each_way(stage: Stage) -> None:
    await stage.invite(3)
    await hear(stage, seated := await sit(stage, stage.cast[0], _TAKEN), Roster)
    for name in _ALIKE:
        link = await sit(stage, stage.cast[1], name)
        with within(stage, f"the refusal of {name!a}, which is like {_TAKEN!a}"):
            if (frame := read_lobby_frame(await link.receive())) != Refusal("name"):
                raise Failure(stage.waiting_for, repr(frame))
        link.close()
    await leave_the_lobby(stage, seated)


@OPENER.case("LOBBY-4 LOBBY-5", "opener")
async def names_not_alike(stage: Stage) -> None:
    await stage.invite(3)
    seated = await sit(stage, stage.cast[0], _TAKEN)
    for name in _UNLIKE:
        await _roster_of(stage, seated, 3, _TAKEN)
        link = await sit(stage, stage.cast[1], name)
        if name not in (names := (await _terms_on(stage, link)).names()):
            raise Failure(f"a member called {name!a}", ascii(names))
        await hear(stage, seated, Proposal)
        link.close()
    await leave_the_lobby(stage, seated)


# Versions


async def _proposed_in(stage: Stage, version: int, *links: Link) -> None:
    """`hear` fails on an `older` that has not been asked for."""
    for link in links:
        expect({"version": version}, {"version": (await _terms_on(stage, link)).version.number})


async def _sit_in_version_1(stage: Stage) -> Link:
    stage.cast[-1].version = V1
    link = await sit(stage, stage.cast[-1], "Older")
    stage.cast[-1].version = V2
    return link


@OPENER.case("LOBBY-8", "opener", BOTH)
async def highest_version(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite()
    await _proposed_in(stage, 2, link := await sit(stage, stage.cast[-1]))
    await leave_the_lobby(stage, link)


@OPENER.case("LOBBY-8", "opener", BOTH)
async def older_joiner(stage: Stage) -> None:
    """It comes and goes, and a newer one takes its seat."""
    stage.asked["protocol"] = None
    await stage.invite(4)
    newer = [await sit(stage, puppet) for puppet in stage.cast[:2]]
    older = await _sit_in_version_1(stage)
    for link in newer:
        expect({"names": ["Older"]}, vars(await hear(stage, link, Older)))
    await _proposed_in(stage, 1, *newer, older)
    older.close()
    await _roster_of(stage, newer[0], 4, *(puppet.name for puppet in stage.cast[:2]))
    newer.append(await sit(stage, stage.cast[-1]))
    await _proposed_in(stage, 2, *newer)
    await leave_the_lobby(stage, *newer)


@OPENER.case("LINK-17", "opener", BOTH)
async def older_table_on_a_newer_link(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(3)
    newer, older = await sit(stage, stage.cast[0]), await _sit_in_version_1(stage)
    await hear(stage, newer, Older)
    for link in (newer, older):
        link.send(Ready((await _terms_on(stage, link)).table).frame)
    await hear(stage, newer, Begin)
    newer.send(pack(["guessed", []]))
    with within(stage, "the node to close the link on `guessed`"), suppress(*LINK_ERRORS):
        while True:
            await newer.receive()
    await stage.node.stop()


async def _too_old(terms: dict[str, Any], stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(**terms)
    await answered(stage, V1.hello("join", stage.code.number), "version")
    await stage.cut_short()


_NEED_VERSION_2: dict[str, dict[str, Any]] = {
    "the-terms": {"hands": 0, "stake": 5},
    "points": {"payout": "points", "rules": PRESETS["ghana"]},
    "an-absence": {"absence": "wait"},
    "a-patience": {"patience": 30},
}
for _name, _terms in _NEED_VERSION_2.items():
    OPENER.add(f"too-old-for-{_name}", "LOBBY-8", partial(_too_old, _terms), "opener", ONLY_2)


@OPENER.case("LOBBY-8", "opener", BOTH)
async def too_old_for_a_portless_seat(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(3)
    with without_a_port():
        await hear(stage, link := await sit(stage, stage.cast[-1]), Roster)
    await answered(stage, V1.hello("join", stage.code.number), "version")
    link.send(Leave().frame)
    await link.finish()
    await leave_the_lobby(stage)


@OPENER.case("LOBBY-8", "opener", BOTH)
async def portless_after_an_older_joiner(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(3)
    await hear(stage, older := await _sit_in_version_1(stage), Roster)
    with without_a_port():
        link = await sit(stage, stage.cast[0])
    expect({"reason": "full"}, vars(await hear(stage, link, Refusal)))
    await leave_the_lobby(stage, older, link)
