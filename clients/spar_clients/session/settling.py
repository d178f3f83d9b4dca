"""Who owes whom when an evening ends, over that evening's tables and no others."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from spar_node import Home, Ledger, read_history, read_ledger
from spar_protocol import Result, SparError

_Tables = Sequence[Mapping[str, Any]]


class Settlement(NamedTuple):
    ledger: Ledger
    skipped: list[SparError]
    """Why each record that is not in it was left out."""


def settlement(
    last: Result, home: Home, checking: Callable[[], None] = lambda: None
) -> Settlement | None:
    """None if the last result has said all that there is to say.

    A long evening's records take seconds to check, so `checking` is called first.
    """
    tables = _own_tables(last.table, home)
    staked = [each["table"] for each in tables if each.get("stake")]
    # A result counts a loss by vote among its debts, and the ledger keeps that apart.
    voted = last.voters.keys() & last.forfeits.keys()
    if not staked or (staked == [last.table] and not (last.parent or voted)):
        return None
    checking()
    return _drawn_up(tables)


def evening_so_far(table: str, home: Home) -> Settlement | None:
    """None if none of the evening's tables had a stake."""
    tables = _own_tables(table, home)
    return _drawn_up(tables) if any(each.get("stake") for each in tables) else None


def _own_tables(table: str, home: Home) -> _Tables:
    # A stray file is for `spar history` to name. If it hides a table, the ledger is `incomplete`.
    return same_evening(table, read_history(home, skip=lambda _: None))


def _drawn_up(tables: _Tables) -> Settlement:
    skipped: list[SparError] = []
    records = [each["record"] for each in tables if each.get("record")]
    return Settlement(read_ledger(records, skipped.append), skipped)


def same_evening(table: str, past: _Tables) -> _Tables:
    """Those of `past` that are linked to `table`, even through one that we did not sit at."""
    links: list[set[str | None]] = [
        {each["table"], each.get("parent"), *each.get("acknowledged", {}).values()} - {None}
        for each in past
    ]
    evening: set[str | None] = {table}
    while more := [each for each in links if each & evening and not each <= evening]:
        evening.update(*more)
    return [each for each in past if each["table"] in evening]
