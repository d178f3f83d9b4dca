"""Live cases about choosing the next table, and who sits at it (specs/evening.md)."""

import os
from dataclasses import replace
from functools import partial

import trio

from spar_clients.conformance.evening import (
    A_WHILE,
    answer,
    answers_of_the_node,
    begin,
    goes_on_to,
    its_yes,
    staying,
    stranger,
    tell_of,
    wish,
)
from spar_clients.conformance.implementation import Failure, expect
from spar_clients.conformance.leaving import fold
from spar_clients.conformance.rehearsal import SMALL_DOWN
from spar_clients.conformance.scenario import ONLY_2, Scenarios
from spar_clients.conformance.stage import Stage
from spar_protocol.match.terms import Departure, Member, Parent
from spar_protocol.versions.v2.terms import write_change
from spar_protocol.wire.evening import Decline, Lineup
from spar_protocol.wire.signed import Newcomer

EVENING = Scenarios("evening", ONLY_2)


async def _to_the_deal(stage: Stage) -> Parent:
    """And the `parent` of a rematch that would follow this hand."""
    await stage.play(lambda log: log.referee.kind == "deal")
    log = stage.log
    return Parent(log.terms.table, log.step, log.prev, log.terms.hands, ())


async def _between_tables(stage: Stage, seats: int = 2) -> tuple[Parent, Lineup]:
    await begin(stage, seats)
    parent = await _to_the_deal(stage)
    await stage.play()
    stage.end()
    return parent, Lineup(None, tuple(range(seats)))


@EVENING.case("EVE-4", "joiner")
async def declined_by_its_player(stage: Stage) -> None:
    _, plan = await _between_tables(stage)
    tell_of(stage, stranger("Abena"), stranger("Unwelcome"))
    wish(stage, stage.first, plan)
    named = sorted(each.name for each in (await its_yes(stage, plan)).newcomers)
    expect({"callers": ["Abena"]}, {"callers": named})
    await stage.abandon()


@EVENING.case("EVE-4", "joiner")
async def declined_by_another_seat(stage: Stage) -> None:
    """The node's player has had time to admit the caller."""
    _, plan = await _between_tables(stage)
    tell_of(stage, caller := stranger("Abena"))
    await trio.sleep(A_WHILE)
    stage.links[stage.first].send(Decline(stage.first, caller.key, caller.nonce).frame)
    wish(stage, stage.first, plan)
    expect({"callers": 0}, {"callers": len((await its_yes(stage, plan)).newcomers)})
    await stage.abandon()


async def _no_yes(stage: Stage, why: str) -> None:
    await trio.sleep(2 * A_WHILE)
    if any(said.nonce for said in answers_of_the_node(stage)):
        raise Failure(f"no yes while {why}", "a yes")


@EVENING.case("EVE-5")
async def waits_for_every_seat(stage: Stage) -> None:
    _, plan = await _between_tables(stage, 3)
    wish(stage, stage.first, plan)
    wish(stage, stage.last, Lineup(None, tuple(sorted((stage.last, stage.subject)))))
    await _no_yes(stage, "one seat has said yes to another plan only")
    wish(stage, stage.last, plan)
    await its_yes(stage, plan)
    await stage.abandon()


@EVENING.case("EVE-5", "joiner")
async def waits_for_its_player(stage: Stage) -> None:
    stage.asked["again"] = False
    _, plan = await _between_tables(stage)
    wish(stage, stage.first, plan)
    answer(stage, stage.first, plan)
    await _no_yes(stage, "its player has not decided")
    await stage.abandon()


async def _newcomers(named_by_us: int, stage: Stage) -> None:
    """The node hears of the higher key first, and we name them in that order too."""
    parent, plan = await _between_tables(stage)
    low, high = sorted(map(stranger, ("", "")), key=lambda each: each.key)
    callers = [high._replace(name="Abena"), low._replace(name="Kojo")]
    tell_of(stage, *callers)
    wish(stage, stage.first, plan)
    theirs = await its_yes(stage, plan)
    ours = answer(stage, stage.first, plan, callers[:named_by_us])
    new = [Member(*each) for each in reversed(callers[:named_by_us])]
    members = (*staying(stage, ours, theirs, afresh=True), *new)
    await goes_on_to(stage, members=members, parent=parent)


EVENING.add("newcomers-in-order-of-key", "EVE-6", partial(_newcomers, 2), "joiner")
EVENING.add("newcomer-not-named-by-all", "EVE-6", partial(_newcomers, 1), "joiner")


@EVENING.case("EVE-6 OUT-24")
async def balance_carried_back(stage: Stage) -> None:
    """A seat folds in the first of two hands, and knocks."""
    await begin(stage, 3, hands=2)
    parent, log = await _to_the_deal(stage), stage.log
    await stage.play(lambda _: log.referee.kind == "play" and stage.last in log.awaited)
    log.take(goodbye := fold(stage.seats[stage.last], log))
    stage.links[stage.last].send(goodbye.frame)
    await stage.play()
    stage.end()
    name, key, *_ = log.terms.members[stage.last]
    link, total = stage.links[stage.first], log.tally.totals[stage.last]
    await stage.until("a head at the end", lambda: stage.heads_on(link)[-1].endings[stage.subject])
    tell_of(stage, back := Newcomer(name, key, os.urandom(32)))
    wish(stage, stage.first, plan := Lineup(None, tuple(sorted((stage.first, stage.subject)))))
    theirs = await its_yes(stage, plan)
    ours = answer(stage, stage.first, plan, [back])
    members = (*staying(stage, ours, theirs, afresh=False), Member(*back, total))
    parent = parent._replace(gone=(Departure(name, key, log.terms.table, total, 1, 1),))
    await goes_on_to(stage, members=members, hands=1, parent=parent)


@EVENING.case("EVE-7")
async def another_game(stage: Stage) -> None:
    parent, plan = await _between_tables(stage)
    rules = replace(SMALL_DOWN, scoring="last-trick")
    wanted = replace(stage.log.terms, rules=rules, stake=2, hands=3, payout="points")
    wish(stage, stage.first, plan := plan._replace(change=write_change(wanted)))
    theirs = await its_yes(stage, plan)
    members = staying(stage, answer(stage, stage.first, plan), theirs, afresh=True)
    game = {name: getattr(wanted, name) for name in ("rules", "stake", "hands", "payout")}
    await goes_on_to(stage, members=members, parent=parent._replace(hands=3), **game)
