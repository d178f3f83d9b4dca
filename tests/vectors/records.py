"""Whole logs: matches from fixed secrets, every cheat, endings, and damaged records."""

from dataclasses import replace
from itertools import count

from spar_clients.conformance.cheats import CHEATS, stage
from spar_clients.conformance.offline import outcome
from spar_clients.conformance.rehearsal import SMALL, SMALL_DOWN, Rehearsal
from spar_protocol import PRESETS
from spar_protocol.crypto.group import Q, write_point
from spar_protocol.crypto.hashing import digest
from spar_protocol.encoding import pack, unpack
from spar_protocol.table.record import write_items
from spar_protocol.table.result import result_of
from spar_protocol.table.seat import Seat
from spar_protocol.wire.frames import Fork, Head
from spar_protocol.wire.signed import Goodbye, Header, Message


def records():
    for slug, requirement, record, *rest in (*_matches(), *_cheats(), *_endings(), *_damaged()):
        yield slug, requirement, "record", {"record": record}, *rest


def _standing(table, **differences):
    return outcome(result_of(table.log), table.terms) | differences


def _until(until, seats=2):
    table = Rehearsal(SMALL, seats, stake=1, hands=1)
    table.play(until)
    return table


def traced(table):
    """Play the table out, noting what an implementer would want to compare."""
    log, hands = table.log, []
    while log.referee.kind:
        table.advance()
        if log.referee.kind == "play" and len(hands) < (deck := log.match.deck).hand:
            dealt = {slot: card for seat in table.seats for slot, card in seat.dealt(deck).items()}
            hands.append(
                {
                    "x": [seat.x(deck).to_bytes(32) for seat in table.seats],
                    "Y": write_point(deck.Y),
                    "depth": deck.decks[-1].index(deck.cut[0]),
                    "owners": deck.owners,
                    "cards": [str(dealt[slot]) for slot in sorted(dealt)],
                }
            )
    return {
        "table": table.terms.table,
        "places": log.match.order,
        "prev": [log.prev_at(step) for step in range(log.step + 1)],
        "hands": hands,
        "private_keys": table.key_seeds,
        "secrets": [seat.secret for seat in table.seats],
    }


def _matches():
    tables = [
        ("face-up", "MSG-2", Rehearsal(PRESETS["spar"], 2, 1)),
        ("face-down", "RULE-13", Rehearsal(replace(PRESETS["sipa"], target=2), 3, 2)),
        ("for-a-stake", "RULE-23", Rehearsal(SMALL_DOWN, 4, 3, stake=5, hands=3)),
        (
            "seven-seats",
            "MSG-2",
            Rehearsal(replace(SMALL, ranks=(6, 7, 8, 9), cards=2, target=1), 7),
        ),
        ("agreed-dealer", "MSG-2", Rehearsal(SMALL, 3, 4, dealer=2, openings=(3, 0, 2))),
    ]
    for slug, requirement, table in tables:
        trace = traced(table)
        yield f"match/{slug}", requirement, table.record(), _standing(table), trace
    for seed in count():
        table = Rehearsal(SMALL, 2, seed, stake=5, hands=2)
        table.play()
        if table.log.match.tally.totals == (0, 0):
            expect = {"status": "finished", "hands": 2, "totals": [0, 0], "winner": None}
            yield "match/level-balances", "RULE-23", table.record(), expect
            return


class _Canceller(Seat):
    """Two of these, at a table of two, have keys that add to nothing."""

    def x(self, deck):
        return Q - 5 if self.index else 5


def _cheats():
    for cheat in CHEATS.values():
        table, sent = stage(cheat)
        verdict = {"fault": cheat.fault, "seat": 1, "step": sent[-1].step}
        record = table.record(*(message.frame for message in sent))
        yield (
            f"cheat/{cheat.name}",
            cheat.requirement,
            record,
            _standing(table, status="cheated", **verdict),
        )
    table = Rehearsal()
    table.seats = [_Canceller(table.terms, seat.signer, seat.secret) for seat in table.seats]
    table.play(lambda log: log.referee.kind == "shuffle")
    expect = {"status": "cheated", "fault": "bad-shuffle", "seat": 0, "step": 3}
    yield (
        "cheat/keys-that-cancel",
        "STEP-5",
        table.record(table.seats[0].speak(table.log).frame),
        expect,
    )


def _signed(table, seat, step, prev, payload):
    return Message.sign(
        table.seats[seat].signer, Header(1, table.terms.table, step, seat, prev), "ack", payload
    )


