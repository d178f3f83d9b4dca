"""`spar ledger`: choose the records, and print who owes whom over them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from spar_clients.cli.advice import report
from spar_clients.cli.exits import Exit
from spar_clients.reading.moments import read_moment
from spar_clients.terminal.output import emit, say
from spar_clients.text import ledger as words
from spar_clients.text.errors import bad_input
from spar_node import Home, Ledger, StorageError, read_history, read_ledger
from spar_protocol import SparError

MAX_RECORDS = 500
"""Each is held in memory until all are read, at over a megabyte."""
_AN_EVENING = timedelta(hours=12)
_Skip = Callable[[SparError], None]


def ledger(given: Sequence[Path], since: str | None, json: bool) -> Exit:
    home, now = Home(), datetime.now(UTC)
    skipped: list[SparError] = []

    def skip(error: SparError) -> None:
        skipped.append(error)
        report(error, json)

    paths = [path for each in given for path in _records_in(each, skip)]
    heading: list[str] = []
    unrecorded: list[str] = []
    if since is not None or not given:
        start = now - _AN_EVENING if since is None else read_moment(since, now)
        own, unrecorded = _own_records(home, start, skip)
        heading = [] if given else [words.own_tables(start, bool(own or unrecorded))]
        paths += own
    if len(paths) > MAX_RECORDS:
        raise bad_input("too-many-records", most=MAX_RECORDS)
    found = read_ledger(paths, skip)
    new_keys = _new_keys(found, home)
    if json:
        besides = {"new_keys": new_keys, "skipped": len(skipped), "unrecorded": unrecorded}
        emit(found.to_json() | besides)
    else:
        summary = words.summary(found, len(skipped), new_keys)
        say("\n".join([*heading, *summary, *map(words.unrecorded, unrecorded)]))
    return Exit.CHECK_FAILED if skipped else Exit.DONE


def _records_in(given: Path, skip: _Skip) -> list[Path]:
    """A slip in typing stops the command, since a sum without that table would mislead."""
    if not given.exists():
        raise bad_input("no-record-file", path=str(given))
    if not given.is_dir():
        return [given]
    if not (found := [*_spar_files(given, skip), *_spar_files(given / "records", skip)]):
        raise bad_input("no-records-in-folder", path=str(given))
    return found


def _spar_files(folder: Path, skip: _Skip) -> Iterator[Path]:
    """Nobody named them, so a pipe is not waited on, and hidden files are left alone."""
    for path in sorted(folder.glob("[!.]*.spar")):
        if os.path.isfile(path) or not os.path.exists(path):  # then reading it says why not
            yield path
        else:
            skip(StorageError(code="not-a-file", path=str(path)))


def _own_records(home: Home, start: datetime | None, skip: _Skip) -> tuple[list[Path], list[str]]:
    """Oldest first; and the tables that have been played at since their record was written."""
    times = {path: _changed(path) for path in _spar_files(home.path / "records", skip)}
    recorded = dict(times)
    # Copying a folder may change its files' times, so the history's word is the better.
    for each in read_history(home, skip):
        if each.get("record"):
            times[Path(each["record"])] = datetime.fromisoformat(each["when"]).timestamp()
    earliest = start.timestamp() if start else float("-inf")
    unrecorded = [
        table
        for table in home.unfinished(skip)
        if (played := _changed(home.path / "tables" / f"{table}.journal")) >= earliest
        and played > recorded.get(home.path / "records" / f"{table[:16]}.spar", 0)
    ]
    recent = [path for path in times if times[path] >= earliest]
    return sorted(recent, key=times.__getitem__), unrecorded


def _changed(path: Path) -> float:
    try:
        return path.lstat().st_mtime
    except OSError:  # perhaps a table that is being played has just ended
        return 0


def _new_keys(found: Ledger, home: Home) -> list[str]:
    """Those whose name we know under another key."""
    with suppress(SparError):
        return [
            player
            for player, key in found.keys.items()
            if home.knows(found.names[player][0], key) is False
        ]
    return []
