"""The exit statuses (docs/scripting.md)."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    NO_TABLE = 3
    CHEATED = 4
    BOT_FAILED = 5
    INTERRUPTED = 130


def exit_for(status: str) -> Exit:
    """For the `status` of a result."""
    return {
        "finished": Exit.DONE,
        "unfinished": Exit.CHECK_FAILED,
        "cheated": Exit.CHEATED,
    }.get(status, Exit.NO_TABLE)
