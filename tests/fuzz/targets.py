"""Each target takes any bytes, and may raise only its declared error."""

import io
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from random import Random
from typing import NamedTuple

from spar_clients.conformance.leaving import drop, fold, keep
from spar_clients.conformance.rehearsal import SMALL, SMALL_DOWN, Rehearsal
from spar_clients.reading.house_rules import parse_rules, to_toml
from spar_protocol import PRESETS, BadInput, Malformed
from spar_protocol.crypto.hashing import digest
from spar_protocol.encoding import pack, unpack
from spar_protocol.match.terms import Departure, Parent
from spar_protocol.table import journal
from spar_protocol.table.evening.sitting import sitting_for
from spar_protocol.table.log import Log
from spar_protocol.table.record import read_items, read_record, write_items
from spar_protocol.table.seat import Seat
from spar_protocol.table.sitting import Sitting
from spar_protocol.table.successor import Lineage
from spar_protocol.versions import read_terms
from spar_protocol.versions.v1 import V1
from spar_protocol.versions.v2 import V2
from spar_protocol.versions.v2.terms import with_change, write_change
from spar_protocol.wire import evening, greeting, lobby
from spar_protocol.wire.address import Address
from spar_protocol.wire.frames import Addresses, Fork, Head, read_frame
from spar_protocol.wire.signed import Message
from spar_protocol.wire.voting import Conflict
from tests.fuzz import web
from tests.fuzz.mutation import mutate
from tests.vectors.stories import Story

HERE = (Address("127.0.0.1", 4000), Address("::1", 4000))


class Target(NamedTuple):
    run: Callable[[bytes], object]
    samples: Callable[[], list[bytes]]
    """Sound inputs to start from."""
    error: type[Exception] | tuple[()] = Malformed

    def __call__(self, data):
        with suppress(self.error):
            self.run(data)


def _entropy(size):
    return Random(size).randbytes(size)


@cache
def _table(rules=SMALL):
    table = Rehearsal(rules, 2, seed=1, stake=1, hands=1)
    table.play()
    return table


def _frames():
    table = _table()
    seat, log, first = table.seats[1], table.log, table.messages[0]
    head = Head(1, log.prev, [None, first.digest], [1, 0], [0, 2])
    items = (*table.messages[:9], seat.goodbye(log), seat.again(log, bytes(32)), head)
    return [item.frame for item in (*items, Fork(first, first), Addresses(HERE))]


@cache
def _table_2():
    """One seat is voted out, and another folds."""
    return Story(4, payout="points").until("play").goes(3, "voted").until("ack").folds(2).on()


def _terms_2():
    terms = _table_2().terms
    gone = Departure("Afia", _table().terms.members[0].key, bytes(32), -5, 1, 1)
    return [
        terms.encoded,
        replace(terms, parent=Parent(bytes(32), 9, bytes(32), 3, (gone,))).encoded,
    ]


def _frames_2():
    table = _table_2()
    seat, log = table.seats[1], table.log
    signed = fold(seat, log, [[3, 2]]), drop(seat, log, 0), keep(seat, log, 0)
    change, key = write_change(table.terms), seat.signer.key
    plan = change, [0, 1], [["Yaw", key, bytes(32)]]
    rest = (
        Conflict(*signed[1:]),
        evening.Onward.sign(seat.signer, seat.header(log), bytes(32), *plan),
        evening.Wish(1, evening.Motion(2, 0, change, (2,)), (0, 1)),
        evening.Called(1, key, evening.Knock("Yaw", bytes(32), HERE)),
        evening.Decline(1, key, bytes(32)),
        evening.Guessed((bytes(8),)),
    )
    return [item.frame for item in (*signed, *rest)]


def _lobby_frames():
    frames = (
        lobby.Sit("Ɛsi", bytes(32), HERE),
        lobby.Doorway("7-kente-drum-mango", 5),
        lobby.Playing(b"terms", [HERE, ()], bytes(32), 5),
        lobby.Roster(3, ("Ama", "Kofi"), ("Ama",)),
        lobby.Proposal(_table().terms.encoded, bytes(32), [HERE, ()]),
        lobby.Ready(bytes(32)),
        lobby.Begin(),
        lobby.Older(("Ama",)),
        lobby.Refusal("full"),
    )
    return [item.frame for item in frames]


