"""Live cases about the table itself: honest matches, endings and cheats."""

from dataclasses import replace
from functools import partial

from spar_clients.conformance.cheats import CHEATS, Cheat
from spar_clients.conformance.cheats_2 import CHEATS_2
from spar_clients.conformance.implementation import Failure
from spar_clients.conformance.rehearsal import SMALL_DOWN
from spar_clients.conformance.scenario import ONLY_1, ONLY_2, Scenarios
from spar_clients.conformance.stage import STAKE, Stage
from spar_protocol import PRESETS
from spar_protocol.wire.frames import Fork, Head
from spar_protocol.wire.signed import Goodbye, Message
from spar_protocol.wire.voting import Conflict

TABLE, CHEATING = Scenarios("table"), Scenarios("cheat", ONLY_1)
ENOUGH_HANDS = 100
"""Some cheats need the right cards. The chance of never getting them is under 10^-9."""
_JOINS_THE_LOG = ("equivocation", "out-of-turn", "after-goodbye")
"""With these faults a node may rightly have gone on before it sees the proof."""


@TABLE.case("LOBBY-4 STEP-15")
async def face_up(stage: Stage) -> None:
    await stage.invite(2, replace(PRESETS["spar"], target=5), hands=0)
    await stage.seat()
    await stage.play_out()


@TABLE.case("RULE-13")
async def face_down(stage: Stage) -> None:
    await stage.invite(3, replace(PRESETS["sipa"], target=2), hands=0)
    await stage.seat()
    await stage.play_out()


@TABLE.case("RULE-23")
async def for_a_stake(stage: Stage) -> None:
    await stage.invite(4, SMALL_DOWN, hands=3)
    await stage.seat()
    await stage.play_out()


@TABLE.case("FAULT-6 LINK-16", needs=ONLY_1)
async def goodbye(stage: Stage) -> None:
    await stage.invite(3)
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "deal")
    stage.say_goodbye(stage.last)
    passed_on = stage.heard[stage.links[stage.first]]
    await stage.until("the goodbye, passed on", lambda: Goodbye in map(type, passed_on))
    await stage.finish()


@TABLE.case("FAULT-8", needs=ONLY_1)
async def goodbye_after_losing(stage: Stage) -> None:
    await stage.invite()
    await stage.seat()
    await stage.play(lambda log: log.match.tally.decided)
    await stage.cut_short()


@TABLE.case("FAULT-9", "joiner")
async def stall(stage: Stage) -> None:
    await stage.invite(timeout=2)
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "commit")
    await stage.finish(status="stalled")


@TABLE.case("FAULT-3", "joiner")
async def unknown_prev(stage: Stage) -> None:
    await stage.invite()
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "commit")
    seat, log = stage.seats[stage.first], stage.log
    stray = Message.sign(seat.signer, seat.header(log)._replace(prev=bytes(32)), "ack", [])
    stage.post(stray)
    await stage.play_out()


@TABLE.case("FAULT-5", "joiner")
async def fork_from_a_witness(stage: Stage) -> None:
    await stage.invite(3)
    await stage.seat()
    await stage.play(lambda log: log.referee.kind == "commit")
    liar = stage.seats[stage.last]
    header = liar.header(stage.log)._replace(step=40, prev=bytes(32))
    two = (Message.sign(liar.signer, header, "ack", [n]) for n in (0, 1))
    stage.links[stage.first].send(Fork(*two).frame)
    await stage.finish(status="cheated", fault="equivocation", seat=stage.last, step=40)


async def _cheat(cheat: Cheat, stage: Stage) -> None:
    """The lie goes to the node alone, which must refuse it and pass the proof to the witness."""
    await stage.invite(3, cheat.rules, ENOUGH_HANDS)
    await stage.seat(cheat.seat)
    liar, to_witness = stage.seats[stage.last], stage.links[stage.first]
    await stage.play(partial(cheat.attempt, liar))
    sent = cheat.attempt(liar, stage.log)
    assert sent
    lie, tally = sent[-1], stage.log.match.tally
    standing: dict[str, object] = {"hands": tally.hands}
    if stage.log.match.anted:  # RULE-37, at three seats
        totals = [was + STAKE * (-4 if s == lie.seat else 2) for s, was in enumerate(tally.totals)]
        standing = {"hands": tally.hands + 1, "totals": totals, "void": True, "unsettled": 0}
    stage.resend(stage.last)
    for message in sent:
        stage.post(message)

    def refused() -> bool:
        for frame in stage.heard[to_witness]:
            if isinstance(frame, Fork | Conflict) or frame == lie:
                return True
            beyond = isinstance(frame, Head | Message) and frame.step > lie.step
            held = isinstance(frame, Head) and lie.digest in frame.held
            if (beyond or held) and cheat.fault not in _JOINS_THE_LOG:
                raise Failure(f"{cheat.fault} at step {lie.step}", "the node took it and went on")
        return False

    await stage.until(f"the proof of {cheat.fault}, passed on to the third seat", refused)
    await stage.finish(
        status="cheated", fault=cheat.fault, seat=lie.seat, step=lie.step, **standing
    )
    spoken = [message for link in stage.links.values() for message in stage.messages_on(link)]
    if cheat.fault == "bad-shuffle" and any(message.step > lie.step for message in spoken):
        raise Failure("no message after a bad shuffle", "the node sent one")


for _each in CHEATS.values():
    if _each.live:
        CHEATING.add(_each.name, f"{_each.requirement} LINK-16", partial(_cheat, _each), "joiner")
for _name in ("duplicated-card", "revoke-up-unproved"):
    CHEATING.add(_name, "STEP-15", partial(_cheat, CHEATS[_name]), "opener")
_SAMPLE = ("two-cards", "duplicated-card", "false-share", "revoke-up-unproved", "false-score")
for _each in (CHEATS | CHEATS_2).values():
    # A portless node meets none of version 1's cheats, live or as vectors, so it gets them all.
    _role = "joiner" if _each.live and _each.name in (*_SAMPLE, *CHEATS_2) else "portless"
    _cited = f"{_each.requirement} OUT-23"
    CHEATING.add(_each.name, _cited, partial(_cheat, _each), _role, ONLY_2)
