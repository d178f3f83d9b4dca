"""`spar arena` and `spar bot check`."""

from contextlib import ExitStack
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from spar_clients.cli.exits import Exit
from spar_clients.cli.options import Game, Json
from spar_clients.terminal.output import emit, say, warn
from spar_clients.text import helps

app = typer.Typer()
_bot = typer.Typer(help=helps.BOT_GROUP)
app.add_typer(_bot, name="bot")

_Seconds = Annotated[float, Option(metavar="T", help=helps.BOT_SECONDS)]


@app.command(help=helps.ARENA)
def arena(
    bots: Annotated[list[str], Argument(metavar="BOT BOT...", help=helps.ARENA_BOTS)],
    rules: Game = "spar",
    hands: Annotated[int, Option(metavar="N", help=helps.ARENA_HANDS)] = 1000,
    seed: Annotated[int, Option(metavar="S", help=helps.ARENA_SEED)] = 0,
    jobs: Annotated[int | None, Option(metavar="J", help=helps.ARENA_JOBS)] = None,
    seconds: _Seconds = 5,
    save: Annotated[Path | None, Option(metavar="FILE", help=helps.ARENA_SAVE)] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help=helps.ARENA_SCHEDULER)] = None,
    json: Json = False,
) -> Exit:
    from dataclasses import replace

    from spar_clients.arena import display
    from spar_clients.arena.contest import check_contest, run_arena
    from spar_clients.arena.executors import cluster, usable_cores
    from spar_clients.bots.spec import absolute
    from spar_clients.reading.house_rules import load_rules
    from spar_clients.text.arena import stopped_early
    from spar_protocol import SparError

    game, jobs = load_rules(rules), usable_cores() if jobs is None else jobs
    check_contest(bots, game, hands, jobs, seconds)  # before --save empties its file
    # A cluster's workers have a working directory of their own.
    specs = bots if scheduler is None else [absolute(bot) for bot in bots]
    typed = dict(zip(specs, bots, strict=True))
    with ExitStack() as stack:
        executor = None if scheduler is None else stack.enter_context(cluster(scheduler))
        file = stack.enter_context(save.open("w", encoding="ascii")) if save else None
        advance = stack.enter_context(display.progress_bar(hands + -hands % len(bots), not json))

        def on_hand(line: dict[str, Any]) -> None:
            advance()
            if file:
                line["bots"] = [typed[spec] for spec in line["bots"]]
                file.write(dumps(line, separators=(",", ":")) + "\n")

        try:
            standings = run_arena(
                specs,
                rules=game,
                hands=hands,
                seed=seed,
                jobs=jobs,
                seconds=seconds,
                executor=executor,
                on_hand=on_hand,
            )
        except SparError as error:
            if error.values.get("bot") in typed:
                error.values = {**error.values, "bot": typed[error.values["bot"]]}
            raise
    standings = [replace(s, bot=bot) for s, bot in zip(standings, bots, strict=True)]
    for complaint in display.complaints(standings):
        warn(complaint)
    if standings[0].hands < hands:
        warn(stopped_early())
    if json:
        for line in display.json_lines(standings, game, seed):
            emit(line)
    else:
        say("\n".join(display.text_lines(standings, game, seed)))
    return Exit.BOT_FAILED if any(standing.reports for standing in standings) else Exit.DONE


@_bot.command(help=helps.CHECK)
def check(
    bot: Annotated[str, Argument(metavar="BOT", help=helps.CHECK_BOT)],
    seconds: _Seconds = 5,
    json: Json = False,
) -> Exit:
    from spar_clients.bots.check import Problem, check
    from spar_clients.text import bots as text

    found: dict[str, Problem] = {}
    standard_error: list[str] = []
    for trial in check(bot, seconds):
        kinds, slowest = [problem.kind for problem in trial.problems], 1000 * trial.slowest
        standard_error = list(trial.standard_error) or standard_error
        for problem in trial.problems:
            found.setdefault(problem.kind, problem)
        if json:
            line = {"event": "check", "rules": trial.rules, "hands": trial.hands}
            emit({**line, "max_ms": round(slowest, 3), "problems": kinds})
        else:
            say(text.trial(trial.rules, trial.hands, slowest, kinds))
    if json:
        problems = [
            {"kind": kind, "message": problem.message, "advice": problem.advice}
            for kind, problem in found.items()
        ]
        emit({"event": "result", "bot": bot, "ok": not found, "problems": problems})
    elif found:
        for problem in found.values():
            say(text.to_mend(problem.message, problem.advice))
    else:
        say(text.ready(bot, standard_error))
    return Exit.CHECK_FAILED if found else Exit.DONE
