"""The output of the smaller commands."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from spar_clients.text.catalogue import N_, _, ngettext, translated
from spar_clients.text.phrases import listed
from spar_protocol import printable

if TYPE_CHECKING:
    from spar_node import OpenTable

_STATUSES = {
    "finished": N_("finished"),
    "left": N_("left"),
    "continued": N_("continued at another table"),
    "stalled": N_("stalled"),
    "cheated": N_("cheated"),
    "unfinished": N_("unfinished"),
}


def version(release: str, protocols: Sequence[int]) -> str:
    return ngettext(
        "spar {release}, protocol version {versions}",
        "spar {release}, protocol versions {versions}",
        len(protocols),
        release=release,
        versions=listed(map(str, protocols)),
    )


def open_table(table: "OpenTable") -> str:
    return _(
        "Table {number}: {game}, {stake}, {room}, at {address}",
        number=table.number,
        game=table.game,
        stake=_("stake {amount}", amount=table.stake) if table.stake else _("no stake"),
        room=ngettext(
            "{n} of {seats} seats free", "{n} of {seats} seats free", table.free, seats=table.seats
        ),
        address=table.address,
    )


def after_tables(any_found: bool) -> str:
    if any_found:
        return _("Ask whoever opened a table for its code, then: spar join CODE")
    return _("No table is open on this network. If one should be, run `spar doctor`.")


def replay_keys() -> str:
    return _("Enter shows the next trick; `all` shows the rest; `q` stops.")


def history(past: Sequence[Mapping[str, Any]], unfinished: Sequence[str]) -> list[str]:
    lines = []
    for each in past:
        when = datetime.fromisoformat(each["when"]).astimezone()
        status = translated(_STATUSES.get(each["status"], each["status"]))
        outcome = _("{winner} won", winner=each["winner"]) if each["winner"] else status
        totals = ", ".join(f"{name} {total}" for name, total in each["totals"].items())
        if each.get("agreed", True):
            outcome = f"{outcome} ({totals})"
        else:
            outcome = _("the terms were not signed by all")
        lines += [
            f"{each['table'][:8]}  {when:%Y-%m-%d %H:%M}  {each['game']}: {outcome}",
            *(f"          {line}" for line in (*_loose_ends(each), each["record"])),
        ]
    lines += [_("{table}  is unfinished: spar resume {table}", table=t[:8]) for t in unfinished]
    return [printable(line) for line in lines] or [_("You have not played yet. Try `spar play`.")]


def _loose_ends(past: Mapping[str, Any]) -> list[str]:
    notes = [
        _("{player} was voted out", player=name)
        if how == "voted"
        else _("{player} folded", player=name)
        for name, how in past.get("out", {}).items()
    ]
    if past.get("unsettled"):
        notes.append(_("a stake of {stake} is unsettled", stake=past["unsettled"]))
    return notes


def figure(
    name: str,
    value: float | None,
    measure: str,
    ms: float | None,
    target: float | None,
    more_is_better: bool,
    met: bool | None,
) -> str:
    """A row of `spar bench`."""
    found = _("not measured") if value is None else f"{value:,} {measure}"
    if ms:
        found = _("{figure} ({ms} ms)", figure=found, ms=ms)
    sign = ">=" if more_is_better else "<="
    goal = _("target {sign} {target:,}", sign=sign, target=target) if target else ""
    verdict = _("MISSED") if met is False else ""
    return f"{name:31} {found:24} {goal}  {verdict}".rstrip()
