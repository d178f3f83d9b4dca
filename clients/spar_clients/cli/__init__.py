"""The `spar` command. Each command imports what it needs when it runs, so that help is quick."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from spar_clients.cli import bots, games, implementers, network, records, tables
from spar_clients.cli.exits import Exit
from spar_clients.text import helps
from spar_clients.text.catalogue import translated


def _before_any_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help=helps.VERSION_OPTION)] = False,
    json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    from spar_clients.cli import logs

    logs.start(os.environ.get("SPAR_LOG", ""))
    if version:
        from spar_clients.cli.version import print_version

        print_version(json)
        raise typer.Exit
    if json or context.invoked_subcommand is None:
        from spar_clients.text.errors import bad_input

        raise bad_input("json-before-command" if json else "no-command")


def _translate_help(command: Any) -> None:
    for each in (command, *command.params):
        if getattr(each, "help", None):
            each.help = translated(each.help)
    for inner in getattr(command, "commands", {}).values():
        _translate_help(inner)


def build() -> typer.Typer:
    app = typer.Typer(
        help=helps.SPAR,
        callback=_before_any_command,
        invoke_without_command=True,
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
        _translate_help(command)
        status = command.main(list(arguments) or ["--help"], "spar", standalone_mode=False)
    except (Exception, BaseExceptionGroup, KeyboardInterrupt) as error:
        from spar_clients.cli.advice import report

        status = report(error, "--json" in arguments)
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
