"""Live cases about going out: folds, votes, calls and successors (specs/leaving.md).

The puppet that goes is the last. All that the puppets say crosses the first one's link, so that it
reaches the node in a known order.
"""

import os
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import trio

from spar_clients.conformance.evening import goes_on_to
from spar_clients.conformance.implementation import Failure, expect
from spar_clients.conformance.leaving import drop, fold, keep
from spar_clients.conformance.rehearsal import SMALL
from spar_clients.conformance.scenario import ONLY_2, Scenarios
from spar_clients.conformance.stage import STAKE, Stage
from spar_protocol.match.state import AckCall
from spar_protocol.match.terms import Departure, Parent
from spar_protocol.table.seat import Seat
from spar_protocol.wire.evening import Onward
from spar_protocol.wire.frames import Fork
from spar_protocol.wire.signed import Message, Signed
from spar_protocol.wire.voting import Ballot, DropBallot, Fold, KeepBallot

LEAVING = Scenarios("leaving", ONLY_2)
LAST_TRICK = replace(SMALL, scoring="last-trick")
S = TypeVar("S", bound=Signed)


async def _begin(stage: Stage, seats: int = 3, hands: int = 2, **terms: Any) -> None:
    await stage.invite(seats, LAST_TRICK, hands, **terms)
    await stage.seat()
    stage.post = lambda item: stage.links[stage.first].send(item.frame)


def _say(stage: Stage, *items: Fold | Ballot) -> None:
    for item in items:
        stage.log.take(item)
        stage.post(item)


async def _wait_on_the_last(stage: Stage, kind: str) -> None:
    """Play until a step of this kind lacks the last puppet's message alone."""
    log = stage.log
    await stage.play(lambda _: log.referee.kind == kind and stage.last in log.awaited)
    for seat in sorted(log.awaited - {stage.last, stage.subject}):
        stage.speak(seat)
    await stage.until(f"the node's `{kind}`", lambda: log.awaited == {stage.last})


def _signed(stage: Stage, kind: type[S]) -> list[S]:
    heard = stage.heard[stage.links[stage.first]]
    return [each for each in heard if isinstance(each, kind) and each.seat == stage.subject]


async def _hear(stage: Stage, kind: type[S], step: int, *rest: object) -> None:
    await stage.until(f"the node's `{kind.tag}`", lambda: _signed(stage, kind))
    said = _signed(stage, kind)[0]
    wanted = {"step": step, "prev": stage.log.prev_at(step).hex(), "rest": rest}
    expect(wanted, {"step": said.step, "prev": said.prev.hex(), "rest": said.rest})


async def _passed_on(stage: Stage, item: Signed) -> None:
    what = f"the `{item.tag}` of seat {item.seat}, passed on"
    await stage.until(what, lambda: item in stage.heard[stage.links[stage.last]])


def _out(stage: Stage, seat: int, how: str) -> dict[str, Any]:
    return {"out": [how if each == seat else None for each in stage.log.terms.seats]}


async def _paid(stage: Stage, seat: int, how: str) -> None:
    """The hand is played out without `seat`, and its last trick takes the whole pot."""
    await stage.play()
    match, seats = stage.log.match, stage.log.terms.seats
    winner = match.order[match.tricks.taken[-1][0]]
    totals = [STAKE * (len(seats) * (each == winner) - 1) for each in seats]
    await stage.finish(status="left", hands=1, totals=totals, **_out(stage, seat, how))


async def _goes(kind: str, how: str, stage: Stage) -> None:
    await _begin(stage, 3 if how == "folded" else 4, patience=1 if how == "voted" else 60)
    await _wait_on_the_last(stage, kind)
    if how == "folded":
        _say(stage, fold(stage.seats[stage.last], stage.log))
    else:
        await _hear(stage, DropBallot, stage.log.step, stage.last)
        voters = (seat for index, seat in stage.seats.items() if index != stage.last)
        _say(stage, *[drop(seat, stage.log, stage.last) for seat in voters])
    if kind in ("play", "ack"):
        return await _paid(stage, stage.last, how)
    seats = len(stage.log.terms.seats)
    # RULE-36: a stake of 5 is shared as 3 and 2, or as 2, 2 and 1.
    shares = {3: [3, 2], 4: [2, 2, 1]}[seats]
    shares.insert(stage.last, -STAKE)
    void = kind == "deal"
    standing = {"hands": int(void), "totals": shares if void else [0] * seats, "void": void}
    return await stage.finish(status="left", **standing, **_out(stage, stage.last, how))


async def _voted_out(kind: str, stage: Stage) -> None:
    stage.asked["votes"] = True
    await _goes(kind, "voted", stage)


for _kind, _cited in {"cut": "OUT-2", "deal": "OUT-4", "play": "OUT-5", "ack": "OUT-5"}.items():
    LEAVING.add(f"fold-in-{_kind}", f"{_cited} OUT-12", partial(_goes, _kind, "folded"), "joiner")
    LEAVING.add(f"vote-in-{_kind}", f"{_cited} OUT-16", partial(_voted_out, _kind), "joiner")


