"""The one place where an error becomes a line of advice and an exit status."""

from typing import NamedTuple

import typer

from spar_clients.bots.errors import BotError
from spar_clients.cli.exits import Exit
from spar_clients.terminal.output import emit, warn
from spar_clients.text.catalogue import ENGLISH, speaking
from spar_clients.text.errors import bad_input, describe, system_error
from spar_node import StorageError, Unreachable
from spar_protocol import Malformed, SparError, printable

_STATUSES: list[tuple[type[SparError], Exit]] = [
    (BotError, Exit.BOT_FAILED),
    (Unreachable, Exit.NO_TABLE),
    (Malformed, Exit.CHECK_FAILED),
    (StorageError, Exit.CHECK_FAILED),
    (SparError, Exit.BAD_INPUT),
]


class Advice(NamedTuple):
    status: Exit
    message: str
    """Empty where there is nothing to say."""
    fields: dict[str, str]
    """What the JSON `error` line has besides."""


def report(error: BaseException, json: bool) -> Exit:
    status, message, fields = advise(error)
    if message:
        warn(f"spar: {message}")
        if json:
            with speaking(ENGLISH):
                emit({"event": "error", "message": advise(error).message, **fields})
    return status


def advise(error: BaseException) -> Advice:
    """Anything not known here is a bug in Spar, and is raised again."""
    if isinstance(error, BaseExceptionGroup):
        return max(map(advise, error.exceptions), key=lambda each: (each.status, each.message))
    if isinstance(error, KeyboardInterrupt | typer.Abort):
        return Advice(Exit.INTERRUPTED, "", {})
    if isinstance(error, BrokenPipeError):
        return Advice(Exit.CHECK_FAILED, "", {})
    if isinstance(error, typer.TyperException):
        return advise(bad_input("bad-usage", problem=printable(error.format_message())))
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            # Only a bot's report has more than one line: it quotes the bot's standard error.
            lines = describe(error).split("\n") if kind is BotError else [describe(error)]
            bot = {"bot": error.values["bot"]} if "bot" in error.values else {}
            message = "\n".join(printable(line, 1000) for line in lines)
            return Advice(status, message, {"code": error.code, **bot})
    if isinstance(error, OSError) and error.strerror:
        return Advice(Exit.BAD_INPUT, system_error(error), {"code": "system-error"})
    raise error
