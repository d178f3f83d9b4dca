"""Records: a table's public messages in a file that anyone can check (specs/records.md)."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import IO

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.encoding import MAX_BYTES
from spar_protocol.errors import Malformed
from spar_protocol.events import Event
from spar_protocol.match.version import Version
from spar_protocol.table.journal import Entry, Logged
from spar_protocol.table.log import Accepted, Log
from spar_protocol.table.result import result_of
from spar_protocol.table.voting.log import log_for
from spar_protocol.versions import VERSIONS, read_terms
from spar_protocol.wire.frames import Item, read_frame
from spar_protocol.wire.signed import Signed
from spar_protocol.wire.voting import Ballot, DropBallot

MAX_RECORD = 2**30
_PREFIX = b"spar-record/"


def magic(version: Version) -> bytes:
    return b"%s%d\n" % (_PREFIX, version.number)


def write_items(version: Version, items: Iterable[bytes]) -> Iterator[bytes]:
    yield magic(version)
    for item in items:
        yield len(item).to_bytes(4) + item


def write_record(log: Log, journal: Iterable[Entry]) -> Iterator[bytes]:
    """The log, with the steps that it no longer holds taken from the journal.

    Seats are put in order within each step, so all who finish a table write the same bytes.
    """

    def items() -> Iterator[bytes]:
        yield log.terms.encoded
        logged = (entry.message for entry in journal if isinstance(entry, Logged))
        older = (message for message in logged if message.step < log.window.start)
        for _, step in groupby(older, lambda message: message.step):
            yield from (message.frame for message in sorted(step, key=lambda m: m.seat))
        yield from (item.frame for item in log.for_the_record())
        if log.fault:
            yield log.fault.evidence.frame

    return write_items(log.terms.version, items())


def read_items(file: IO[bytes]) -> tuple[Version, Iterator[bytes]]:
    """The record's version; and its encoded terms and then each frame, unchecked."""
    start = file.readline(len(_PREFIX) + 8)
    for version in VERSIONS.values():
        if start == magic(version):
            return version, _items(file, len(start))
    raise Malformed(code="unknown-record-version" if start.startswith(_PREFIX) else "not-a-record")


def _items(file: IO[bytes], total: int) -> Iterator[bytes]:
    while header := file.read(4):
        size = int.from_bytes(header)
        total += 4 + size
        if size > MAX_BYTES or total > MAX_RECORD:
            raise Malformed(code="record-over-the-size-limit")
        item = file.read(size)
        if len(header) < 4 or len(item) < size:
            raise Malformed(code="record-cut-short")
        yield item


class RecordReader:
    """Checks a record as a stream. Iterating gives each message as it joins `log`."""

    def __init__(self, file: IO[bytes], entropy: Entropy) -> None:
        version, self._items = read_items(file)
        self.log = log_for(read_terms(next(self._items, b"")), entropy)
        if self.log.terms.version is not version:
            raise Malformed(code="terms-of-another-version")

    def __iter__(self) -> Iterator[Accepted]:
        for number, item in enumerate(self._items, 1):
            try:
                yield from take_item(self.log, item)
            except Malformed as error:
                step = self.log.step
                raise Malformed(code="bad-item", item=number, step=step, cause=error) from None


def read_record(file: IO[bytes], entropy: Entropy) -> Iterator[Event]:
    """Check everything while streaming the table's public events. The last is its `Result`."""
    reader = RecordReader(file, entropy)
    for _, events in reader:
        yield from events
    yield result_of(reader.log)


def take_item(log: Log, data: bytes) -> list[Accepted]:
    """Every item must add to the log as it stands, or be the proof that ends the record."""
    if log.fault:
        raise Malformed(code="item-after-the-proof-of-cheating")
    item = read_frame(data, log.terms.version.frames)
    if isinstance(item, Item) and _is_in_place(log, item):
        accepted = log.take(item)
        if accepted or log.fault:
            return accepted
    raise Malformed(code="item-does-not-follow-from-the-log")


def _is_in_place(log: Log, item: Item) -> bool:
    """A reader need neither hold anything back nor undo anything."""
    if isinstance(item, Ballot):
        is_drop = isinstance(item, DropBallot)
        return is_drop and item.step == log.step and item.target in log.awaited
    return not isinstance(item, Signed) or item.step <= log.step
