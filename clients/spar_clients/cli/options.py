"""Options that several commands share. Nothing here may be slow to import."""

from typing import Annotated

from typer import Option

from spar_clients.text import helps

Json = Annotated[bool, Option("--json", help=helps.JSON_OPTION)]
Web = Annotated[bool, Option("--web", help=helps.WEB_OPTION)]
Game = Annotated[str, Option("--rules", metavar="R", help=helps.GAME_OPTION)]
