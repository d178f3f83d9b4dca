"""`spar rules` and `spar judge`."""

import io
import shutil
import sys
from contextlib import ExitStack, closing
from typing import Annotated, cast

import typer
from typer import Argument, Option

from spar_clients.cli.options import Json
from spar_clients.cli.output import Exit, emit, say

app = typer.Typer()


@app.command()
def rules(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A game, or a TOML file of house rules.")
    ] = None,
    toml: Annotated[bool, Option("--toml", help="Print it as house rules to edit.")] = False,
    json: Json = False,
) -> Exit:
    """List the games, or explain one."""
    from spar_clients.explain import catalogue, explain
    from spar_clients.house_rules import load_rules, to_toml
    from spar_clients.wording import folded
    from spar_protocol import PRESETS

    listing = name is None and not toml
    games = list(PRESETS.values()) if listing else [load_rules("spar" if name is None else name)]
    if json:
        for game in games:
            line = {"event": "rules", "name": game.name, "max_players": game.max_seats}
            line |= {"rules": game.to_json(), "explanation": explain(game)}
            emit({**line, "toml": to_toml(game) + "\n"} if toml else line)
    elif toml:
        say(to_toml(games[0]))
    elif listing:
        say("\n".join(catalogue(games)))
        say("\n6=3: a trick won with a six is worth 3 points, not 1.")
        say("`spar rules NAME` explains a game; `spar play --rules NAME` plays it.")
    else:
        width = min(shutil.get_terminal_size().columns, 80) - 1
        say(games[0].title)
        for paragraph in explain(games[0]):
            say("\n" + "\n".join(folded(paragraph, width)))
    return Exit.DONE


@app.command()
def judge(
    file: Annotated[
        str, Argument(metavar="FILE", help="JSON Lines, a hand to a line; - is standard input.")
    ],
    json: Json = False,
) -> Exit:
    """Score written-down hands.

    \b
    Each line is answered with a line of JSON. A line looks like this:
      {"rules":"spar","dealer":1,"hands":[["6C",...],[...]],"plays":["6C",...]}
    Exit status: 0 all legal, 1 some hand refused, 2 some line unreadable.
    """
    from spar_clients.judge import judge_file
    from spar_protocol import BadInput

    statuses = set()
    with ExitStack() as stack:
        source = sys.stdin.buffer if file == "-" else stack.enter_context(open(file, "rb"))
        answers = judge_file(cast(io.BufferedReader, source))
        for answer in stack.enter_context(closing(answers)):
            emit(answer)
            by_error = {None: Exit.DONE, "bad-input": Exit.BAD_INPUT}
            statuses.add(by_error.get(answer.get("error"), Exit.CHECK_FAILED))
    if not statuses:
        raise BadInput(f"{'standard input' if file == '-' else file} holds no hands")
    return max(statuses)
