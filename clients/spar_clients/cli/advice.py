"""The one place where an error becomes a line of advice and an exit status."""

import typer

from spar_clients.bots.errors import BotError
from spar_clients.cli.output import Exit
from spar_node import StorageError, Unreachable
from spar_protocol import Malformed, SparError, printable

_STATUSES: list[tuple[type[SparError], Exit]] = [
    (BotError, Exit.BOT_FAILED),
    (Unreachable, Exit.NO_TABLE),
    (Malformed, Exit.CHECK_FAILED),
    (StorageError, Exit.CHECK_FAILED),
    (SparError, Exit.BAD_INPUT),
]


def advise(error: BaseException) -> tuple[Exit, str]:
    """Anything not known here is a bug in Spar, and is raised again."""
    if isinstance(error, BaseExceptionGroup):
        return max(map(advise, error.exceptions))
    if isinstance(error, KeyboardInterrupt | typer.Abort):
        return Exit.INTERRUPTED, ""
    if isinstance(error, BrokenPipeError):
        return Exit.CHECK_FAILED, ""
    if isinstance(error, typer.TyperException):
        return Exit.BAD_INPUT, printable(error.format_message()) + " (try --help)"
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            # Only a bot's report has more than one line: it quotes the bot's standard error.
            lines = str(error).split("\n") if kind is BotError else [str(error)]
            return status, "\n".join(printable(line, 1000) for line in lines)
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return Exit.BAD_INPUT, printable(where + error.strerror)
    raise error
