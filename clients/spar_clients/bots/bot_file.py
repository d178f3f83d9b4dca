"""Load a bot's Python file much as `python FILE` would, and find the bot in it."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

MODULE = "spar_bot"
PATH_VARIABLE = "SPAR_BOT_FILE"


class Unusable(Exception):
    """The file holds no bot that can play. Our parent words it, in the person's language."""

    def __init__(self, code: str, /, **values: str) -> None:
        self.code, self.values = code, values


class _Main(ModuleType):
    """`__main__`, in which `pickle` looks for the classes of a model that `python FILE` saved."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # with a `__file__`, multiprocessing would run it a second time
            raise AttributeError(name)
        return getattr(sys.modules[MODULE], name)


def load(path: str, name: str) -> tuple[Callable[..., object], Callable[..., object] | None]:
    """The bot's `choose`, and its `notice` if it has one."""
    sys.argv = [path]
    sys.path[:0] = os.path.dirname(path), os.path.join(os.path.dirname(__file__), "importable")
    os.environ[PATH_VARIABLE] = path
    sys.modules["__main__"] = _Main("__main__")
    module, file = run_file(path), os.path.basename(path)
    bot = _find(module, name, file)
    if isinstance(bot, type):
        bot = bot()
    choose = getattr(bot, "choose", bot)
    notice = getattr(module if inspect.isfunction(bot) else bot, "notice", None)
    if not callable(choose):
        raise Unusable("bot-in-file-cannot-choose", file=file)
    if inspect.iscoroutinefunction(choose) or inspect.iscoroutinefunction(notice):
        raise Unusable("async-bot-in-file", file=file)
    return choose, notice if callable(notice) else None


def run_file(path: str) -> ModuleType:
    loader: Any = SourceFileLoader(MODULE, path)  # the stubs for Python 3.15 reject its type
    spec = importlib.util.spec_from_file_location(MODULE, path, loader=loader)
    assert spec
    module = sys.modules[MODULE] = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True  # cached bytecode misses an edit made within the second
    loader.exec_module(module)
    return module


def _find(module: ModuleType, name: str, file: str) -> object:
    if name:
        if not hasattr(module, name):
            raise Unusable("no-such-name-in-bot-file", file=file, name=name)
        return getattr(module, name)
    if hasattr(module, "choose"):
        return module.choose
    own = {
        key: value
        for key, value in vars(module).items()
        if getattr(value, "__module__", None) == MODULE and key[0] != "_" and key != "notice"
    }
    found = [k for k, value in own.items() if inspect.isclass(value) and hasattr(value, "choose")]
    found = found or [key for key, value in own.items() if callable(value)]
    if not found:
        raise Unusable("no-bot-in-file", file=file)
    if len(found) > 1:
        raise Unusable("several-bots-in-file", file=file, names=", ".join(found), first=found[0])
    return own[found[0]]
