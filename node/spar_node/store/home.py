"""The data folder: who we are, whom we have met, and our tables (specs/records.md)."""

import getpass
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from spar_node.errors import StorageError
from spar_node.store.files import read_json, storing, write_json, write_whole
from spar_node.store.journal import ENDED, UNFINISHED, Options, read_start
from spar_protocol import BadInput, Result
from spar_protocol.crypto.signing import Signer
from spar_protocol.match.terms import Member, Terms
from spar_protocol.names import check_name, likeness

MAX_KNOWN = 1000


@dataclass(frozen=True)
class Saved:
    """A seat that can be resumed."""

    table: str
    note: dict[str, Any]
    """What the client asked the node to keep with it."""


class Home:
    """A player's data folder: by default `$SPAR_HOME`, or else the system's place for user data.

    Files are made when they are needed.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        path = path or os.environ.get("SPAR_HOME")
        if not path:
            from platformdirs import user_data_path

            path = user_data_path("spar", appauthor=False)
        self.path = Path(path).expanduser().absolute()

    @property
    def key(self) -> bytes:
        """The player's public Ed25519 key."""
        return self._signer.key

    @cached_property
    def _signer(self) -> Signer:
        path = self.path / "key.json"
        while (stored := read_json(path, seed=str, key=str)) is None:
            seed = os.urandom(32)
            write_json(path, {"seed": seed.hex(), "key": Signer(seed).key.hex()}, replace=False)
        with suppress(ValueError):
            signer = Signer(bytes.fromhex(stored["seed"]))
            if signer.key.hex() == stored["key"]:
                return signer
        raise StorageError(code="key-file-is-damaged", path=str(path))

    def knows(self, name: str, key: str) -> bool | None:
        """Whether `key`, in hex, is the one that we know for this name; None if we know none."""
        known = {_known(self).get(likeness(name))} - {None}
        has_key = (self.path / "key.json").exists()
        if has_key and likeness(name) == likeness(name_of(self, None)[0]):
            known.add(self.key.hex())
        return key in known if known else None

    def saved(self, table: str | None = None) -> Saved:
        """The seat at the table whose id starts so; by default the latest unfinished one."""
        start = read_start(journal_path(self, table))
        return Saved(start.terms.table.hex(), Options.of(start).note)

    def unfinished(self) -> list[str]:
        """The ids of the tables that can be resumed, oldest first."""
        with storing(self.path):
            paths = sorted(self.path.glob("tables/*.journal"), key=lambda p: p.stat().st_mtime)
        return [path.stem for path in paths]

    def history(self) -> list[dict[str, Any]]:
        """Past tables, oldest first: each one's `result` line, with `when`, `game` and `you`."""
        found = (read_json(path, table=dict) for path in self.path.glob("records/*.json"))
        return sorted((each["table"] for each in found if each), key=lambda table: table["when"])


# The rest is for the node alone, so it stays off the public class.


def signer_of(home: Home) -> Signer:
    return home._signer


def name_of(home: Home, chosen: str | None) -> tuple[str, bool]:
    """The player's name, and whether they chose it, now or before. A chosen name is kept."""
    path = home.path / "name.json"
    stored = read_json(path, name=str)
    if chosen is not None:
        name = check_name(chosen.strip(" "))
        if not stored or stored["name"] != name:
            write_json(path, {"name": name})
        return name, True
    if stored:
        return check_name(stored["name"]), True
    with suppress(BadInput, OSError, KeyError, ImportError):
        return check_name(getpass.getuser()[:20].capitalize()), False
    return "Player", False


def _known(home: Home) -> dict[str, str]:
    return dict((read_json(home.path / "known.json", keys=dict) or {"keys": {}})["keys"])


def changed_keys(home: Home, members: Iterable[Member]) -> tuple[str, ...]:
    known = _known(home)
    return tuple(m.name for m in members if known.get(likeness(m.name)) not in (None, m.key.hex()))


def remember(home: Home, members: Iterable[Member]) -> None:
    before = _known(home)
    known = before | {likeness(member.name): member.key.hex() for member in members}
    if known != before:
        write_json(home.path / "known.json", {"keys": dict(list(known.items())[-MAX_KNOWN:])})


def new_journal_path(home: Home, table: bytes) -> Path:
    return home.path / "tables" / f"{table.hex()}{UNFINISHED}"


def journal_path(home: Home, table: str | None) -> Path:
    if table is None:
        if not (unfinished := home.unfinished()):
            raise BadInput(code="no-unfinished-table")
        table = unfinished[-1]
    paths = [*home.path.glob("tables/*.journal"), *home.path.glob("tables/*.ended")]
    paths = [path for path in paths if path.stem.startswith(table.strip().lower())]
    if not paths:
        raise BadInput(code="no-unfinished-table-starts-so", start=table[:64])
    if len(paths) > 1:
        raise BadInput(code="several-tables-start-so", start=table[:64])
    return paths[0]


def seat_in_evening(home: Home, link_key: bytes) -> Path | None:
    """Our latest unfinished table of the evening that has this link key."""
    for table in reversed(home.unfinished()):
        path = home.path / "tables" / f"{table}{UNFINISHED}"
        with suppress(StorageError):  # it is named when someone tries to resume it
            if read_start(path).link_key == link_key:
                return path
    return None


def total_at(home: Home, table: bytes) -> int | None:
    """Our own, if we saw that table to its end."""
    stored = read_json(home.path / "records" / f"{table.hex()[:16]}.json", table=dict)
    result = stored["table"] if stored else {}
    if result.get("status") in (None, "stalled") or result.get("unsettled"):
        return None
    total: int | None = result["totals"].get(result["you"])
    return total


def settle_stalled(home: Home, table: str, replaced: bool) -> None:
    """A stalled table was set aside for a successor. Erase it if that began, or else restore it."""
    path = home.path / "tables" / f"{table}{ENDED}"
    with storing(path), suppress(FileNotFoundError):
        if replaced:
            for suffix in (ENDED, UNFINISHED, ".lock"):
                path.with_suffix(suffix).unlink(missing_ok=True)
        else:
            path.replace(path.with_suffix(UNFINISHED))


def save_record(
    home: Home, terms: Terms, seat: int, record: Iterable[bytes], result: Result
) -> Result:
    path = home.path / "records" / f"{result.table[:16]}.spar"
    write_whole(path, record)
    result = replace(result, record=str(path))
    about = {
        "when": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "game": terms.rules.title,
        "you": terms.members[seat].name,
    }
    write_json(path.with_suffix(".json"), {"table": result.to_json() | about})
    return result