def _one_encoding(read, write, samples):
    """For sound bytes, and for mutations of sound values: what is read writes back the same."""

    def check(data):
        value = read(data)
        assert not write or write(value) == data

    def run(data):
        with suppress(Malformed):
            if data:
                changed = pack(mutate(unpack(samples()[data[0] % len(samples())]), data[1:]))
                check(changed)
        check(data)

    samples = cache(samples)
    return Target(run, samples)


@cache
def _moments():
    """Each message of two tables, with the log as it was just before."""
    moments = []
    for table in map(_table, (SMALL, SMALL_DOWN)):
        log = Log(table.terms, _entropy)
        for message in table.messages:
            moments.append((table, message, deepcopy(log, {id(log.terms): log.terms})))
            log.add(message, checked=True)
    return moments


def _signed(data):
    """A properly signed message, changed within. The Sitting must judge it and raise nothing."""
    table, message, log = _moments()[int.from_bytes(data[:1]) % len(_moments())]
    *head, payload = fields = unpack(message.body)
    payload = mutate(payload, data[2:])
    body = pack(mutate(fields, data[2:]) if data[1:2] >= b"\xe0" else [*head, payload])
    signature = table.seats[message.seat].signer.sign(digest(Message.tag, body))
    sitting = Sitting(table.seats[1 - message.seat], Lineage(), _entropy)
    vars(sitting.log).update(vars(deepcopy(log, {id(log.terms): log.terms})))
    sitting.link_up(message.seat)
    sitting.receive(message.seat, pack([Message.tag, body, signature]))
    if sitting.log.fault:
        assert sitting.log.fault.message.seat == message.seat
    elif body != message.body and (taken := sitting.log.spoken_in(message.step).get(message.seat)):
        # Only a commitment, or the choice of a slot to lay face down, is free to differ.
        assert taken.kind in ("agree", "commit") or (taken.kind, taken.payload[1]) == ("play", None)


@cache
def _story_so_far():
    story = Story(4).until("ack").all_but(3)
    log = story.log
    votes = [vote(seat, log, 3) for seat in story.seats[1:] for vote in (drop, keep)]
    said = [*votes, *(fold(seat, log) for seat in story.seats[1:]), story.seats[3].speak(log)]
    return story, said


def _signed_2(data):
    """Properly signed folds and ballots, in any order and changed within. Seat 0 is honest."""
    story, said = _story_so_far()
    sitting = sitting_for(story.seats[0], Lineage(), _entropy)
    vars(sitting.log).update(vars(deepcopy(story.log, {id(story.terms): story.terms})))
    sitting.link_up(1)
    for at in range(0, min(len(data), 40), 5):
        item, script = said[data[at] % len(said)], data[at + 1 : at + 5]
        body = pack(mutate(unpack(item.body), script)) if data[at] >= 0xC0 else item.body
        signature = story.seats[item.seat].signer.sign(digest(item.tag, body))
        sitting.receive(1, pack([item.tag, body, signature]))
    assert 0 not in sitting.log.forfeited
    assert sum(sitting.log.tally.totals) == 0


def _journal_entries_2():
    table = _table_2()
    start = journal.Start(table.terms, 0, table.seats[0].secret, bytes(32), b"{}")
    items = map(read_frame, table.frames)
    entries = [(journal.Logged if type(i) is Message else journal.Evidence)(i) for i in items]
    return [entry.write() for entry in (start, *entries)]


def _journal_entries():
    table = _table()
    start = journal.Start(table.terms, 0, table.seats[0].secret, bytes(32), b"{}")
    goodbye = journal.Evidence(table.seats[1].goodbye(table.log))
    entries = (start, journal.Moved(1, HERE), *map(journal.Logged, table.messages), goodbye)
    return [entry.write() for entry in entries]


def _chained(version, entries):
    return journal.magic(version) + b"".join(map(journal.Chain().frame, entries))


def _read_journal(data):
    entries = journal.Chain().read(io.BytesIO(data))
    start = journal.Start.read(next(entries, b""))
    signer = (_table_2() if start.terms.version is V2 else _table()).seats[0].signer
    if start.terms.members[start.seat].key == signer.key:
        sitting = sitting_for(Seat(start.terms, signer, start.secret), Lineage(), _entropy)
        sitting.restore(map(journal.read_entry, entries))


