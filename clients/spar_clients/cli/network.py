"""The commands that look round the network."""

import typer

from spar_clients.cli.exits import Exit
from spar_clients.cli.options import Json
from spar_clients.terminal.output import emit, say
from spar_clients.text import helps

app = typer.Typer()


@app.command(help=helps.TABLES)
def tables(json: Json = False) -> None:
    from spar_clients.system.signals import run_async
    from spar_clients.text import commands
    from spar_node import find_tables

    found = run_async(find_tables)
    for table in found:
        if json:
            emit(table.to_json())
        else:
            say(commands.open_table(table))
    if not json:
        say(commands.after_tables(bool(found)))


@app.command(help=helps.DOCTOR)
def doctor(json: Json = False) -> Exit:
    from spar_clients.cli.doctor import examine
    from spar_clients.text import doctor as text

    checks = examine()
    for check in checks:
        if json:
            emit({"event": "check", **check._asdict()})
        else:
            say(text.check(*check))
    if not json:
        say(text.elsewhere())
    return Exit.DONE if all(check.ok for check in checks) else Exit.CHECK_FAILED
