"""One blocking interface over every kind of bot, and the kinds that run in this process."""

import inspect
import random
import reprlib
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol

from spar_clients.bots.errors import BotCrashed, BotPlayedIllegally
from spar_protocol import BadInput, Card, Event, View, printable

MAX_SECONDS = 3600
QUOTED_LINES = 12


class Chooser(Protocol):
    def choose(self, view: View, /) -> Card | str: ...


Bot = str | Callable[[View], Card | str] | Chooser | type[Any]
"""A BOT argument, a function of the view, or a class or object with `choose`."""


class Runner(ABC):
    """A started bot. `choose` returns a legal card or raises `BotError`."""

    name: str
    listens = False
    """Whether `notice` does anything, so that callers can skip making events."""

    @abstractmethod
    def choose(self, view: View, seed: int | None = None) -> Card:
        """`seed` is given where the choice should repeat."""

    def notice(self, event: Event) -> None:  # noqa: B027
        pass

    def close(self) -> None:  # noqa: B027
        pass

    def stray_output(self) -> list[str]:
        """The first lines on standard output that were no answer."""
        return []

    def standard_error(self) -> list[str]:
        """The last lines on standard error."""
        return []

    def checked(self, answer: object, view: View) -> Card:
        if isinstance(answer, Card | str):
            written = str(answer)
            for card in view.legal:
                if str(card) == written:
                    return card
        if not isinstance(answer, Card | str) or str(answer) not in map(str, view.rules.pack):
            fault = f"{reprlib.repr(answer)} is not a card of this pack, written like 6C or TD"
        elif str(answer) in map(str, view.cards):
            fault = f"{answer} does not follow suit"
        else:
            fault = f"it does not hold {answer}"
        legal = " ".join(map(str, view.legal))
        raise BotPlayedIllegally(self.report(f"played an illegal card: {fault} (legal: {legal})"))

    def report(self, what: str) -> str:
        return "\n".join(
            [
                f"bot {printable(self.name)} {printable(what, 600)}",
                *quoted("stdout, not an answer", self.stray_output()),
                *quoted("stderr", self.standard_error()),
            ]
        )


def quoted(source: str, lines: list[str]) -> list[str]:
    return [f"  {source} | {printable(line.expandtabs(4))}" for line in lines[-QUOTED_LINES:]]


class BuiltInRunner(Runner):
    def __init__(self, name: str, choose: Callable[[View, random.Random], Card]) -> None:
        self.name = name
        self._choose = choose
        self._rng = random.Random()

    def choose(self, view: View, seed: int | None = None) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        if seed is not None:
            self._rng.seed(seed)
        return self._choose(view, self._rng)


class ObjectRunner(Runner):
    """A function, class or object of the caller's own."""

    def __init__(self, bot: object) -> None:
        self.name = name_of(bot)
        if isinstance(bot, type):
            bot = self._call(bot)
        choose = getattr(bot, "choose", bot)
        if not callable(choose):
            raise BadInput(f"{self.name} is no bot: it needs a method choose(self, view)")
        if inspect.iscoroutinefunction(choose):
            raise BadInput(f"{self.name} must use plain def; for async, subclass spar_node.Player")
        self._choose: Callable[[View], object] = choose
        self._notice: Callable[[Event], object] | None = getattr(bot, "notice", None)
        self.listens = callable(self._notice)

    def choose(self, view: View, seed: int | None = None) -> Card:
        if seed is not None:
            random.seed(seed)
        return self.checked(self._call(self._choose, view), view)

    def notice(self, event: Event) -> None:
        if callable(self._notice):
            self._call(self._notice, event)

    def _call(self, function: Callable[..., object], *arguments: object) -> object:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            *frames, cause = own_traceback(error)
            lines = [self.report(f"crashed: {cause}"), *quoted("raised", frames)]
            raise BotCrashed("\n".join(lines)) from error


def own_traceback(error: BaseException) -> list[str]:
    """Where a bot raised and what, without our own frames."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)[1:]
        if not frame.filename.startswith("<frozen") and not frame.filename.endswith("host.py")
    ]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return "".join(lines).splitlines()


def name_of(bot: object) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def check_seconds(seconds: float) -> None:
    if not 0 < seconds <= MAX_SECONDS:
        raise BadInput(f"a bot's time for a move must be above 0 and at most {MAX_SECONDS} seconds")
