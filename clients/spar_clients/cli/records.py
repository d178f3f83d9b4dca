"""The commands that read what past tables left behind."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from spar_clients.cli.options import Json
from spar_clients.cli.output import Exit, emit, exit_for, say

if TYPE_CHECKING:
    from spar_protocol import Event

app = typer.Typer()

Record = Annotated[Path, Argument(metavar="FILE", help="A record, or a proof of cheating.")]


def _events(path: Path) -> Iterator["Event"]:
    from dataclasses import replace

    from spar_protocol import Malformed, Result
    from spar_protocol.table.record import read_record

    with path.open("rb") as file:
        try:
            for event in read_record(file, os.urandom):
                yield replace(event, record=str(path)) if isinstance(event, Result) else event
        except Malformed as error:
            raise Malformed(f"{path} is not a sound record: {error}") from None


@app.command()
def verify(file: Record, json: Json = False) -> Exit:
    """Check every signature and proof in a record, offline."""
    from spar_clients.account import printer
    from spar_protocol import Result

    [result] = (event for event in _events(file) if isinstance(event, Result))
    if not json:
        say("The record is sound: every signature and proof in it has been checked.")
    printer(json)(result)
    return exit_for(result.status)


@app.command()
def replay(
    file: Record,
    no_pause: Annotated[bool, Option("--no-pause", help="Do not wait after each trick.")] = False,
    json: Json = False,
) -> Exit:
    """Step through a record trick by trick, checking it on the way."""
    from spar_clients.account import printer
    from spar_protocol import Result, TrickWon

    show, status = printer(json), Exit.DONE
    pausing = not (no_pause or json) and sys.stdin.isatty() and sys.stdout.isatty()
    if pausing:
        say("Enter shows the next trick; `all` shows the rest; `q` stops.")
    for event in _events(file):
        show(event)
        if isinstance(event, Result):
            status = exit_for(event.status)
        elif pausing and isinstance(event, TrickWon):
            typed = sys.stdin.readline(80).lower()
            if typed.startswith("q"):
                break
            pausing = bool(typed) and not typed.startswith("a")
    return status


@app.command()
def history(json: Json = False) -> None:
    """List your past tables, and those that you can resume."""
    from datetime import datetime

    from spar_node import Home
    from spar_protocol import printable

    home = Home()
    past, unfinished = home.history(), home.unfinished()
    unrecorded = [table for table in unfinished if table not in {each["table"] for each in past}]
    if json:
        for each in (*past, *({"table": table, "status": "unfinished"} for table in unrecorded)):
            emit({**each, "event": "table", "resumable": each["table"] in unfinished})
        return
    for each in past:
        when = datetime.fromisoformat(each["when"]).astimezone()
        outcome = f"{each['winner']} won" if each["winner"] else each["status"]
        totals = ", ".join(f"{name} {total}" for name, total in each["totals"].items())
        say(
            printable(
                f"{each['table'][:8]}  {when:%Y-%m-%d %H:%M}  {each['game']}: {outcome} ({totals})"
            )
        )
        say(printable(f"          {each['record']}"))
    for table in unfinished:
        say(f"{table[:8]}  is unfinished: spar resume {table[:8]}")
    if not past and not unfinished:
        say("You have not played yet. Try `spar play`.")
