"""Live cases about an evening's door: the code, wrong guesses and knocks (specs/evening.md)."""

import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import trio

from spar_clients.conformance.by_hand import wrong
from spar_clients.conformance.evening import A_WHILE, begin, heard, stranger, tell_of
from spar_clients.conformance.implementation import Failure, expect
from spar_clients.conformance.scenario import ONLY_2, Scenarios
from spar_clients.conformance.stage import SUBJECT, Stage
from spar_node import Unreachable
from spar_node.testing import LINK_ERRORS, Call, Spake, Wire
from spar_protocol.crypto.signing import Signer
from spar_protocol.wire.address import Address
from spar_protocol.wire.evening import Called, Decline, Elsewhere, Guessed, Knock, evening_id
from spar_protocol.wire.frames import Fork
from spar_protocol.wire.lobby import Playing, read_lobby_frame
from spar_protocol.wire.signed import Message

DOOR = Scenarios("door", ONLY_2)
WITH_A_PORT = "opener listener"


def _address(stage: Stage) -> Address:
    return stage.puppets[stage.first].addresses(stage.subject)[0]


async def _has_counted(stage: Stage, guesses: int, seat: int | None = None) -> Guessed:
    link, what = stage.links[stage.first if seat is None else seat], f"{guesses} in `guessed`"
    return await heard(stage, link, Guessed, what, lambda each: len(each.names) >= guesses)


async def _others_counted(stage: Stage, guesses: int) -> tuple[bytes, ...]:
    names = tuple(os.urandom(8) for _ in range(guesses))
    stage.links[stage.first].send(Guessed(names).frame)
    await _has_counted(stage, guesses)
    return names


async def _greet(stage: Stage) -> Call:
    stage.waiting_for = "an answer to a `join`"
    call = Call(stage.version.hello("join", stage.code.number))
    await call.try_all([_address(stage)])
    return call


async def _start_guessing(stage: Stage, held: ExitStack) -> Wire:
    if not (call := await _greet(stage)).greeted:
        raise Failure("`ok`", repr(call.refusals))
    held.callback(call.greeted.wire.close)
    return call.greeted.wire


@DOOR.case("EVE-1", WITH_A_PORT)
async def the_code_still_works(stage: Stage) -> None:
    await begin(stage)
    await _others_counted(stage, 9)
    for _ in range(2):  # a right guess is not counted
        stage.waiting_for = "a `playing` frame"
        link = await stage.cast[-1].enter(stage.code, _address(stage))
        playing, start = read_lobby_frame(await link.receive()), stage.cast[0].start
        link.close()
        if not isinstance(playing, Playing):
            raise Failure(stage.waiting_for, repr(playing))
        if (playing.terms, playing.link_key) != (start.terms.encoded, start.link_key):
            raise Failure("the present terms and the link key", "others")
    await stage.abandon()


@DOOR.case("EVE-1 EVE-2", WITH_A_PORT)
async def ten_wrong_guesses(stage: Stage) -> None:
    """Eight were made at other seats, one is finished and one is left half done."""
    await begin(stage)
    await _others_counted(stage, 8)
    with suppress(Unreachable):
        await stage.cast[-1].enter(wrong(stage.code), _address(stage))
    with ExitStack() as held:
        wire = await _start_guessing(stage, held)
        await wire.send(Spake(wrong(stage.code), True).message)
        await wire.receive()
    with trio.move_on_after(2):
        await _has_counted(stage, 10)
    if (call := await _greet(stage)).greeted:
        call.greeted.wire.close()
    expect({"status": ["closed"]}, {"status": [each.status for each in call.refusals] or ["ok"]})
    await _has_counted(stage, 10)
    await stage.play()
    await stage.abandon()


async def _two_at_once(counted: int, stage: Stage) -> None:
    """The second guess must wait for the first; and if that was the tenth, is never tried."""
    await begin(stage)
    await _others_counted(stage, counted)
    guess = Spake(wrong(stage.code), True).message
    with ExitStack() as held:
        first, second = [await _start_guessing(stage, held) for _ in range(2)]
        await first.send(guess)
        await first.receive()
        await second.send(guess)
        if counted == 9:
            first.close()
        with trio.move_on_after(2 * A_WHILE), suppress(*LINK_ERRORS):
            await second.receive()
            raise Failure("no answer to the second guess", "its SPAKE2 message")
    await stage.abandon()


DOOR.add("one-guess-at-a-time", "EVE-1", partial(_two_at_once, 1), "listener")
DOOR.add("no-eleventh-guess", "EVE-1", partial(_two_at_once, 9), "listener")


async def _told(stage: Stage, seat: int, names: tuple[bytes, ...], size: int) -> None:
    def is_told() -> bool:
        sets = [each.names for each in stage.heard[stage.links[seat]] if isinstance(each, Guessed)]
        return any(len(each) == size and set(each) >= set(names) for each in sets)

    await stage.soon(f"`guessed` with {size}, sent to seat {seat}", is_told)


