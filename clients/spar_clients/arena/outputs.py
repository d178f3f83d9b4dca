"""Files that a contest writes. None is touched before there is something to write."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from spar_clients.text.errors import bad_input


def check_writable(path: Path | None) -> None:
    """So that a bad path does not wait for the end of a long run to show."""
    if path is None:
        return
    target = path if path.exists() else path.parent
    if path.is_dir() or not path.parent.is_dir() or not os.access(target, os.W_OK):
        raise bad_input("cannot-write-file", path=str(path))


@contextmanager
def hand_file(path: Path) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Yields a function that writes one hand."""
    file: TextIO | None = None
    with ExitStack() as stack:

        def write(line: dict[str, Any]) -> None:
            nonlocal file
            file = file or stack.enter_context(path.open("w", encoding="ascii"))
            file.write(json.dumps(line, separators=(",", ":")) + "\n")

        yield write