@LEAVING.case("OUT-12 OUT-20", "opener portless")
async def fold_before_its_step(stage: Stage) -> None:
    """The fold overtakes the messages that lead to it. It also goes back to its own seat."""
    await _begin(stage)
    await _wait_on_the_last(stage, "deal")
    post, held = stage.post, list[Signed]()
    stage.post = held.append
    stage.speak(stage.last)
    _say(stage, goodbye := fold(stage.seats[stage.last], stage.log))
    stage.post = post
    for item in reversed(held):
        post(item)
    await _passed_on(stage, goodbye)
    await _paid(stage, stage.last, "folded")


@LEAVING.case("OUT-5 RULE-31", "joiner")
async def left_alone(stage: Stage) -> None:
    await _begin(stage, 2, payout="points")
    await _wait_on_the_last(stage, "play")
    _say(stage, fold(stage.seats[stage.last], stage.log))
    await stage.play()
    await stage.finish(status="left", hands=1, totals=[-3 * STAKE, 3 * STAKE])


@LEAVING.case("OUT-13")
async def folds(stage: Stage) -> None:
    stage.asked["folds"] = True
    await _begin(stage)
    await stage.play(lambda _: _signed(stage, Fold) or stage.log.forfeited)
    await stage.until("the node's `fold`", lambda: _signed(stage, Fold))
    goodbye = _signed(stage, Fold)[0]
    expect({"spoken and drops": [0, []]}, {"spoken and drops": goodbye.rest})
    stage.post(goodbye)
    await stage.play()
    stage.end()
    await stage.until("the node's result", lambda: stage.result)
    # It need not have stayed to see who won.
    expect({"status": "left", **_out(stage, stage.subject, "folded")}, stage.result or {})


@LEAVING.case("OUT-18 OUT-20")
async def keeps(stage: Stage) -> None:
    await _begin(stage, hands=1)
    await _wait_on_the_last(stage, "cut")
    step, ballot = stage.log.step, drop(stage.seats[stage.first], stage.log, stage.last)
    late = stage.seats[stage.last].speak(stage.log)
    stage.log.take(late)
    stage.links[stage.last].send(late.frame)
    await stage.until("the node's `deal`", lambda: stage.subject not in stage.log.awaited)
    _say(stage, ballot)
    await _hear(stage, KeepBallot, step, stage.last)
    if late not in stage.heard[stage.links[stage.first]]:
        raise Failure("the message that it keeps, before its `keep`", "the `keep` alone")
    await _passed_on(stage, ballot)
    await stage.play_out()


@LEAVING.case("OUT-20", "joiner")
async def ballot_on_a_new_link(stage: Stage) -> None:
    await _begin(stage, hands=1)
    await _wait_on_the_last(stage, "deal")
    _say(stage, ballot := drop(stage.seats[stage.first], stage.log, stage.last))
    await _passed_on(stage, ballot)
    stage.links[stage.last].close()
    await stage.relink(stage.last)
    await _passed_on(stage, ballot)
    await stage.play_out()


async def _bound(stage: Stage) -> int:
    """The node votes, and is then shown the late `cut`. Its shares would follow from that."""
    stage.asked["votes"] = True
    await _begin(stage, hands=1, patience=1)
    await _wait_on_the_last(stage, "cut")
    step = stage.log.step
    await _hear(stage, DropBallot, step, stage.last)
    late = stage.seats[stage.last].speak(stage.log)
    stage.log.take(late)
    # Neither the seat's own keep nor a keep in another step releases a voter.
    void = keep(stage.seats[stage.last], stage.log, stage.last, step=step, prev=late.prev)
    early = keep(stage.seats[stage.first], stage.log, stage.last, step=1, prev=stage.log.prev_at(1))
    for item in (late, void, early):
        stage.links[stage.last].send(item.frame)
    heard = stage.heard[stage.links[stage.first]]

    def went_on() -> bool:
        return bool(_signed(stage, KeepBallot)) or _signed(stage, Message)[-1].step > step

    await stage.until("the late message, passed on", lambda: late in heard or went_on())
    await trio.sleep(0.5)
    if went_on():
        raise Failure("nothing more from a seat that has voted", "it went on")
    return step


@LEAVING.case("OUT-17 OUT-14", "joiner")
async def released_by_a_keep(stage: Stage) -> None:
    step = await _bound(stage)
    at = {"step": step, "prev": stage.log.prev_at(step)}
    _say(stage, keep(stage.seats[stage.first], stage.log, stage.last, **at))
    await stage.play_out()


@LEAVING.case("OUT-17", "opener portless")
async def released_by_a_fold(stage: Stage) -> None:
    await _bound(stage)
    _say(stage, fold(stage.seats[stage.first], stage.log))
    await stage.play()
    totals = [3, 2]
    totals.insert(stage.first, -STAKE)
    await stage.finish(totals=totals, void=True)


