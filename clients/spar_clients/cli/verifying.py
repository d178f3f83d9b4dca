"""`spar verify`: check records, show whose keys signed them, and compare those of one table."""

import sys
from collections.abc import Sequence
from pathlib import Path

from spar_clients.cli.advice import report
from spar_clients.cli.exits import Exit, exit_for
from spar_clients.terminal.output import emit, say, warn
from spar_clients.text import records
from spar_clients.text.endings import ending
from spar_clients.text.errors import describe
from spar_clients.text.events import json_line
from spar_clients.text.signs import Signs
from spar_node import Comparison, Home, verify_records
from spar_protocol import Malformed, Result, SparError

_BEST_FIRST = (Exit.DONE, Exit.NO_TABLE, Exit.CHECK_FAILED, Exit.CHEATED)


def verify(paths: Sequence[Path], json: bool) -> Exit:
    # Nothing is shown until all are read, since a later record may dispute an earlier one.
    try:
        found, damaged = list(verify_records(paths)), False
    except Malformed:
        if len(paths) == 1:
            raise
        found, damaged = list(verify_records([p for p in paths if _is_sound(p, json)])), True
    comparisons = {each.table: each for each in found if isinstance(each, Comparison)}
    exits = []
    for number, each in enumerate(found):
        if number and not json:
            say()
        if isinstance(each, Result):
            compared = comparisons.get(each.table)
            supported = compared.supported if compared else None
            disputed = bool(compared and compared.conflict and supported != each.record)
            _show(each, disputed, json)
            if supported in (None, each.record):
                exits.append(exit_for(each.status))
        elif json:
            emit(json_line(each))
        else:
            say("\n".join(records.comparison(each)))
    if damaged or any(each.conflict for each in comparisons.values()):
        return Exit.CHECK_FAILED
    return max(exits, key=_BEST_FIRST.index)


def _is_sound(path: Path, json: bool) -> bool:
    try:
        list(verify_records([path]))
    except Malformed as error:
        report(error, json)
        return False
    return True


def _show(result: Result, disputed: bool, json: bool) -> None:
    known = _known(result)
    if json:
        new_keys = [name for name in known if known[name] is False]
        known_keys = [name for name in known if known[name]]
        emit({**json_line(result), "new_keys": new_keys, "known_keys": known_keys})
        return
    told = ending(result, Signs.suited_to(sys.stdout, False), disputed)
    say("\n".join([records.soundness(disputed), *told, *records.keys(result.keys, known)]))


def _known(result: Result) -> dict[str, bool | None]:
    try:
        home = Home()
        return {name: home.knows(name, key) for name, key in result.keys.items()}
    except (SparError, OSError) as error:
        problem = describe(error) if isinstance(error, SparError) else str(error)
        warn(f"spar: {records.keys_not_compared(problem)}")
        return {}
