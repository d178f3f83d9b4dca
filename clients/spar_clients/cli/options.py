"""Options that several commands share. Nothing here may be slow to import."""

from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print only JSON Lines.")]
Game = Annotated[
    str, Option("--rules", metavar="R", help="A game from `spar rules`, or a TOML file.")
]
