"""Live cases about links: framing, order, relaying, catching up, and who may connect."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import trio

from spar_clients.conformance.implementation import Failure
from spar_clients.conformance.leaving import forged
from spar_clients.conformance.scenario import BOTH, ONLY_2, Scenarios
from spar_clients.conformance.stage import Stage
from spar_node.testing import LINK_ERRORS, Link
from spar_protocol.crypto.signing import Signer
from spar_protocol.encoding import pack
from spar_protocol.wire.frames import Ending, Head
from spar_protocol.wire.signed import Message, Signed
from spar_protocol.wire.voting import Fold

LINKS = Scenarios("links")
_PLAYING = [Ending.NONE] * 2


async def to_the_cut(stage: Stage, seats: int = 2) -> None:
    """Leaves the node waiting for us, having sent its own `cut`."""
    await stage.invite(seats)
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "cut")
    await stage.until("the node's `cut`", lambda: stage.subject not in stage.log.referee.owing)


@LINKS.case("LINK-1")
async def split_frames(stage: Stage) -> None:
    await stage.invite()
    await stage.seat()
    stream = stage.links[stage.first].wire.stream
    send_all = stream.send_all

    async def in_pieces(data: bytes | bytearray | memoryview) -> None:
        for piece in (data[:1], data[1:2], data[2:9], data[9:-1], data[-1:]):
            await send_all(piece)
            await trio.sleep(0.001)

    vars(stream)["send_all"] = in_pieces
    await stage.play_out()


@LINKS.case("LINK-11")
async def doubled_frames(stage: Stage) -> None:
    await stage.invite(3)
    await stage.seat()

    def twice_everywhere(message: Signed) -> None:
        for link in 2 * list(stage.links.values()):
            link.send(message.frame)

    stage.post = twice_everywhere
    await stage.play_out()


@LINKS.case("LINK-12")
async def out_of_order(stage: Stage) -> None:
    await stage.invite(4)
    await stage.seat()
    held: list[Signed] = []

    def last_first() -> None:
        while held:
            stage.links[stage.first].send(held.pop().frame)

    stage.post, stage.before_waiting = held.append, last_first
    await stage.play_out()


@LINKS.case("LINK-11")
async def through_another_seat(stage: Stage) -> None:
    await stage.invite(3)
    await stage.seat()
    stage.links.pop(stage.last).close()
    stage.post = lambda message: stage.links[stage.first].send(message.frame)
    await stage.play_out()


@LINKS.case("LINK-15")
async def relaying(stage: Stage) -> None:
    await stage.invite(3)
    stage.edit_head = lambda _, head: replace(
        head, linked=[int(s == stage.subject) for s in range(3)]
    )
    await stage.seat()
    # Our heads claim every message, so only relaying can bring one back. First let them land.
    await stage.play(lambda log: log.referee.kind == "deal")
    sent: list[Signed] = []

    def post(message: Signed) -> None:
        sent.append(message)
        stage.links[message.seat].send(message.frame)

    def relayed() -> bool:
        other = {stage.first: stage.links[stage.last], stage.last: stage.links[stage.first]}
        return all(message in stage.messages_on(other[message.seat]) for message in sent)

    stage.post = post
    await stage.play(lambda log: log.referee.kind == "ack")
    await stage.until("each puppet's messages, passed on to the other", relayed)
    await stage.play_out()


async def _supplied(stage: Stage, claim: Head, since: int) -> None:
    wanted = [message for message in stage.log.recent() if message.step >= since]
    stage.links[stage.first].close()
    stage.edit_head = lambda _, __: claim
    link = await stage.relink(stage.first)
    what = f"every message from step {since} on"
    await stage.until(what, lambda: all(each in stage.messages_on(link) for each in wanted))
    if (steps := [message.step for message in stage.messages_on(link)]) != sorted(steps):
        raise Failure("messages in order of step", steps)
    stage.edit_head = lambda _, head: head
    await stage.play_out()


@LINKS.case("LINK-13")
async def catch_up(stage: Stage) -> None:
    await to_the_cut(stage)
    await _supplied(stage, Head(2, stage.log.prev_at(2), [None, None], [0, 0], _PLAYING), 2)


@LINKS.case("LINK-14")
async def forked_head(stage: Stage) -> None:
    await to_the_cut(stage)
    await _supplied(stage, Head(stage.log.step, bytes(32), [None, None], [0, 0], _PLAYING), 0)


@LINKS.case("LINK-8")
async def redial(stage: Stage) -> None:
    await to_the_cut(stage)
    await _await_call(stage)
    await stage.play_out()


async def _await_call(stage: Stage) -> Link:
    stage.links[stage.first].close()
    stage.waiting_for = "the node to dial us again"
    link = stage.adopt(stage.first, await stage.puppets[stage.first].answer())
    await stage.until("a head on the new link", lambda: stage.heads_on(link))
    return link


@LINKS.case("LINK-9", "opener listener")
async def new_link_replaces_old(stage: Stage) -> None:
    await to_the_cut(stage)
    old = stage.links[stage.first]
    await stage.relink(stage.first)
    await stage.until("the node to close the old link", lambda: old in stage.closed)
    await stage.play_out()


@LINKS.case("LINK-9", "opener")
async def crossing_calls(stage: Stage) -> None:
    await to_the_cut(stage)
    await _await_call(stage)
    await _turned_away(stage, stage.puppets[stage.first].dial(stage.subject))
    await stage.play_out()


@LINKS.case("LINK-10", "joiner")
async def heartbeat(stage: Stage) -> None:
    await to_the_cut(stage)
    link, step = stage.links[stage.first], stage.log.step

    def current() -> list[Head]:
        return [head for head in stage.heads_on(link) if head.step == step]

    await stage.until("heads while the table is idle", lambda: len(current()) > 1)
    head, own = current()[-1], stage.log.spoken_in(step)[stage.subject]
    wanted = Head(step, stage.log.prev, [None, own.digest], [1, 0], _PLAYING)
    if head != wanted:
        raise Failure(repr(wanted), repr(head))
    await stage.cut_short()


async def _turned_away(stage: Stage, dialling: Awaitable[Link]) -> None:
    stage.waiting_for = "the node to close the connection"
    with suppress(*LINK_ERRORS):
        link = await dialling
        frame = await link.receive()
        raise Failure("a closed connection", f"the frame {frame[:100].hex()}")


class _Impostor(Signer):
    def __init__(self, key: bytes) -> None:
        super().__init__(os.urandom(32))
        self.key = key


async def _intruder(
    psk: bytes | None, signer: Callable[[bytes], Signer] | None, stage: Stage
) -> None:
    await to_the_cut(stage)
    puppet = stage.puppets[stage.first]
    false = signer(puppet.node.signer.key) if signer else None
    if stage.portless:
        stage.links[stage.first].close()
        await _turned_away(stage, puppet.answer(false))
        await stage.relink(stage.first)
    else:
        await _turned_away(stage, puppet.dial(stage.subject, psk, false))
    await stage.play_out()


LINKS.add("wrong-link-key", "LINK-5", partial(_intruder, bytes(32), None), "listener")
LINKS.add("stranger", "LINK-6", partial(_intruder, None, lambda _: Signer(bytes(32))), "joiner")
LINKS.add("impostor", "LINK-6", partial(_intruder, None, _Impostor), "joiner")


async def _costs_the_link(junk: Callable[[Stage], bytes], sealed: bool, stage: Stage) -> None:
    await to_the_cut(stage)
    link = stage.links[stage.first]
    if sealed:
        link.send(junk(stage))
    else:
        link.send_raw(junk(stage))
    await stage.until("the node to close the link", lambda: link in stage.closed)
    await stage.relink(stage.first)
    await stage.play_out()


def _bad_signature(stage: Stage) -> bytes:
    return replace(stage.seats[stage.first].sign(stage.log, "ack", []), signature=bytes(64)).frame


def _other_table(stage: Stage) -> bytes:
    seat, log = stage.seats[stage.first], stage.log
    return Message.sign(seat.signer, seat.header(log)._replace(table=bytes(32)), "ack", []).frame


_JUNK: list[tuple[str, str, Callable[[Stage], bytes], bool]] = [
    ("oversized-frame", "LINK-1", lambda _: b"\xff\xff" + bytes(65535), False),
    ("undecryptable-frame", "LINK-1", lambda _: b"\x00\x20" + bytes(32), False),
    ("unknown-frame", "LINK-1", lambda _: pack(["gossip"]), True),
    ("huge-array", "ENC-4", lambda _: bytes.fromhex("dd7fffffff"), True),
    ("bad-signature", "MSG-1", _bad_signature, True),
    ("other-table", "MSG-1", _other_table, True),
]
for _name, _requirement, _junk, _sealed in _JUNK:
    LINKS.add(_name, _requirement, partial(_costs_the_link, _junk, _sealed), "joiner")


def _misshapen_fold(stage: Stage) -> bytes:
    seat = stage.seats[stage.first]
    return forged(Fold, seat, seat.header(stage.log), 2, [])


def _signed_for_version_1(stage: Stage) -> bytes:
    seat = stage.seats[stage.first]
    return forged(Fold, seat, seat.header(stage.log)._replace(version=1), 0, [])


_JUNK_2: list[tuple[str, str, Callable[[Stage], bytes]]] = [
    ("goodbye", "LINK-17", lambda stage: stage.seats[stage.first].goodbye(stage.log).frame),
    ("again", "LINK-17", lambda stage: stage.seats[stage.first].again(stage.log, None).frame),
    ("misshapen-fold", "OUT-11", _misshapen_fold),
    ("fold-for-version-1", "OUT-11", _signed_for_version_1),
]
for _name, _requirement, _junk in _JUNK_2:
    LINKS.add(_name, _requirement, partial(_costs_the_link, _junk, True), "joiner", ONLY_2)


@LINKS.case("LINK-17", "joiner", BOTH)
async def rejoin_in_one_version(stage: Stage) -> None:
    stage.asked["protocol"] = None
    await to_the_cut(stage)
    await _await_call(stage)
    hello = stage.puppets[stage.first].greeting
    if (hello.lowest, hello.highest) != (2, 2):
        raise Failure("a `rejoin` that offers version 2 alone", repr(hello))
    await stage.cut_short()
