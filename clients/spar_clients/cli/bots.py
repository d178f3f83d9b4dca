"""`spar arena` and `spar bot check`."""

from contextlib import ExitStack
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from spar_clients.cli.options import Game, Json
from spar_clients.cli.output import Exit, emit, say, warn

app = typer.Typer()
_bot = typer.Typer(help="Test a bot of your own.")
app.add_typer(_bot, name="bot")

_BOT_HELP = "random, steady, search, FILE.py[:Name] or 'cmd:COMMAND LINE'."
_Seconds = Annotated[float, Option(metavar="T", help="A bot's time limit for each move.")]


@app.command()
def arena(
    bots: Annotated[list[str], Argument(metavar="BOT BOT...", help=f"One a seat: {_BOT_HELP}")],
    rules: Game = "spar",
    hands: Annotated[int, Option(metavar="N", help="Rounded up to whole deals.")] = 1000,
    seed: Annotated[int, Option(metavar="S", help="Fixes the deals and the bots' luck.")] = 0,
    jobs: Annotated[
        int | None, Option(metavar="J", help="Processes; by default, one for each core.")
    ] = None,
    seconds: _Seconds = 5,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Write every hand, as `spar judge` reads it.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
    json: Json = False,
) -> Exit:
    """Compare bots. Each deal is replayed with every bot in every seat."""
    from dataclasses import replace

    from spar_clients.arena import display
    from spar_clients.arena.contest import check_contest, run_arena
    from spar_clients.arena.executors import cluster, usable_cores
    from spar_clients.bots.spec import absolute
    from spar_clients.house_rules import load_rules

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
    standings = [replace(s, bot=bot) for s, bot in zip(standings, bots, strict=True)]
    for complaint in display.complaints(standings):
        warn(complaint)
    if standings[0].hands < hands:
        warn("Stopped early: a bot failed hand after hand. `spar bot check BOT` says what to mend.")
    if json:
        for line in display.json_lines(standings, game, seed):
            emit(line)
    else:
        say("\n".join(display.text_lines(standings, game, seed)))
    return Exit.BOT_FAILED if any(standing.reports for standing in standings) else Exit.DONE


@_bot.command()
def check(
    bot: Annotated[str, Argument(metavar="BOT", help=_BOT_HELP)],
    seconds: _Seconds = 5,
    json: Json = False,
) -> Exit:
    """Try a bot on every game and size of table, and say what to mend."""
    from spar_clients.bots.check import Problem, check
    from spar_clients.bots.runner import quoted
    from spar_protocol import printable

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
            verdict = ", ".join(kinds) or "ok"
            say(f"{trial.rules:13}{trial.hands:3} hands, slowest move {slowest:6.1f} ms  {verdict}")
    if json:
        problems = [
            {"kind": kind, "message": problem.message, "advice": problem.advice}
            for kind, problem in found.items()
        ]
        emit({"event": "result", "bot": bot, "ok": not found, "problems": problems})
    elif found:
        for problem in found.values():
            say(f"\n{problem.message}\nTo mend: {problem.advice}")
    else:
        say("\n".join([*quoted("stderr", standard_error), f"\n{printable(bot)} is ready to play."]))
    return Exit.CHECK_FAILED if found else Exit.DONE
