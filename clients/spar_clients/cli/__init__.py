"""The `spar` command. Each command imports what it needs when it runs, so that help is quick."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from spar_clients.cli import (
    bots,
    expert,
    games,
    help_pages,
    implementers,
    language,
    network,
    records,
    tables,
    tournament,
    web,
)
from spar_clients.cli.exits import Exit
from spar_clients.text import helps
from spar_clients.text.catalogue import ENGLISH, languages, speaking

_AT_A_TABLE = ("play", "open", "join", "resume")
"""With --json these still talk to a person, on standard error. Other commands write only JSON."""


def _before_any_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help=helps.VERSION_OPTION)] = False,
    lang: Annotated[  # only for the help: `run` has taken it already
        str | None,
        typer.Option(
            "--lang", metavar="|".join(languages()), help=helps.LANG_OPTION, expose_value=False
        ),
    ] = None,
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
    for group in (tables, network, web, records, games, bots, tournament, expert, implementers):
        app.add_typer(group.app)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    option, arguments = language.take_option(arguments)
    json, chosen = "--json" in arguments, None
    try:
        chosen = language.choose(option)
        with speaking(ENGLISH if json and arguments[0] not in _AT_A_TABLE else chosen):
            command = typer.main.get_command(build())
            help_pages.translate(command, [p for p in command.params if p.name == "lang"])
            status = command.main(arguments or ["--help"], "spar", standalone_mode=False)
    except (Exception, BaseExceptionGroup, KeyboardInterrupt) as error:
        from spar_clients.cli.advice import report

        with speaking(chosen or language.of_the_system()):
            status = report(error, json)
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
