"""Plain lines on standard output and standard error."""

import json
import sys
from collections.abc import Mapping


def emit(line: Mapping[str, object]) -> None:
    """One JSON line. It is ASCII, so any terminal encoding carries it."""
    print(json.dumps(line, separators=(",", ":")), flush=True)


def say(text: str = "") -> None:
    print(text, flush=True)


def warn(text: str) -> None:
    # One write, so that lines from two threads do not mix.
    sys.stderr.write(text + "\n")
    sys.stderr.flush()
