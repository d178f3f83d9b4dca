"""The commands for people who implement the protocol, or measure this implementation."""

from typing import Annotated

import typer
from typer import Option

from spar_clients.cli.options import Json
from spar_clients.cli.output import emit, say

app = typer.Typer()


@app.command()
def bench(
    rounds: Annotated[int, Option(metavar="N", min=1, max=50, help="More are steadier.")] = 5,
    json: Json = False,
) -> None:
    """Measure this machine, in milliseconds and in point multiplications."""
    from spar_clients.bench import offline, table
    from spar_clients.bench.figures import Figure, unit

    def show(figure: Figure) -> None:
        name, value, measure, target, more_is_better, ms = figure
        if json:
            fields = {"value": value, "measure": measure, "ms": ms, "target": target}
            emit({"event": "figure", "name": name.strip(), **fields, "met": figure.met})
            return
        found = "not measured" if value is None else f"{value:,} {measure}"
        found += f" ({ms} ms)" if ms else ""
        goal = f"target {'>=' if more_is_better else '<='} {target:,}" if target else ""
        say(f"{name:31} {found:24} {goal}{'  MISSED' * (figure.met is False)}".rstrip())

    show(Figure("one unit", round(unit() * 1e6, 1), "microseconds"))
    parts = offline.deals, table.nodes, table.latency, offline.records, offline.engine
    for part in (*parts, offline.commands):
        for figure in part(rounds):
            show(figure)
