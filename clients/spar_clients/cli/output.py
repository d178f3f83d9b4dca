"""Lines on standard output, and the exit statuses."""

import json
import sys
from collections.abc import Mapping
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    NO_TABLE = 3
    CHEATED = 4
    BOT_FAILED = 5
    INTERRUPTED = 130


def emit(line: Mapping[str, object]) -> None:
    """One JSON line. It is ASCII, so any terminal encoding carries it."""
    print(json.dumps(line, separators=(",", ":")), flush=True)


def say(text: str = "") -> None:
    print(text, flush=True)


def warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def exit_for(status: str) -> Exit:
    """For the `status` of a result."""
    return {
        "finished": Exit.DONE,
        "unfinished": Exit.CHECK_FAILED,
        "cheated": Exit.CHEATED,
    }.get(status, Exit.NO_TABLE)