def _read_record(data):
    list(read_record(io.BytesIO(data), _entropy))


def _file(read, parts, join):
    """Raw bytes; or a file with sound framing, of which some parts are changed or moved."""

    def run(data):
        if data.startswith(b"spar-") or not data:
            return read(data)
        items = parts()[: 1 + data[0]]
        place, script = int.from_bytes(data[1:2]) % len(items), data[3:]
        match int.from_bytes(data[2:3]) % 3:
            case 0:
                items[place] = pack(mutate(unpack(items[place]), script))
            case 1:
                items[place] = items[int.from_bytes(script[:1]) % len(items)]
            case _:
                items[place] = _mutate_inside(items[place], script)
        return read(join(items))

    parts = cache(parts)
    return Target(run, lambda: [join(parts()), join(parts()[:3]), b"\xff\0\1\0"])


def _mutate_inside(item, script):
    """Bodies and terms are encoded values within a value."""
    outer = unpack(item)
    if isinstance(outer[1], bytes):
        outer[1] = pack(mutate(unpack(outer[1]), script))
    return pack(outer)


def _identity():
    return [greeting.write_identity(_table().seats[0].signer, bytes(32), True)]


def _rules_file(data):
    rules = parse_rules(data)
    assert parse_rules(to_toml(rules).encode()) == rules


TARGETS = {
    "value": _one_encoding(unpack, pack, _frames),
    "frame": _one_encoding(read_frame, lambda frame: frame.frame, _frames),
    "lobby": _one_encoding(lobby.read_lobby_frame, lambda frame: frame.frame, _lobby_frames),
    "terms": _one_encoding(
        read_terms, lambda terms: terms.encoded, lambda: [_table().terms.encoded]
    ),
    "hello": _one_encoding(
        greeting.Hello.read, greeting.Hello.write, lambda: [V1.hello("join", 7).write()]
    ),
    "answer": _one_encoding(
        greeting.Answer.read,
        None,
        lambda: [greeting.Answer("ok", 1, greeting.Listing(7, "spar", 0, 4, 3)).write()],
    ),
    "identity": _one_encoding(
        lambda data: greeting.read_identity(data, bytes(32), True), None, _identity
    ),
    "signed": Target(_signed, lambda: [bytes([n, 0]) for n in range(len(_moments()))], ()),
    "journal": _file(_read_journal, _journal_entries, partial(_chained, 1)),
    "journal-2": _file(_read_journal, _journal_entries_2, partial(_chained, 2)),
    "frame-2": _one_encoding(read_frame, lambda frame: frame.frame, _frames_2),
    "knock": _one_encoding(
        evening.Knock.read, lambda it: it.frame, lambda: [evening.Knock("Yaw", None, HERE).frame]
    ),
    "elsewhere": _one_encoding(
        evening.Elsewhere.read,
        lambda it: it.frame,
        lambda: [evening.Elsewhere(b"terms", [HERE], "playing").frame],
    ),
    "change": _one_encoding(
        lambda data: with_change(_table_2().terms, data),
        write_change,
        lambda: [write_change(_table_2().terms)],
    ),
    "terms-2": _one_encoding(read_terms, lambda terms: terms.encoded, _terms_2),
    "signed-2": Target(_signed_2, lambda: [bytes([n] * 5 + [2] * 5) for n in range(10)], ()),
    "record-2": _file(
        _read_record,
        lambda: [_table_2().terms.encoded, *_table_2().frames],
        lambda items: b"".join(write_items(V2, items)),
    ),
    "record": _file(
        _read_record,
        lambda: list(read_items(io.BytesIO(_table().record()))[1]),
        lambda items: b"".join(write_items(V1, items)),
    ),
    "http": Target(web.http, lambda: web.REQUESTS),
    "websocket": Target(web.websocket, web.messages),
    "rules": Target(
        _rules_file,
        lambda: [b'base = "sipa"\r\nTARGET = 5', *(to_toml(r).encode() for r in PRESETS.values())],
        BadInput,
    ),
}
