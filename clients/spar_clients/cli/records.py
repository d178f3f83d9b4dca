"""The commands that read what past tables left behind."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from spar_clients.cli.exits import Exit, exit_for
from spar_clients.cli.options import Json
from spar_clients.terminal.output import emit, say
from spar_clients.text import helps

if TYPE_CHECKING:
    from spar_protocol import Event

app = typer.Typer()

Record = Annotated[Path, Argument(metavar="FILE", help=helps.RECORD_OPTION)]


def _events(path: Path) -> Iterator["Event"]:
    from spar_clients.text.errors import describe, failure
    from spar_node import read_record
    from spar_protocol import Malformed

    try:
        yield from read_record(path)
    except Malformed as error:
        problem = describe(error.values["cause"])
        raise failure(Malformed, "unsound-record", path=str(path), problem=problem) from None


@app.command(help=helps.VERIFY)
def verify(file: Record, json: Json = False) -> Exit:
    from spar_clients.terminal.printer import printer
    from spar_clients.text import commands
    from spar_protocol import Result

    [result] = (event for event in _events(file) if isinstance(event, Result))
    if not json:
        say(commands.record_is_sound())
    printer(json)(result)
    return exit_for(result.status)


@app.command(help=helps.REPLAY)
def replay(
    file: Record,
    no_pause: Annotated[bool, Option("--no-pause", help=helps.REPLAY_NO_PAUSE)] = False,
    json: Json = False,
) -> Exit:
    from spar_clients.terminal.printer import printer
    from spar_clients.text import commands
    from spar_protocol import Result, TrickWon

    show, status = printer(json), Exit.DONE
    pausing = not (no_pause or json) and sys.stdin.isatty() and sys.stdout.isatty()
    if pausing:
        say(commands.replay_keys())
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


@app.command(help=helps.HISTORY)
def history(json: Json = False) -> None:
    from spar_clients.text import commands
    from spar_node import Home

    home = Home()
    past, unfinished = home.history(), home.unfinished()
    unrecorded = [table for table in unfinished if table not in {each["table"] for each in past}]
    if json:
        for each in (*past, *({"table": table, "status": "unfinished"} for table in unrecorded)):
            emit({**each, "event": "table", "resumable": each["table"] in unfinished})
        return
    say("\n".join(commands.history(past, unfinished)))