@DOOR.case("EVE-2", "joiner")
async def guesses_are_shared(stage: Stage) -> None:
    await begin(stage, 3)
    first, more = (tuple(os.urandom(8) for _ in range(size)) for size in (3, 10))
    stage.links[stage.first].send(Guessed(first).frame)
    await _told(stage, stage.last, first, 3)
    stage.links[stage.last].send(Guessed(more).frame)
    await _told(stage, stage.first, first, 10)
    await stage.abandon()


@DOOR.case("EVE-2", "joiner")
async def guesses_on_a_new_link(stage: Stage) -> None:
    await begin(stage)
    names = await _others_counted(stage, 2)
    await stage.relink(stage.first)
    await _told(stage, stage.first, names, 2)
    await stage.abandon()


async def _knock(stage: Stage, signer: Signer, knock: Knock, word: str) -> None:
    start = stage.cast[0].start
    stage.waiting_for = "an `elsewhere` frame"
    call = Call(stage.version.hello("knock", evening_id(start.link_key)))
    await call.try_all([_address(stage)])
    if not call.greeted:
        raise Failure("`ok` to a `knock`", repr(call.refusals))
    try:
        link = await call.greeted.secure(start.link_key, signer)
        await link.wire.stream.send_all(link.seal(knock.frame))
        said = Elsewhere.read(await link.receive())
    finally:
        call.greeted.wire.close()
    wanted = {"word": word, "terms": start.terms.encoded.hex(), "seats": len(start.terms.members)}
    expect(wanted, {"word": said.word, "terms": said.terms.hex(), "seats": len(said.addresses)})


async def _is_held(stage: Stage, signer: Signer, knock: Knock, word: str) -> None:
    await _knock(stage, signer, knock, word)
    passed_on = Called(stage.subject, signer.key, knock)
    heard_on = [stage.heard[link] for link in stage.links.values()]
    await stage.soon("`caller`, on every link", lambda: all(passed_on in each for each in heard_on))


def _caller(stage: Stage, name: str = "Abena") -> tuple[Signer, Knock]:
    return Signer(os.urandom(32)), Knock(name, os.urandom(32), stage.cast[-1].node.door.addresses())


@DOOR.case("EVE-3", "listener")
async def knock(stage: Stage) -> None:
    await begin(stage, 3)
    await _is_held(stage, *_caller(stage), "playing")
    await stage.abandon()


@DOOR.case("EVE-3", "listener")
async def knock_between_tables(stage: Stage) -> None:
    await begin(stage)
    await stage.play()
    stage.end()
    link = stage.links[stage.first]
    await stage.until("a head at the end", lambda: stage.heads_on(link)[-1].endings[stage.subject])
    await _is_held(stage, *_caller(stage), "between")
    await stage.abandon()


@DOOR.case("EVE-3", WITH_A_PORT)
async def knock_at_a_full_table(stage: Stage) -> None:
    await begin(stage, room=2)
    signer, wanting = _caller(stage)
    await _knock(stage, signer, wanting, "full")
    await _is_held(stage, signer, replace(wanting, nonce=None), "playing")
    await stage.abandon()


@DOOR.case("EVE-3", "listener")
async def knock_with_a_taken_name(stage: Stage) -> None:
    await begin(stage)
    await _knock(stage, *_caller(stage, SUBJECT.upper()), "name")
    await _is_held(stage, *_caller(stage), "playing")
    await _knock(stage, *_caller(stage, "ABENA"), "name")
    await _knock(stage, stage.seats[stage.first].signer, _caller(stage, "Kojo")[1], "name")
    await stage.abandon()


@DOOR.case("EVE-3", "listener")
async def knock_after_a_no(stage: Stage) -> None:
    await begin(stage)
    signer, wanting = _caller(stage)
    await _is_held(stage, signer, wanting, "playing")
    stage.links[stage.first].send(Decline(stage.first, signer.key, wanting.nonce or b"").frame)
    await _others_counted(stage, 1)  # which shows that it has read that far
    await _knock(stage, signer, wanting, "declined")
    await stage.abandon()


@DOOR.case("EVE-3", "listener")
async def knock_by_the_cheat(stage: Stage) -> None:
    await begin(stage, 3)
    liar = stage.seats[stage.last]
    header = liar.header(stage.log)._replace(step=40)
    fork = Fork(*(Message.sign(liar.signer, header, "ack", [n]) for n in (0, 1)))
    stage.links[stage.first].send(fork.frame)
    await _others_counted(stage, 1)
    name = stage.log.terms.members[stage.last].name
    await _knock(stage, liar.signer, _caller(stage, name)[1], "declined")
    await stage.abandon()


@DOOR.case("EVE-3", "listener")
async def knock_behind_other_callers(stage: Stage) -> None:
    await begin(stage, room=3)
    tell_of(stage, stranger("Kojo"))
    await _others_counted(stage, 1)
    await _knock(stage, *_caller(stage), "full")
    await stage.abandon()
