"""The `spar` command. Each command imports what it needs when it runs, so that help is quick."""

import io
import os
import sys
from collections.abc import Sequence

import typer

from spar_clients.cli import bots, games, implementers, network, records, tables
from spar_clients.cli.output import Exit, emit, warn


def build() -> typer.Typer:
    app = typer.Typer(
        help="Spar: cards among peers, with no one to trust. New to it? Try `spar play`.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for group in (tables, network, records, games, bots, implementers):
        app.add_typer(group.app)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        command = typer.main.get_command(build())
        status = command.main(list(arguments) or ["--help"], "spar", standalone_mode=False)
    except (Exception, BaseExceptionGroup, KeyboardInterrupt) as error:
        from spar_clients.cli.advice import advise

        status, message = advise(error)
        if message:
            warn(f"spar: {message}")
            if "--json" in arguments:
                emit({"event": "error", "message": message})
    return int(status or Exit.DONE)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name must not crash a cp1252 terminal
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
