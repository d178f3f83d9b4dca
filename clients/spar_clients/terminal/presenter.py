"""The terminal's part in sitting down at a table."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from spar_clients.session.seating import Choices, Presenter
from spar_clients.terminal.printer import printer
from spar_node import Player
from spar_protocol import Event


def presenter(json: bool) -> Presenter:
    def person(choices: Choices) -> AbstractAsyncContextManager[Player]:
        from spar_clients.terminal.player import TerminalPlayer  # a bot's node needs no rich

        return TerminalPlayer(stones=choices.stones, teach=choices.teach, json=json)

    def onlooker(choices: Choices) -> Callable[[Event], None] | None:
        return printer(json, choices.stones) if json or choices.bot else None

    return Presenter(person, onlooker)
