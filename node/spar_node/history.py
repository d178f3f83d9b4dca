"""A player's past tables, with the money that each was worth by itself."""

import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from spar_node.errors import Skip
from spar_node.records import read_ledger, terms_in
from spar_node.store.home import Home
from spar_node.store.summaries import Past, summaries_in
from spar_protocol import SparError


def read_history(home: Home, skip: Skip) -> list[Past]:
    """As `Home.history`, but each table has `won`.

    That is its totals less what they carried over. It is None with no stake, or if unknown.
    """
    past = [_with_its_record(*each) for each in summaries_in(home.path / "records", skip)]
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


def _with_its_record(path: Path, past: Past) -> Past:
    """The folder may have moved since. A pipe would hold its reader up, and a NUL is in no path."""
    record = past.get("record") or ""
    if os.path.isfile(beside := path.with_suffix(".spar")):
        past["record"] = str(beside)
    elif not os.path.isfile(record) and (os.path.exists(record) or not record.isprintable()):
        past["record"] = None
    return past | {"won": None}


def _may_have_played_again(earlier: Past, later: Past) -> bool:
    """Checking records is slow, so it is kept for a table that starts from other totals."""
    totals, openings = earlier.get("totals", {}), later.get("openings", {})
    differ = any(totals.get(name, opening) != opening for name, opening in openings.items())
    return differ and later.get("protocol", 1) == 1
