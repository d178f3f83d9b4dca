"""Start the bot that an argument names."""

from functools import partial
from typing import TYPE_CHECKING

from spar_clients.bots.runner import (
    Bot,
    BuiltInRunner,
    ObjectRunner,
    RandomRunner,
    Runner,
    check_seconds,
)
from spar_clients.bots.spec import BuiltIn, PythonFile, parse

if TYPE_CHECKING:
    from spar_clients.bots.sandbox import Sandbox


def start(
    bot: Bot, seconds: float, *, repeatable: bool = False, sandbox: "Sandbox | None" = None
) -> Runner:
    """Blocks until the bot is ready.

    `repeatable` is for a contest on the bare engine. It takes the clock off the default `search`,
    and promises that one thread will use the runner, with no long wait between calls.
    """
    check_seconds(seconds)
    if not isinstance(bot, str):
        return ObjectRunner(bot)
    spec = parse(bot)
    if isinstance(spec, BuiltIn):
        return _built_in(bot, spec, repeatable)

    from spar_clients.bots.fork_server import CAN_FORK, fork_server
    from spar_clients.bots.hosted import HostedRunner, host_command
    from spar_clients.bots.process import Launch, run_command
    from spar_clients.bots.program import ProgramRunner

    # In its own process a file can print, hang or crash without harming ours.
    words = host_command(spec.path, spec.name) if isinstance(spec, PythonFile) else spec.words
    launch: Launch = partial(run_command, words)
    if sandbox:
        launch = partial(sandbox.launch, bot)
    elif repeatable and CAN_FORK and isinstance(spec, PythonFile):
        launch = partial(fork_server.fork, spec.path, spec.name)
    runner = HostedRunner if isinstance(spec, PythonFile) else ProgramRunner
    return runner(bot, launch, seconds, attended=repeatable)


def _built_in(name: str, spec: BuiltIn, repeatable: bool) -> Runner:
    if spec.name == "random":
        return RandomRunner(name)
    if spec.name == "steady":
        from spar_clients.bots.strategies.steady import choose

        return BuiltInRunner(name, lambda view, _: choose(view))

    from spar_clients.bots.strategies.search import DEFAULT, UNTIMED, Budget, search

    if spec.samples or spec.seconds:
        budget = Budget(samples=spec.samples, seconds=spec.seconds)
    else:
        budget = UNTIMED if repeatable else DEFAULT
    if spec.name == "expert":
        from spar_clients.bots.strategies.expert import expert
        from spar_clients.bots.strategies.weights import Weights

        own = Weights.read(spec.table) if spec.table else None
        return BuiltInRunner(name, partial(expert, budget=budget, own=own))
    return BuiltInRunner(name, partial(search, budget=budget))
