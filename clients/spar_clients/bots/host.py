"""The process in which a Python bot file runs: it speaks specs/bots.md on the file's behalf.

Both ends are ours, so it also takes a turn in the short form of `short_turns`.
"""

import io
import json
import os
import random
import reprlib
import sys
from collections.abc import Callable
from typing import Any, BinaryIO

from spar_clients.bots import short_turns
from spar_clients.bots.answers import as_card, own_traceback
from spar_clients.bots.bot_file import Unusable, load
from spar_clients.bots.decoding import event_from, view_from
from spar_protocol import Card, Rules


class NoKeyboard(Exception):
    """Raised by `breakpoint()`, in place of a debugger that nobody could type to."""


def _refuse_breakpoint(*_: object, **__: object) -> None:
    raise NoKeyboard


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the real pipes to ourselves, so that nothing the bot prints or reads can touch them."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    stderr = io.BufferedWriter(io.FileIO(2, "w", closefd=False))
    sys.stdout = sys.stderr = io.TextIOWrapper(stderr, "utf-8", "replace", line_buffering=True)
    if not os.environ.get("PYTHONBREAKPOINT"):  # which may name a debugger that uses a socket
        sys.breakpointhook = _refuse_breakpoint
    return open(incoming, "rb"), open(outgoing, "wb", buffering=0)


def _answer(turn: int, answer: object) -> bytes:
    card = as_card(answer)
    if not (card is None or type(card) is int):
        card = str(card)[:100] if isinstance(card, Card | str) else reprlib.repr(card)
    return _line(id=turn, play=card)


def _line(**message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _serve(path: str, name: str, incoming: BinaryIO, say: Callable[[bytes], object]) -> None:
    random.seed(0)  # what a bot draws while it loads must repeat too
    try:
        choose, notice = load(path, name)
    except Unusable as error:
        say(_line(type="ready", unusable=error.code, values=error.values))
        return
    say(_line(type="ready", listens=notice is not None))
    rules, turns = Rules(), 0
    for line in incoming:
        if (mark := line[:1]) == short_turns.HAND:
            seat = short_turns.SeatSoFar(rules, line)
            continue
        if mark == short_turns.TURN:
            seed, view = seat.turn(line)
            random.seed(seed)
            card, turns = choose(view), turns + 1
            if type(card) is Card and card in view.legal:
                say(short_turns.ANSWERS[card])
            else:
                say(_answer(turns, card))
            continue
        message = json.loads(line)
        if message["type"] == "event" and notice:
            notice(event_from(message))
        elif message["type"] == "rules":
            rules = Rules.from_json(message["rules"])
        elif message["type"] == "turn":
            random.seed(message.get("seed"))
            turns = message["id"]
            say(_answer(turns, choose(view_from(message["view"]))))


def _hint(error: BaseException, path: str) -> str | None:
    """Why a file that works as a script may have failed as a bot."""
    if isinstance(error, NoKeyboard) or type(error).__name__ == "BdbQuit":
        return "keyboard"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "keyboard"
    if isinstance(error, NameError):
        with open(path, "rb") as file:
            _, guard, below = file.read().rpartition(b"__main__")
        if guard and error.name and error.name.encode() in below:
            return "main"
    return None


def host(path: str, name: str) -> None:
    incoming, outgoing = _take_pipes()
    try:
        _serve(path, name, incoming, outgoing.write)
    except Exception as error:
        if hint := _hint(error, path):
            outgoing.write(_line(type="hint", hint=hint))
        sys.exit("\n".join(own_traceback(error)))


if __name__ == "__main__":
    host(*sys.argv[1:])
