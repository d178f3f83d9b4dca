"""Plain lines on standard output and standard error."""

import json
import os
import sys
from collections.abc import Mapping
from typing import TextIO


def emit(line: Mapping[str, object]) -> None:
    """One JSON line. It is ASCII, so any terminal encoding carries it."""
    print(json.dumps(line, separators=(",", ":")), flush=True)


def say(text: str = "") -> None:
    print(_fitted(text, sys.stdout), flush=True)


def warn(text: str) -> None:
    # One write, so that lines from two threads do not mix.
    sys.stderr.write(_fitted(text, sys.stderr) + "\n")
    sys.stderr.flush()


def _fitted(text: str, stream: TextIO) -> str:
    """A terminal would break a long line in mid-word. A pipe gets it whole."""
    try:
        columns = os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        return text
    from spar_clients.text.signs import folded  # `spar --help` has no need of the rules

    return "\n".join(part for line in text.split("\n") for part in folded(line, columns - 1))
