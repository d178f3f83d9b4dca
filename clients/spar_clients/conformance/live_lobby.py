"""Live cases about the greeting, the code and the lobby."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import trio

from spar_clients.conformance.implementation import Failure, expect
from spar_clients.conformance.scenario import BOTH, ONLY_2, Scenarios
from spar_clients.conformance.stage import SUBJECT, Stage
from spar_node import Unreachable
from spar_node.testing import Call, Link, Spake, without_a_port
from spar_protocol.crypto.signing import Signer
from spar_protocol.encoding import unpack
from spar_protocol.lobby.codes import Code
from spar_protocol.match.terms import Member, Parent, Terms
from spar_protocol.match.version import Version
from spar_protocol.versions.v1 import V1
from spar_protocol.versions.v2 import V2
from spar_protocol.wire.greeting import Answer, Hello
from spar_protocol.wire.lobby import (
    Begin,
    Doorway,
    Older,
    Proposal,
    Ready,
    Refusal,
    Roster,
    Sit,
    read_lobby_frame,
)

LOBBY = Scenarios("lobby")
F = TypeVar("F")


async def _greet(stage: Stage, hello: Hello) -> Answer | None:
    stage.waiting_for = "an answer to the hello"
    call = Call(hello)
    await call.try_all([stage.address])
    if call.greeted:
        call.greeted.wire.close()
        return call.greeted.answer
    return next(iter(call.refusals), None)


async def _answered(stage: Stage, hello: Hello, status: str) -> None:
    if (answer := await _greet(stage, hello)) != (wanted := Answer(status, stage.version.number)):
        raise Failure(repr(wanted), repr(answer))


async def _greeting(hello: Callable[[Version, int], Hello], status: str, stage: Stage) -> None:
    await stage.invite()
    await _answered(stage, hello(stage.version, stage.code.number), status)
    await stage.cut_short()


_GREETINGS: list[tuple[str, str, Callable[[Version, int], Hello], str]] = [
    ("newer-version-only", "LINK-2", lambda _, number: Hello("join", number, 900, 901), "version"),
    ("range-of-versions", "LINK-2", lambda v, number: Hello("join", number, 0, v.number), "ok"),
    ("wrong-number", "LINK-3", lambda v, number: v.hello("join", number % 999 + 1), "unknown"),
    ("unknown-table", "LINK-3", lambda v, _: v.hello("rejoin", bytes(32)), "unknown"),
    ("unknown-purpose", "LINK-3", lambda v, _: v.hello("watch"), "unknown"),
]
for _name, _requirement, _hello, _status in _GREETINGS:
    LOBBY.add(_name, _requirement, partial(_greeting, _hello, _status), "opener")


@LOBBY.case("LINK-3", "opener")
async def probe(stage: Stage) -> None:
    await stage.invite(3)
    answer = await _greet(stage, stage.version.hello("probe"))
    listing = answer.listing._asdict() if answer and answer.listing else {}
    expect({"number": stage.code.number, "stake": 5, "seats": 3, "free": 2}, listing)
    await stage.cut_short()


@LOBBY.case("LINK-3", "opener")
async def full_table(stage: Stage) -> None:
    await stage.invite()
    await stage.seat()
    await _answered(stage, stage.version.hello("join", stage.code.number), "full")
    await stage.cut_short()


def wrong(code: Code) -> Code:
    return replace(code, words=("drum" if code.words[0] != "drum" else "yam", *code.words[1:]))


@LOBBY.case("LINK-5", "opener")
async def wrong_code(stage: Stage) -> None:
    await stage.invite()
    try:
        await stage.cast[0].enter(wrong(stage.code), stage.address)
    except Unreachable as error:
        if error.code != "wrong-code":
            raise Failure("an empty frame in place of the Noise message", str(error)) from None
    else:
        raise Failure("a wrong code to be refused", "the handshake succeeded")
    await stage.cut_short()


@LOBBY.case("LOBBY-2", "opener")
async def guesses_in_parallel(stage: Stage) -> None:
    """Ten guesses are begun and none is finished. After them the true code must not work."""
    await stage.invite()
    guess, calls = Spake(wrong(stage.code), True).message, []
    try:
        for _ in range(10):
            calls.append(call := Call(stage.version.hello("join", stage.code.number)))
            await call.try_all([stage.address])
            if not call.greeted:
                raise Failure("ten guesses to be taken", f"guess {len(calls)} was not")
            await call.greeted.wire.send(guess)
            await call.greeted.wire.receive()
        with suppress(Unreachable):
            await stage.cast[0].enter(stage.code, stage.address)
            raise Failure("the code to have changed", "the old code still works")
    finally:
        for call in calls:
            if call.greeted:
                call.greeted.wire.close()
    await stage.node.stop()  # we cannot sit down, not knowing the new code


async def _hear(stage: Stage, link: Link, kind: type[F]) -> F:
    stage.waiting_for = f"a `{kind.__name__.lower()}` frame"
    while not isinstance(frame := read_lobby_frame(await link.receive()), kind):
        if not isinstance(frame, Roster | Doorway):
            raise Failure(stage.waiting_for, repr(frame))
    return frame


async def _sit(stage: Stage, name: str) -> Link:
    link = await stage.cast[-1].enter(stage.code, stage.address)
    link.send(Sit(name, os.urandom(32), stage.cast[-1].node.door.addresses()).frame)
    return link


@LOBBY.case("LOBBY-5", "opener")
async def name_alike(stage: Stage) -> None:
    await stage.invite()
    link = await _sit(stage, SUBJECT.upper())
    expect({"reason": "name"}, vars(await _hear(stage, link, Refusal)))
    link.close()
    await stage.cut_short()


@LOBBY.case("LOBBY-7 LOBBY-4", "opener")
async def seat_given_up(stage: Stage) -> None:
    await stage.invite()
    link = await _sit(stage, "Passer-by")
    await _hear(stage, link, Proposal)
    link.send(Ready(bytes(32)).frame)
    with trio.move_on_after(0.3):
        await _hear(stage, link, Begin)
        raise Failure("no `begin` before we are ready for this proposal", "`begin`")
    link.close()
    hello = stage.version.hello("join", stage.code.number)
    while await _greet(stage, hello) != Answer("ok", stage.version.number):
        stage.waiting_for = "the seat to come free"
        await trio.sleep(0.05)
    await stage.cut_short()


@LOBBY.case("LINK-7", "opener")
async def keep_alive(stage: Stage) -> None:
    await stage.invite(3)
    link = await _sit(stage, "Early bird")
    await _hear(stage, link, Roster)
    stage.waiting_for = "a keep-alive while the lobby is idle"
    await link.wire.receive()
    await stage.node.stop()


async def _unseated(stage: Stage, tamper: Callable[[Terms], Terms], code: Code | None) -> None:
    async def host() -> None:
        await stage.host(tamper)
        raise Failure("the node to refuse", "it sent `ready`")

    await stage.invite(hands=0)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(host)
        await stage.summon(code)
        stage.waiting_for = "the node to report that it was not seated"
        expect({"status": "unseated"}, await stage.node.answer())
        nursery.cancel_scope.cancel()
    if stage.cast[0].guesses != 1:
        raise Failure("one try at the code", f"{stage.cast[0].guesses} tries")


@LOBBY.case("LOBBY-1", "joiner")
async def one_attempt(stage: Stage) -> None:
    await _unseated(stage, lambda terms: terms, Code(1, ("yam", "yam", "yam")))


@LOBBY.case("LOBBY-6", "joiner")
async def other_opener(stage: Stage) -> None:
    def tamper(terms: Terms) -> Terms:
        stranger = Member("Stranger", Signer(bytes(32)).key, bytes(32))
        return replace(terms, members=(stranger, *reversed(terms.members)))

    await _unseated(stage, tamper, None)


async def _altered(seat: int, change: dict[str, Any], stage: Stage) -> None:
    def tamper(terms: Terms) -> Terms:
        members = list(terms.members)
        members[seat] = members[seat]._replace(**change)
        return replace(terms, members=tuple(members))

    await _unseated(stage, tamper, None)


_CHANGES: dict[str, tuple[int, dict[str, Any]]] = {
    "other-nonce": (1, {"nonce": bytes(32)}),
    "other-name": (1, {"name": "Someone"}),
    "head-start": (0, {"opening": 1}),
}
for _name, _change in _CHANGES.items():
    LOBBY.add(_name, "LOBBY-6", partial(_altered, *_change), "joiner")


@LOBBY.case("LOBBY-9", "joiner", ONLY_2)
async def first_terms_with_a_parent(stage: Stage) -> None:
    parent = Parent(bytes(32), 0, bytes(32), 0, ())
    await _unseated(stage, lambda terms: replace(terms, parent=parent), None)


@LOBBY.case("LOBBY-9", "joiner", BOTH)
async def terms_above_the_link(stage: Stage) -> None:
    stage.asked["protocol"] = None
    stage.cast[0].node.door.versions = (1,)
    stage.cast[0].version = stage.version = V1
    await _unseated(stage, lambda terms: replace(terms, version=V2, patience=60), None)


@LOBBY.case("LOBBY-8", "opener", BOTH)
async def highest_version(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite()
    terms = unpack((await _hear(stage, await _sit(stage, "Newer"), Proposal)).terms)
    expect({"version": 2}, {"version": isinstance(terms, list) and terms[0]})
    await stage.node.stop()


@LOBBY.case("LOBBY-8", "opener", BOTH)
async def older_joiner(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(3)
    newer = await _sit(stage, "Newer")
    stage.cast[0].version = V1
    older = await stage.cast[0].enter(stage.code, stage.address)
    older.send(Sit("Older", os.urandom(32), ()).frame)
    expect({"names": ["Older"]}, vars(await _hear(stage, newer, Older)))
    for link in (newer, older):  # `_hear` fails if the older one is sent a frame that it lacks
        terms = unpack((await _hear(stage, link, Proposal)).terms)
        expect({"version": 1}, {"version": isinstance(terms, list) and terms[0]})
    await stage.node.stop()


@LOBBY.case("LOBBY-8", "opener", ONLY_2)
async def too_old_for_the_terms(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(hands=0, stake=5)
    await _answered(stage, V1.hello("join", stage.code.number), "version")
    await stage.node.stop()


@LOBBY.case("LOBBY-8", "opener", BOTH)
async def too_old_for_a_portless_seat(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await stage.invite(3)
    with without_a_port():
        link = await _sit(stage, "Phone")
    await _hear(stage, link, Roster)
    await _answered(stage, V1.hello("join", stage.code.number), "version")
    await stage.node.stop()
