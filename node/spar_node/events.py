"""What a node tells its player beyond the game itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from spar_protocol import Event, Rules


@dataclass(frozen=True)
class Opened(Event):
    """The table can be joined. Told again if too many wrong guesses change the code."""

    event = "open"
    code: str
    address: str
    """The likeliest of `addresses`, as HOST:PORT."""
    addresses: tuple[str, ...]
    announced: bool
    """False if joiners must give an address."""


@dataclass(frozen=True)
class Lobby(Event):
    """Who has sat down so far."""

    event = "lobby"
    seats: int
    players: tuple[str, ...]
    deciding: tuple[str, ...]
    """Once the table is full, those who have yet to accept the terms."""


@dataclass(frozen=True, kw_only=True)
class Offer(Event):
    """The terms that this node is about to sign."""

    event = "terms"
    you: str
    players: tuple[str, ...]
    rules: Rules
    stake: int
    hands: int
    timeout: int
    dealer: str | None
    totals: Mapping[str, int]
    run_by: Mapping[str, str]
    """Bots, each with the player who runs it and so can see its cards."""
    new_keys: tuple[str, ...]
    """Names that we have met before under another key."""


@dataclass(frozen=True)
class Waiting(Event):
    """Nothing has happened for a second or more. Told again when either list changes."""

    event = "waiting"
    players: tuple[str, ...]
    step: str
    """The kind of message that they owe, or `end` if they have yet to confirm the result."""
    offline: tuple[str, ...]
    """Those of them that no link reaches."""


@dataclass(frozen=True)
class PlayAgain(Event):
    """A new table is possible among `players`: a rematch, or playing on with the totals."""

    event = "again"
    players: tuple[str, ...]
    rematch: bool
    seconds: float
    """How long the others wait for an answer."""


@dataclass(frozen=True)
class Notice(Event):
    """Something that a person should read."""

    event = "notice"
    message: str
