"""Several records of one table, set side by side (specs/records.md, Comparing records).

Each can be sound by itself. A seat can cut a record short and sign a goodbye for that point, or
leave and add its last card afterwards; but it cannot add the others' signatures.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from spar_protocol.events import Event, Result
from spar_protocol.table.log import Accepted, Log
from spar_protocol.table.result import result_of
from spar_protocol.table.voting.conflicts import fault_between
from spar_protocol.table.voting.log import VotingLog
from spar_protocol.wire.signed import Message
from spar_protocol.wire.voting import Ballot, Fold


@dataclass(frozen=True, kw_only=True)
class Comparison(Event):
    """What several records of one table show together."""

    event = "comparison"
    table: str
    records: tuple[str, ...]
    conflict: bool
    """Whether they tell of results that cannot all be true."""
    contradicted: tuple[str, ...]
    """Those who signed two things that cannot both be true."""
    supported: str | None
    """The record that holds every signature of the other players, if one does."""
    witnesses: tuple[str, ...]
    """Those other players."""


class _Word(NamedTuple):
    """A message, less its payload."""

    step: int
    seat: int
    prev: bytes
    id: bytes


class Testimony:
    """As much of one checked record as a comparison needs."""

    def __init__(self, name: str, log: Log, messages: Iterable[Accepted]) -> None:
        """`messages` are read to their end, which brings `log` to its own."""
        self.name, self.log = name, log
        self.words = {
            _Word(m.step, m.seat, m.prev, m.digest) for m, _ in messages if isinstance(m, Message)
        }
        self.result: Result = result_of(log)


def compare(records: Sequence[Testimony]) -> Comparison:
    terms, contradicted = records[0].log.terms, _contradicted(records)
    disputed, backdated = disputed_votes(records)
    suspects = contradicted | disputed
    sound = [each for each in records if each not in backdated]
    by_others = [{w for w in each.words if w.seat not in suspects} for each in sound]
    all_theirs = set().union(*by_others)
    whole = [each for each, theirs in zip(sound, by_others, strict=True) if theirs == all_theirs]
    # What only a seat that contradicts itself has signed adds nothing to a record's support.
    supported = min(
        whole,
        key=lambda each: (each.result.hands, not each.log.fault, not each.log.ended),
        default=None,
    )
    undecidable = not suspects and _differ_by_an_unwitnessed_card(records)
    if disputed:
        # With nothing signed on either side since, a complete vote beats the late message.
        supported = max(whole, key=lambda each: len(each.result.voters), default=None)
    return Comparison(
        table=terms.table.hex(),
        records=tuple(record.name for record in records),
        conflict=bool(suspects) or undecidable,
        contradicted=terms.names(sorted(contradicted)),
        supported=supported.name if supported and all_theirs and not undecidable else None,
        witnesses=terms.names(sorted({word.seat for word in all_theirs})),
    )


def _contradicted(records: Sequence[Testimony]) -> set[int]:
    """Seats that signed two messages for one step, or spoke on after their goodbye."""
    words = set().union(*(record.words for record in records))
    first: dict[object, _Word] = {}
    seats = {word.seat for word in words if first.setdefault(word[:3], word) != word}
    for record in records:
        for seat, goodbye in record.log.goodbyes.items():
            # Where all speak, a seat may give its message and then leave in the same step.
            alone = record.log.speakers_in(goodbye.step) == (seat,)
            spoke_last = max((word.step for word in words if word.seat == seat), default=-1)
            if spoke_last > goodbye.step or (spoke_last == goodbye.step and alone):
                seats.add(seat)
        for seat, fold in record.log.folds.items() if isinstance(record.log, VotingLog) else ():
            if any(word.seat == seat and word.step >= fold.first_step for word in words):
                seats.add(seat)
    signed = [i for each in records for i in each.log.history() if isinstance(i, Fold | Ballot)]
    return seats | {pair[0].seat for pair in combinations(signed, 2) if fault_between(*pair)}


def disputed_votes(records: Sequence[Testimony]) -> tuple[set[int], list[Testimony]]:
    """Seats that one record votes out at a step where another has their message.

    And the records whose vote is backdated: in another, every voter went on from that message.
    """
    disputed, backdated = set(), []
    for record in records:
        for seat, step, voters in record.log.votes() if isinstance(record.log, VotingLog) else ():
            for other in records:
                if any(word[:3] == (step, seat, record.log.prev_at(step)) for word in other.words):
                    disputed.add(seat)
                    went_on = {word.seat for word in other.words if word.step > step}
                    if voters <= went_on | other.log.forfeited:
                        backdated.append(record)
    return disputed, backdated


def _differ_by_an_unwitnessed_card(records: Sequence[Testimony]) -> bool:
    """Whether one has a hand more, and no other seat has signed anything after its last card.

    That card may have come too late, or been cut from the other record. Nothing shows which.
    """
    fullest = max(records, key=lambda record: record.result.hands)
    last_card = fullest.log.counted_at
    if fullest.log.terms.version.goes_on:
        return False  # there a hand counts only once all have signed it
    since = {word.seat for each in records for word in each.words if word.step >= last_card}
    return len(since) == 1 and any(each.result.hands < fullest.result.hands for each in records)
