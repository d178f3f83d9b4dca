"""The commands that sit down at a table."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from spar_clients.cli.options import Game, Json
from spar_clients.cli.output import Exit, exit_for

app = typer.Typer()

Players = Annotated[int, Option(metavar="N", help="Seats at the table, 2 to 7.")]
Name = Annotated[str | None, Option("--name", metavar="NAME", help="Your name; it is remembered.")]
Bot = Annotated[
    str | None,
    Option(
        "--bot",
        metavar="BOT",
        help="Let a bot play your seat: random, steady, search, FILE.py[:Name] or cmd:COMMAND.",
    ),
]
Seconds = Annotated[float, Option(metavar="S", help="How long your bot may take over a card.")]
Opponent = Annotated[str, Option(metavar="BOT", help="What plays the bots' seats.")]
Listen = Annotated[str | None, Option(metavar="HOST:PORT", help="Where the others reach you.")]
Target = Annotated[int | None, Option(metavar="T", help="Points that win the match.")]
Stake = Annotated[
    int, Option(metavar="S", help="Play each hand for this stake.", show_default=False)
]
Hands = Annotated[int, Option(metavar="K", help="Hands to play for the stake.", show_default=False)]
Stones = Annotated[bool, Option("--stones", help="Show the score as stones.")]
PlayOn = Annotated[
    bool, Option("--play-on", help="Have your bot play on at a new table if someone drops out.")
]


@app.command()
def play(
    players: Players = 2,
    rules: Game = "spar",
    target: Target = None,
    stake: Stake = 0,
    hands: Hands = 0,
    opponent: Opponent = "steady",
    name: Name = None,
    stones: Stones = False,
    json: Json = False,
) -> Exit:
    """Play against bots on this machine, and learn the game as you go."""
    from spar_clients import seating

    choices = seating.Choices(stones=stones, teach=True, bots=players - 1, opponent=opponent)
    result = seating.host(
        choices,
        json,
        seating.game(rules, target, stake),
        players=players,
        stake=stake,
        hands=hands,
        name=name,
        listen="127.0.0.1:0",
        announce=False,
    )
    return exit_for(result.status)


@app.command("open")
def open_(
    players: Players,
    rules: Game = "spar",
    target: Target = None,
    stake: Stake = 0,
    hands: Hands = 0,
    dealer: Annotated[str | None, Option(metavar="NAME", help="Who deals first.")] = None,
    bots: Annotated[int, Option(metavar="N", min=0, help="Seats to fill with bots.")] = 0,
    opponent: Opponent = "steady",
    timeout: Annotated[
        int, Option(metavar="SECONDS", help="How long to wait for a silent player.")
    ] = 600,
    name: Name = None,
    bot: Bot = None,
    seconds: Seconds = 30,
    play_on: PlayOn = False,
    listen: Listen = None,
    no_announce: Annotated[bool, Option("--no-announce", help="Use no mDNS.")] = False,
    stones: Stones = False,
    json: Json = False,
) -> Exit:
    """Open a table, and print the line that your friends type."""
    from spar_clients import seating

    choices = seating.Choices(bot, seconds, play_on, stones, bots=bots, opponent=opponent)
    result = seating.host(
        choices,
        json,
        seating.game(rules, target, stake),
        players=players,
        stake=stake,
        hands=hands,
        timeout=timeout,
        dealer=dealer,
        name=name,
        listen=listen,
        announce=not no_announce,
    )
    return exit_for(result.status)


@app.command()
def join(
    code: Annotated[list[str], Argument(metavar="CODE", help="The number and three words.")],
    at: Annotated[str | None, Option(metavar="HOST:PORT", help="The table's address.")] = None,
    name: Name = None,
    bot: Bot = None,
    seconds: Seconds = 30,
    play_on: PlayOn = False,
    listen: Listen = None,
    stones: Stones = False,
    json: Json = False,
) -> Exit:
    """Sit down at a friend's table."""
    from spar_clients import seating

    choices = seating.Choices(bot, seconds, play_on, stones)
    return exit_for(seating.join(choices, json, " ".join(code), at, name, listen).status)


@app.command()
def resume(
    table: Annotated[
        str | None, Argument(metavar="[TABLE]", help="The start of its id. [default: the latest]")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Where another player listens now.")
    ] = None,
    listen: Listen = None,
    bot: Bot = None,
    seconds: Annotated[float | None, Option(metavar="S", help="A new limit for your bot.")] = None,
    json: Json = False,
) -> Exit:
    """Take your seat again, with the options it had."""
    from spar_clients import seating

    return exit_for(seating.resume(table, json, at, listen, bot, seconds).status)


@app.command()
def demo(
    players: Annotated[int | None, Option(metavar="N", help="2 to 7. [default: 4]")] = None,
    rules: Game = "spar",
    record: Annotated[Path | None, Option(metavar="FILE", help="Where to keep the record.")] = None,
    json: Json = False,
) -> Exit:
    """Watch bots play a match, each in a process of its own."""
    from spar_clients.demo import run_demo
    from spar_clients.house_rules import load_rules

    game = load_rules(rules)
    seats = min(4, game.max_seats) if players is None else players
    return exit_for(run_demo(game, seats, record, json).status)
