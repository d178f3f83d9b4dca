"""The commands that look round the network."""

import typer

from spar_clients.cli.options import Json
from spar_clients.cli.output import Exit, emit, say

app = typer.Typer()


@app.command()
def tables(json: Json = False) -> None:
    """List the open tables on this network."""
    import trio

    from spar_node import find_tables

    found = trio.run(find_tables)
    for table in found:
        if json:
            emit(table.to_json())
            continue
        stake = f"stake {table.stake}" if table.stake else "no stake"
        room = f"{table.free} of {table.seats} seats free"
        say(f"Table {table.number}: {table.game}, {stake}, {room}, at {table.address}")
    if not json:
        none = "No table is open on this network. If one should be, run `spar doctor`."
        say("Ask whoever opened a table for its code, then: spar join CODE" if found else none)


@app.command()
def doctor(json: Json = False) -> Exit:
    """Check why tables cannot be found, and say what to try."""
    from spar_clients.doctor import ELSEWHERE, examine

    checks = examine()
    for check in checks:
        if json:
            emit({"event": "check", **check._asdict()})
        else:
            say(f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.found}")
            if not check.ok:
                say(f"      {check.advice}")
    if not json:
        say("\n" + ELSEWHERE)
    return Exit.DONE if all(check.ok for check in checks) else Exit.CHECK_FAILED
