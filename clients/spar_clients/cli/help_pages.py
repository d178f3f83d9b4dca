"""`--help` in the present language, Typer's own words included."""

from collections.abc import Sequence
from typing import Any

import typer

from spar_clients.text import borrowed
from spar_clients.text.catalogue import translated


class _Formatter(typer.Context.formatter_class):  # type: ignore[misc, valid-type]
    """Typer offers no way to translate it, but all that it writes passes through here."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, borrowed.metavars(args), borrowed.usage())

    def write_heading(self, heading: str) -> None:
        self.write(borrowed.heading(heading) + "\n")

    def write_dl(self, rows: Sequence[tuple[str, str]], *layout: int) -> None:
        rows = [(borrowed.metavars(term), borrowed.option_help(text)) for term, text in rows]
        super().write_dl(rows, *layout)


class _Context(typer.Context):
    formatter_class = _Formatter


def translate(command: Any, everywhere: Sequence[Any]) -> None:
    """`everywhere` are the options of `spar` itself that each command's help lists too."""
    command.context_class = _Context
    for each in (command, *command.params):
        if getattr(each, "help", None):
            each.help = translated(each.help)
    for inner in getattr(command, "commands", {}).values():
        translate(inner, everywhere)
        inner.params += everywhere
