"""Start the bot that an argument names."""

import sys
from functools import partial

from spar_clients.bots.runner import Bot, BuiltInRunner, ObjectRunner, Runner, check_seconds
from spar_clients.bots.spec import BuiltIn, PythonFile, parse


def start(bot: Bot, seconds: float, *, repeatable: bool = False) -> Runner:
    """Blocks until the bot is ready. `repeatable` takes the clock off the default `search`."""
    check_seconds(seconds)
    if not isinstance(bot, str):
        return ObjectRunner(bot)
    spec = parse(bot)
    if isinstance(spec, BuiltIn):
        return _built_in(bot, spec, repeatable)

    from spar_clients.bots.program import ProgramRunner

    if isinstance(spec, PythonFile):
        # In its own process a file can print, hang or crash without harming ours.
        host = (sys.executable, "-P", "-m", "spar_clients.bots.host", spec.path, spec.name)
        return ProgramRunner(bot, host, seconds, hosted=True)
    return ProgramRunner(bot, spec.words, seconds)


def _built_in(name: str, spec: BuiltIn, repeatable: bool) -> Runner:
    if spec.name == "random":
        return BuiltInRunner(name, lambda view, rng: rng.choice(view.legal))
    if spec.name == "steady":
        from spar_clients.bots.strategies.steady import choose

        return BuiltInRunner(name, lambda view, _: choose(view))

    from spar_clients.bots.strategies.search import DEFAULT, UNTIMED, Budget, search

    if spec.samples or spec.seconds:
        budget = Budget(samples=spec.samples, seconds=spec.seconds)
    else:
        budget = UNTIMED if repeatable else DEFAULT
    return BuiltInRunner(name, partial(search, budget=budget))
