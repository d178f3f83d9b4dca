"""How far a long run has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from spar_clients.terminal.output import emit, warn
from spar_clients.text.expert import so_far


@contextmanager
def progress(label: str, total: int, json: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function to tell how much is done: a bar on a terminal, else a line each tenth."""
    if sys.stderr.isatty() and not json:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=total)
            yield lambda done: bar.update(task, completed=done)
        return

    told = 0

    def tell(done: int) -> None:
        nonlocal told
        if 10 * done // total > told:
            told = 10 * done // total
            if json:
                emit({"event": "progress", "done": done, "total": total})
            else:
                warn(so_far(label, done, total))

    yield tell
