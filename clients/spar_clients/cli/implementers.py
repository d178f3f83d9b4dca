"""The commands for people who implement the protocol, or measure this implementation."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from spar_clients.cli.options import Json
from spar_clients.cli.output import Exit, emit, say

app = typer.Typer()


@app.command()
def conform(
    command: Annotated[
        list[str] | None, Argument(metavar="[-- COMMAND...]", help="The adapter. [default: ours]")
    ] = None,
    case: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN", help="Only this id, group, glob or requirement. May be repeated."
        ),
    ] = None,
    offline: Annotated[bool, Option("--offline", help="Only the vectors.")] = False,
    live: Annotated[bool, Option("--live", help="Only the live tables.")] = False,
    list_: Annotated[bool, Option("--list", help="List the cases, and run none.")] = False,
    timeout: Annotated[float, Option(metavar="S", min=0.1, max=3600, help="For each case.")] = 30,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    json: Json = False,
) -> Exit:
    """Test an implementation of the protocol against the specification."""
    import trio

    from spar_clients.conformance.report import Report
    from spar_clients.conformance.runner import OURS, run_cases, select

    cases = select(case or (), offline, live)
    if list_:
        for each in cases:
            if json:
                emit({"event": "case", "id": each.id, "requirements": each.requirements})
            else:
                say(f"{each.id:60} {' '.join(each.requirements)}")
        return Exit.DONE
    report = Report(command or (), json)
    if junit:
        report.write_junit(junit)  # a bad path should not wait for the end of the run to show
    if not json:
        say(f"Running {len(cases)} of {len(select())} cases; only failures are shown.")
    trio.run(run_cases, cases, command or OURS, timeout, report.add)
    if junit:
        report.write_junit(junit)
    return Exit.DONE if report.close() else Exit.CHECK_FAILED


@app.command()
def decode(
    file: Annotated[str, Argument(metavar="FILE", help="Bytes or hex; - is standard input.")],
    json: Json = False,
) -> None:
    """Print a record, a message or any frame, field by field."""
    import sys

    from spar_clients import decode as decoder

    with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as source:
        for item in decoder.decode(source):
            if json:
                emit({"event": "item", **item})
            else:
                say("\n".join(decoder.lines(item)) + "\n")


@app.command()
def bench(
    rounds: Annotated[int, Option(metavar="N", min=1, max=50, help="More are steadier.")] = 5,
    json: Json = False,
) -> None:
    """Measure what the protocol costs on this machine."""
    from spar_clients.bench import offline, table
    from spar_clients.bench.figures import Figure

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

    parts = offline.unit, offline.deals, table.nodes, table.latency, offline.records
    for part in (*parts, offline.engine, offline.commands):
        for figure in part(rounds):
            show(figure)