async def _no_vote(seats: int, votes: bool, absence: str, stage: Stage) -> None:
    stage.asked["votes"] = votes
    await _begin(stage, seats, timeout=2, patience=1, absence=absence)
    await _wait_on_the_last(stage, "deal")
    await stage.until("the node's result", lambda: stage.result or _signed(stage, DropBallot))
    if _signed(stage, DropBallot):
        raise Failure("no `drop`", "the node signed one")
    await stage.finish(status="stalled", hands=0, totals=[0] * seats, unsettled=STAKE)


LEAVING.add("no-vote-unless-told", "OUT-16", partial(_no_vote, 3, False, "vote"), "joiner")
LEAVING.add("no-vote-at-two-seats", "OUT-14 OUT-3", partial(_no_vote, 2, True, "vote"), "joiner")
LEAVING.add("no-vote-with-wait", "OUT-14", partial(_no_vote, 3, True, "wait"), "opener portless")


def _cards(stage: Stage) -> list[Message]:
    return [m for m in stage.log.recent() if (m.seat, m.kind) == (stage.subject, "play")]


def _drops_on(stage: Stage, card: Message) -> list[Ballot]:
    at = {"step": card.step, "prev": card.prev}
    return [drop(seat, stage.log, card.seat, **at) for seat in stage.seats.values()]


@LEAVING.case("OUT-19 OUT-15")
async def card_beaten(stage: Stage) -> None:
    await _begin(stage)
    await stage.play(lambda _: _cards(stage))
    _say(stage, *_drops_on(stage, _cards(stage)[0]))
    await _paid(stage, stage.subject, "voted")
    if any(message.kind == "open" for message in _signed(stage, Message)):
        raise Failure("no seed from a seat that is out", "its `open`")


@LEAVING.case("OUT-19", "joiner")
async def backdated_drop(stage: Stage) -> None:
    """Every voter has acked the trick, so their drops undo nothing."""
    await _begin(stage, hands=1)
    await stage.play(lambda log: log.referee.needs_card and log.match.tricks.taken)
    _say(stage, *_drops_on(stage, _cards(stage)[0]))
    await stage.play()
    await stage.finish(status="finished", out=[None] * 3)


async def _two_proofs(lower_forks: bool, stage: Stage) -> None:
    """A witness brings two proofs, the weaker first."""
    await _begin(stage, 4)
    await _wait_on_the_last(stage, "lot")
    lower, witness, higher = (stage.seats[seat] for seat in sorted(stage.seats))

    def fork(seat: Seat) -> Fork:
        header = seat.header(stage.log)._replace(step=40)
        return Fork(*(Message.sign(seat.signer, header, "ack", [n]) for n in (0, 1)))

    stage.resend(witness.index)
    lie = higher.sign(stage.log, "lot", [])
    proofs = (fork(higher), fork(lower)) if lower_forks else (lie, fork(higher))
    for proof in proofs:
        stage.links[witness.index].send(proof.frame)
    cheat = (lower if lower_forks else higher).index
    await stage.finish(status="cheated", fault="equivocation", seat=cheat, step=40)


LEAVING.add("fork-outranks-lie", "OUT-22", partial(_two_proofs, False), "joiner")
LEAVING.add("lower-seat-outranks", "OUT-22", partial(_two_proofs, True), "joiner")


@LEAVING.case("OUT-10 RULE-29")
async def calls_the_last_hand(stage: Stage) -> None:
    stage.asked["calls"] = True
    await _begin(stage, hands=0, stake=STAKE, payout="points")
    await stage.play(lambda log: log.tally.hands and log.referee.kind == "commit")
    expect({"callers": [stage.subject]}, {"callers": stage.log.match.callers})
    await stage.finish(status="finished", hands=1, left=[stage.subject])


@LEAVING.case("OUT-10", "joiner")
async def last_hand_called(stage: Stage) -> None:
    await _begin(stage)
    stage.seats[stage.last].call = AckCall.LAST_HAND
    await stage.play()
    await stage.finish(status="left", hands=1, left=[stage.last], out=[None] * 3)


@LEAVING.case("OUT-24")
async def successor(stage: Stage) -> None:
    stage.asked["again"] = True
    await _begin(stage)
    await _wait_on_the_last(stage, "deal")
    log, old, deal = stage.log, stage.log.terms, stage.log.step
    await _wait_on_the_last(stage, "play")
    _say(stage, fold(stage.seats[stage.last], log))
    await stage.play()
    stage.end()
    staying = stage.seats[stage.first]
    plan: tuple[object, ...] = None, sorted((stage.first, stage.subject)), []
    stage.post(ours := Onward.sign(staying.signer, staying.header(log), os.urandom(32), *plan))
    await stage.until("the node's `onward`", lambda: _signed(stage, Onward))
    answers = sorted((ours, _signed(stage, Onward)[0]), key=lambda answer: answer.seat)
    members = tuple(
        old.members[a.seat]._replace(nonce=a.nonce or b"", opening=log.tally.totals[a.seat])
        for a in answers
    )
    gone = Departure(*old.members[stage.last][:2], old.table, -STAKE, 1, 1)
    parent = Parent(old.table, deal, log.prev_at(deal), 2, (gone,))
    await goes_on_to(stage, members=members, hands=1, parent=parent)
