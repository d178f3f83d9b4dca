"""Records: a table's public messages in a file that anyone can check (specs/records.md)."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import IO

from spar_protocol.crypto.hashing import Entropy
from spar_protocol.encoding import MAX_BYTES
from spar_protocol.errors import Malformed
from spar_protocol.events import Event
from spar_protocol.table.log import Log
from spar_protocol.wire.frames import Fork, read_frame
from spar_protocol.wire.journal import Entry, Evidence, Logged
from spar_protocol.wire.signed import Goodbye, Message
from spar_protocol.wire.terms import Terms

MAGIC = b"spar-record/1\n"
MAX_RECORD = 2**30


def write_items(items: Iterable[bytes]) -> Iterator[bytes]:
    yield MAGIC
    for item in items:
        yield len(item).to_bytes(4) + item


def write_record(terms: Terms, journal: Iterable[Entry]) -> Iterator[bytes]:
    """Seats are put in order within each step, so all who finish a table write the same bytes."""
    evidence: list[bytes] = []

    def messages() -> Iterator[Message]:
        for entry in journal:
            if isinstance(entry, Logged):
                yield entry.message
            elif isinstance(entry, Evidence):
                evidence.append(entry.item.frame)

    def items() -> Iterator[bytes]:
        yield terms.encoded
        for _, step in groupby(messages(), lambda message: message.step):
            yield from (message.frame for message in sorted(step, key=lambda m: m.seat))
        yield from evidence

    return write_items(items())


def read_items(file: IO[bytes]) -> Iterator[bytes]:
    """The encoded terms, then each frame, unchecked."""
    magic = file.read(len(MAGIC))
    if magic != MAGIC:
        other = magic.startswith(b"spar-record/")
        raise Malformed("its format version is unknown" if other else "it is not a Spar record")
    total = len(MAGIC)
    while header := file.read(4):
        size = int.from_bytes(header)
        total += 4 + size
        if size > MAX_BYTES or total > MAX_RECORD:
            raise Malformed("an item, or the whole record, is over the size limit")
        item = file.read(size)
        if len(header) < 4 or len(item) < size:
            raise Malformed("it ends in the middle of an item")
        yield item


def read_record(file: IO[bytes], entropy: Entropy) -> Iterator[Event]:
    """Check everything while streaming the table's public events. The last is its `Result`."""
    items = read_items(file)
    log = Log(Terms.read(next(items, b"")), entropy)
    for number, item in enumerate(items, 1):
        try:
            yield from take_item(log, item)
        except Malformed as error:
            raise Malformed(f"item {number} (at step {log.step}): {error}") from None
    yield log.result()


def take_item(log: Log, item: bytes) -> list[Event]:
    """Every item must add to the log, or be a goodbye, or be the proof that ends the record."""
    if log.fault:
        raise Malformed("something follows the proof of cheating")
    match frame := read_frame(item):
        case Message() if frame.step <= log.step:
            accepted = log.add(frame)
            if accepted or log.fault:
                return accepted[0].events if accepted else []
        case Fork():
            log.add_fork(frame)
            return []
        case Goodbye() if log.add_goodbye(frame):
            return []
    raise Malformed("it does not follow from the log before it")
