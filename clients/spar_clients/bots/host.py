"""The process in which a Python bot file runs: it speaks specs/bots.md on the file's behalf."""

import importlib.util
import inspect
import io
import json
import os
import random
import reprlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TextIO

from spar_clients.bots.decoding import event_from, view_from
from spar_clients.bots.runner import own_traceback
from spar_protocol import Card

_MODULE = "spar_bot"


class _Unusable(Exception):
    """The file holds no bot that can play. Our parent words it, in the person's language."""

    def __init__(self, code: str, /, **values: str) -> None:
        self.code, self.values = code, values


def _take_pipes() -> tuple[TextIO, TextIO]:
    """Keep the real pipes to ourselves, so that nothing the bot prints or reads can touch them."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace", write_through=True)
    sys.stdout = sys.stderr
    return open(incoming, encoding="utf-8"), open(outgoing, "w", encoding="utf-8", buffering=1)


def _import(path: str) -> ModuleType:
    from importlib.machinery import SourceFileLoader

    loader: Any = SourceFileLoader(_MODULE, path)  # the stubs for Python 3.15 reject its type
    spec = importlib.util.spec_from_file_location(_MODULE, path, loader=loader)
    assert spec
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(spec)
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))  # as for a script, so its neighbours import
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within the second
    loader.exec_module(module)
    return module


def _find(module: ModuleType, name: str, file: str) -> object:
    if name:
        if not hasattr(module, name):
            raise _Unusable("no-such-name-in-bot-file", file=file, name=name)
        return getattr(module, name)
    if hasattr(module, "choose"):
        return module.choose
    own = {
        key: value
        for key, value in vars(module).items()
        if getattr(value, "__module__", None) == _MODULE and key[0] != "_" and key != "notice"
    }
    found = [k for k, value in own.items() if inspect.isclass(value) and hasattr(value, "choose")]
    found = found or [key for key, value in own.items() if callable(value)]
    if not found:
        raise _Unusable("no-bot-in-file", file=file)
    if len(found) > 1:
        raise _Unusable("several-bots-in-file", file=file, names=", ".join(found), first=found[0])
    return own[found[0]]


def _load(path: str, name: str) -> tuple[Callable[..., object], Callable[..., object] | None]:
    module, file = _import(path), os.path.basename(path)
    bot = _find(module, name, file)
    if isinstance(bot, type):
        bot = bot()
    choose = getattr(bot, "choose", bot)
    notice = getattr(module if inspect.isfunction(bot) else bot, "notice", None)
    if not callable(choose):
        raise _Unusable("bot-in-file-cannot-choose", file=file)
    if inspect.iscoroutinefunction(choose) or inspect.iscoroutinefunction(notice):
        raise _Unusable("async-bot-in-file", file=file)
    return choose, notice if callable(notice) else None


def _serve(path: str, name: str, incoming: TextIO, outgoing: TextIO) -> None:
    def say(**message: Any) -> None:
        outgoing.write(json.dumps(message) + "\n")

    random.seed(0)  # what a bot draws while it loads must repeat too
    try:
        choose, notice = _load(path, name)
    except _Unusable as error:
        say(type="ready", unusable=error.code, values=error.values)
        return
    say(type="ready", listens=notice is not None)
    for line in incoming:
        message = json.loads(line)
        if message["type"] == "event" and notice:
            notice(event_from(message))
        elif message["type"] == "turn":
            random.seed(message.get("seed"))
            card = choose(view_from(message["view"]))
            if card is None or type(card) is int:
                say(id=message["id"], play=card)
            else:
                written = str(card)[:100] if isinstance(card, Card | str) else reprlib.repr(card)
                say(id=message["id"], play=written)


def main() -> None:
    try:
        _serve(sys.argv[1], sys.argv[2], *_take_pipes())
    except Exception as error:
        sys.exit("\n".join(own_traceback(error)))


if __name__ == "__main__":
    main()
