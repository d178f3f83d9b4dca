"""How far a long run has got. Each of these yields a function to tell how much is done."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from spar_clients.terminal.output import emit, warn

Advance = Callable[[int], None]


@contextmanager
def progress_bar(label: str, total: int, json: bool) -> Iterator[Advance]:
    """A bar on a terminal, and otherwise nothing."""
    if not _has_a_bar(json):
        yield lambda _: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def progress_report(
    label: str, total: int, json: bool, in_words: Callable[[int], str]
) -> Iterator[Advance]:
    """A bar on a terminal, and otherwise a line for each tenth of the work."""
    tenths_told = 0

    def tell(done: int) -> None:
        nonlocal tenths_told
        if (tenths := 10 * done // total) > tenths_told:
            tenths_told = tenths
            if json:
                emit({"event": "progress", "done": done, "total": total})
            else:
                warn(in_words(done))

    with progress_bar(label, total, json) as bar:
        yield bar if _has_a_bar(json) else tell


def _has_a_bar(json: bool) -> bool:
    return sys.stderr.isatty() and not json
