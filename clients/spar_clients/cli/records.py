"""The commands that read what past tables left behind."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from spar_clients.cli.exits import Exit, exit_for
from spar_clients.cli.options import Json
from spar_clients.terminal.output import emit, say
from spar_clients.text import helps

app = typer.Typer()

MAX_RECORDS = 64

Record = Annotated[Path, Argument(metavar="FILE", help=helps.RECORD_OPTION)]
Records = Annotated[list[Path], Argument(metavar="FILE...", help=helps.RECORD_OPTION)]


def _located(given: Path) -> Path:
    """The file itself, or else the record of our own table whose id starts so."""
    from spar_clients.text.errors import bad_input
    from spar_node import Home

    start = str(given).lower()
    if not re.fullmatch("[0-9a-f]{1,64}", start) or given.exists():
        return given
    found = [each["record"] for each in Home().history() if each["table"].startswith(start)]
    if len(found) != 1:
        raise bad_input("several-tables-start-so" if found else "no-such-record", start=start)
    return Path(found[0])


@app.command(help=helps.VERIFY)
def verify(file: Records, json: Json = False) -> Exit:
    from spar_clients.cli import verifying
    from spar_clients.text.errors import bad_input

    if len(file) > MAX_RECORDS:
        raise bad_input("too-many-records", most=MAX_RECORDS)
    return verifying.verify([_located(each) for each in file], json)


@app.command(help=helps.REPLAY)
def replay(
    file: Record,
    no_pause: Annotated[bool, Option("--no-pause", help=helps.REPLAY_NO_PAUSE)] = False,
    json: Json = False,
) -> Exit:
    from spar_clients.terminal.printer import printer
    from spar_clients.text import commands
    from spar_node import read_record
    from spar_protocol import Result, TrickWon

    show, status = printer(json, from_record=True), Exit.DONE
    pausing = not (no_pause or json) and sys.stdin.isatty() and sys.stdout.isatty()
    if pausing:
        say(commands.replay_keys())
    for event in read_record(_located(file)):
        show(event)
        if isinstance(event, Result):
            status = exit_for(event.status)
        elif pausing and isinstance(event, TrickWon):
            typed = sys.stdin.readline(80).lower()
            if typed.startswith("q"):
                break
            pausing = bool(typed) and not typed.startswith("a")
    return status


@app.command(help=helps.HISTORY)
def history(json: Json = False) -> None:
    from spar_clients.text import commands
    from spar_clients.text.events import with_reason
    from spar_node import Home

    home = Home()
    past, unfinished = home.history(), home.unfinished()
    unrecorded = [table for table in unfinished if table not in {each["table"] for each in past}]
    if json:
        past += [{"table": table, "status": "unfinished"} for table in unrecorded]
        for each in past:
            cheat = {"cheat": with_reason(each["cheat"])} if each.get("cheat") else {}
            emit({**each, **cheat, "event": "table", "resumable": each["table"] in unfinished})
        return
    say("\n".join(commands.history(past, unfinished)))
