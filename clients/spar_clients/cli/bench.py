"""`spar bench`."""

from typing import Annotated

import typer
from typer import Option

from spar_clients.cli.options import Json
from spar_clients.terminal.output import emit, say, warn
from spar_clients.text import helps

app = typer.Typer()


@app.command(help=helps.BENCH)
def bench(
    rounds: Annotated[int, Option(metavar="N", min=1, max=50, help=helps.BENCH_ROUNDS)] = 5,
    json: Json = False,
) -> None:
    from spar_clients.bench import parts
    from spar_clients.text import bench as text

    for number, (what, measure) in enumerate(parts.ALL, 1):
        if not json:
            # A moving bar would need a thread, whose work would be timed with the rest.
            warn(text.measuring(what, number, len(parts.ALL)))
        for figure in measure(rounds):
            name, value, unit, target, more_is_better, ms = figure
            if json:
                fields = {"value": value, "measure": unit, "ms": ms, "target": target}
                emit({"event": "figure", "name": name.strip(), **fields, "met": figure.met})
            else:
                say(text.figure(name, value, unit, ms, target, more_is_better, figure.met))
    if not json:
        say(f"\n{text.about_units()}")
