"""A player's past tables, with the money that each was worth by itself."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from spar_node.errors import StorageError
from spar_node.records import Skip, read_ledger, terms_in
from spar_node.store.files import read_json
from spar_node.store.home import Home
from spar_protocol import SparError

Past = dict[str, Any]
_KINDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("table", "when", "status", "game"), str),
    **dict.fromkeys(("winner", "record", "parent"), (str, type(None))),
    **dict.fromkeys(("stake", "unsettled"), int),
    "cheat": (dict, type(None)),
}
_BY_NAME: dict[str, type] = {"totals": int, "openings": int, "out": str, "acknowledged": str}


def read_history(home: Home, skip: Skip) -> list[Past]:
    """As `Home.history`, but a stray file goes to `skip`, and each table has `won`.

    That is its totals less what they carried over. It is None with no stake, or if unknown.
    """
    past = sorted(_summaries(home, skip), key=lambda each: _moment(each["when"]))
    staked = [each for each in past if each.get("stake")]
    for each in staked:
        with suppress(SparError):
            if "openings" not in each:  # release 1 kept them in the record alone
                members = terms_in(each.get("record") or "").members
                each["openings"] = {m.name: m.opening for m in members if m.opening}
            totals, openings = each.get("totals", {}), each["openings"]
            carried = openings if each.get("agreed", True) else {}
            each["won"] = {name: total - carried.get(name, 0) for name, total in totals.items()}
    for earlier, later in pairwise(staked):
        if _may_have_played_again(earlier, later):
            with suppress(SparError):
                both = read_ledger([earlier.get("record") or "", later.get("record") or ""])
                if both.replayed:
                    earlier["won"] = both.tables[0]["won"]
    return past


def _summaries(home: Home, skip: Skip) -> Iterator[Past]:
    for path in sorted(home.path.glob("records/*.json")):
        try:
            yield _summary(path)
        except SparError as error:
            skip(error)


def _summary(path: Path) -> Past:
    past: Past = (read_json(path, table=dict) or {}).get("table", {}) if path.is_file() else {}
    with suppress(KeyError, AttributeError, ValueError, OverflowError, OSError):
        kinds = [(past[field], kind) for field, kind in _KINDS.items() if field in past]
        kinds += [(v, kind) for f, kind in _BY_NAME.items() for v in past.get(f, {}).values()]
        if all(isinstance(*each) for each in kinds) and re.fullmatch("[0-9a-f]{64}", past["table"]):
            _moment(past["when"]).astimezone()
            beside = path.with_suffix(".spar")  # the folder may have moved since
            return past | {"won": None} | ({"record": str(beside)} if beside.exists() else {})
    raise StorageError(code="file-is-damaged", path=str(path))


def _moment(when: str) -> datetime:
    return datetime.fromisoformat(when).astimezone(UTC)


def _may_have_played_again(earlier: Past, later: Past) -> bool:
    """Checking records is slow, so it is kept for a table that starts from other totals."""
    totals, openings = earlier.get("totals", {}), later.get("openings", {})
    differ = any(totals.get(name, opening) != opening for name, opening in openings.items())
    return differ and later.get("protocol", 1) == 1
