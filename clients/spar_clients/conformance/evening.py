"""What the cases about an evening share: callers, wishes, and the table that should follow."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import trio

from spar_clients.conformance.implementation import Failure
from spar_clients.conformance.stage import CALL_WITHIN, Stage
from spar_node.testing import Call, Link
from spar_protocol.crypto.signing import Signer
from spar_protocol.match.terms import Member, Terms
from spar_protocol.wire.evening import Called, Knock, Lineup, Motion, Onward, Wish
from spar_protocol.wire.signed import Newcomer

F = TypeVar("F")
A_WHILE = 0.5
"""Seconds for which a node is watched, to see that it does not do something."""


async def begin(stage: Stage, seats: int = 2, room: int = 4, **terms: Any) -> None:
    """A table at an evening for `room`, if a puppet opens it. The node stays, and will play on."""
    stage.asked = {"stays": True, "again": True, "declines": ["Unwelcome"]} | stage.asked
    stage.cast[0].room = room
    await stage.invite(seats, **terms)
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "commit")


async def heard(
    stage: Stage, link: Link, kind: type[F], what: str, that: Callable[[F], object] = bool
) -> F:
    def found() -> list[F]:
        return [frame for frame in stage.heard[link] if isinstance(frame, kind) and that(frame)]

    await stage.until(what, found)
    return found()[0]


def stranger(name: str) -> Newcomer:
    return Newcomer(name, Signer(os.urandom(32)).key, os.urandom(32))


def tell_of(stage: Stage, *callers: Newcomer) -> None:
    """They have knocked at our first puppet."""
    for name, key, nonce in callers:
        stage.links[stage.first].send(Called(stage.first, key, Knock(name, nonce, ())).frame)


def wish(stage: Stage, seat: int, plan: Lineup) -> None:
    motion = Motion(1, stage.first, plan.change) if plan.change else Motion()
    stage.links[seat].send(Wish(seat, motion, plan.seats).frame)


def answer(stage: Stage, seat: int, plan: Lineup, callers: Sequence[Newcomer] = ()) -> Onward:
    ours = stage.seats[seat]
    said = Onward.sign(ours.signer, ours.header(stage.log), os.urandom(32), *plan, callers)
    stage.links[seat].send(said.frame)
    return said


def answers_of_the_node(stage: Stage) -> list[Onward]:
    frames = stage.heard[stage.links[stage.first]]
    return [each for each in frames if isinstance(each, Onward) and each.seat == stage.subject]


async def its_yes(stage: Stage, plan: Lineup) -> Onward:
    await stage.until("the node's `onward`", lambda: answers_of_the_node(stage))
    said = answers_of_the_node(stage)[0]
    if not said.nonce or said.lineup != plan:
        raise Failure(f"a yes for {plan}", repr(said.rest))
    return said


def staying(stage: Stage, *answers: Onward, afresh: bool) -> tuple[Member, ...]:
    members, totals = stage.log.terms.members, stage.log.tally.totals
    return tuple(
        members[said.seat]._replace(
            nonce=said.nonce or b"", opening=0 if afresh else totals[said.seat]
        )
        for said in sorted(answers, key=lambda said: said.seat)
    )


async def goes_on_to(stage: Stage, **changes: Any) -> None:
    """A table's id is the hash of its terms, so a node that uses that id has written them so."""
    terms: Terms = replace(stage.log.terms, **changes)
    puppet = stage.puppets[stage.first]
    called: list[object] = []

    async def ask() -> None:
        while not called:
            call = Call(stage.version.hello("rejoin", terms.table))
            await call.try_all(puppet.addresses(stage.subject))
            if call.greeted:
                call.greeted.wire.close()
                called.append(terms.table)
                nursery.cancel_scope.cancel()
            await trio.sleep(0.2)

    with trio.move_on_after(CALL_WITHIN):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(ask)
            called.append(await puppet.next_table())
            nursery.cancel_scope.cancel()
    if terms.table not in called:
        wanted = f"a seat at the table with the terms {terms.encoded.hex()}"
        raise Failure(wanted, "a call for another table" if called else "no such table")
    await stage.abandon()