def _endings():
    table = _until(lambda log: log.step == 0)
    nothing = {"hands": 0, "totals": [0, 0], "winner": None}
    yield "ending/terms-alone", "FAULT-7", table.record(), {"status": "unfinished", **nothing}
    table = _until(lambda log: log.step == 3)
    goodbye = table.seats[1].goodbye(table.log).frame
    yield "ending/goodbye", "FAULT-6", table.record(goodbye), {"status": "left", **nothing}
    table.advance()
    yield (
        "ending/goodbye-overtaken",
        "FAULT-6",
        table.record(goodbye),
        {"status": "left", **nothing},
    )
    lie = _signed(table, 1, table.log.step, table.log.prev, [])
    verdict = {"status": "cheated", "fault": "wrong-kind", "seat": 1, "step": 4}
    yield "ending/lie-after-goodbye", "FAULT-7", table.record(goodbye, lie.frame), verdict
    fork = Fork(*(_signed(table, 0, 90, bytes(32), [n]) for n in (0, 1)))
    verdict = {"status": "cheated", "fault": "equivocation", "seat": 0, "step": 90}
    yield "ending/fork-alone", "FAULT-5", _until(lambda log: True).record(fork.frame), verdict

    table = _until(lambda log: log.match.tally.decided)
    won = _standing(table)
    yield "ending/last-ack-withheld", "FAULT-8", table.record(), won | {"status": "unfinished"}
    goodbye = table.seats[1 - won["winner"]].goodbye(table.log).frame
    yield (
        "ending/goodbye-after-losing",
        "FAULT-8",
        table.record(goodbye),
        won | {"status": "finished"},
    )
    table.play()
    late = _signed(table, 0, table.log.step, table.log.prev, [])
    verdict = {"status": "cheated", "fault": "out-of-turn", "seat": 0, "step": late.step}
    yield "ending/word-after-the-end", "FAULT-4", table.record(late.frame), won | verdict


def _damaged():
    table = _until(lambda log: log.step == 3)
    log, seat, sound = table.log, table.seats[0], table.record()
    frames = [message.frame for message in table.messages]
    lie = _signed(table, 0, log.step, log.prev, [])
    goodbye = seat.goodbye(log)

    def items(*frames):
        return b"".join(write_items(table.terms.version, [table.terms.encoded, *frames]))

    def resigned(body, signer=seat.signer):
        return table.record(pack(["message", body, signer.sign(digest("message", body))]))

    def field(index, value):
        return pack([value if i == index else item for i, item in enumerate(unpack(lie.body))])

    def fork(first, second):
        return table.record(Fork(first, second).frame)

    other = _signed(table, 0, log.step, log.prev, [1])
    elsewhere = [
        Message.sign(seat.signer, Header(1, bytes(32), 3, 0, log.prev), "ack", [n]) for n in (0, 1)
    ]
    long_table = Rehearsal(SMALL, stake=1, hands=2)
    long_table.play(lambda log: log.step == 18)
    old = _signed(long_table, 0, 1, long_table.log.prev_at(1), [])
    for requirement, flawed in {
        "REC-1": {
            "empty": b"",
            "other-version": sound.replace(b"record/1", b"record/9"),
            "no-terms": sound[:14],
            "cut-in-an-item": sound[:-1],
            "cut-in-a-length": sound + b"\0\0",
            "huge-item": sound + b"\xff\xff\xff\xff",
        },
        "REC-2": {
            "message-twice": table.record(frames[-1]),
            "goodbye-twice": table.record(goodbye.frame, goodbye.frame),
            "head": table.record(Head(3, log.prev, [None] * 2, [0] * 2, [0] * 2).frame),
            "empty-item": table.record(b""),
        },
        "REC-3": {"after-the-verdict": table.record(lie.frame, goodbye.frame)},
        "MSG-1": {
            "bad-signature": table.record(replace(lie, signature=other.signature).frame),
            "signed-by-another-seat": resigned(lie.body, table.seats[1].signer),
            "other-table": resigned(field(1, bytes(32))),
            "message-version-2": resigned(field(0, 2)),
            "no-such-seat": resigned(field(3, 2)),
            "kind-as-binary": resigned(field(5, b"ack")),
            "body-too-big": resigned(field(6, bytes(16_384))),
            "body-not-shortest": resigned(lie.body[:-1] + b"\xdc\0\0"),
            "goodbye-signed-as-message": table.record(
                pack(["goodbye", goodbye.body, seat.signer.sign(digest("message", goodbye.body))])
            ),
        },
        "FAULT-1": {"second-body-too-old": long_table.record(old.frame)},
        "FAULT-2": {
            "steps-swapped": items(frames[0], frames[2], frames[1]),
            "gap": items(*frames[1:]),
        },
        "FAULT-3": {"unknown-prev": resigned(field(4, bytes(32)))},
        "FAULT-5": {
            "fork-of-one-message": fork(lie, lie),
            "fork-of-two-steps": fork(lie, _signed(table, 0, 4, log.prev, [])),
            "fork-of-two-seats": fork(lie, _signed(table, 1, 3, log.prev, [])),
            "fork-of-two-logs": fork(lie, _signed(table, 0, 3, bytes(32), [])),
            "fork-half-signed": fork(lie, replace(other, signature=bytes(64))),
            "fork-other-half-signed": fork(replace(other, signature=bytes(64)), lie),
            "fork-at-another-table": fork(*elsewhere),
        },
        "FAULT-6": {
            "goodbye-on-a-log-cut-short": items(*frames[:4], goodbye.frame),
            "goodbye-on-another-log": table.record(
                Goodbye.sign(seat.signer, Header(1, table.terms.table, 3, 0, bytes(32))).frame
            ),
        },
    }.items():
        for slug, record in flawed.items():
            yield f"damaged/{slug}", requirement, record, {"status": "damaged"}
