"""Checking record files, alone and against each other. None of it needs a network or a key."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

from spar_protocol import Event, Malformed, Result
from spar_protocol.table import record
from spar_protocol.table.comparison import Comparison, Testimony, compare

File = str | os.PathLike[str]


@contextmanager
def _opened(path: File) -> Iterator[IO[bytes]]:
    try:
        with open(path, "rb") as file:
            yield file
    except Malformed as error:
        raise Malformed(code="record-is-not-sound", path=str(path), cause=error) from None


def read_record(path: File) -> Iterator[Event]:
    """Check a record while streaming its public events. The last is its `Result`."""
    with _opened(path) as file:
        for event in record.read_record(file, os.urandom):
            yield replace(event, record=str(path)) if isinstance(event, Result) else event


def verify_records(paths: Sequence[File]) -> Iterator[Result | Comparison]:
    """Each record's `Result`; then a `Comparison` for each table that has more than one."""
    if len(paths) == 1:  # with nothing to compare, no trace of each message need be kept
        yield from (event for event in read_record(paths[0]) if isinstance(event, Result))
        return
    tables: dict[str, list[Testimony]] = {}
    for path in paths:
        with _opened(path) as file:
            reader = record.RecordReader(file, os.urandom)
            testimony = Testimony(str(path), reader.log, reader)
        tables.setdefault(testimony.result.table, []).append(testimony)
        yield replace(testimony.result, record=str(path))
    yield from (compare(records) for records in tables.values() if len(records) > 1)
