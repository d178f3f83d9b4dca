"""What a player is told beyond the game itself: who is seated, who is awaited, what comes next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from spar_protocol.events import Event
from spar_protocol.printing import spelled_out


@dataclass(frozen=True)
class Lobby(Event):
    """Who has sat down so far."""

    event = "lobby"
    seats: int
    players: tuple[str, ...]
    deciding: tuple[str, ...]
    """Once the table is full, those who have yet to accept the terms."""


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
class Silence(Event):
    """One player has been silent past the table's patience, and the rest can go on without them."""

    event = "silence"
    player: str
    step: str
    """The kind of message that they owe."""
    seconds: int
    cost: int
    """What being voted out now would cost them."""


@dataclass(frozen=True)
class ComeBack(Event):
    """We have been left behind, and can wait for a seat at a later table of `players`."""

    event = "come-back"
    players: tuple[str, ...]


@dataclass(frozen=True)
class Returning(Event):
    """Someone who was left behind at an earlier table would like a seat at the next."""

    event = "returning"
    player: str


@dataclass(frozen=True)
class Notice(Event):
    """Something that a person should read: a stable `code` with its `values`, as for errors."""

    event = "notice"
    message: str
    code: str = ""
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)


def notice(code: str, **values: Any) -> Notice:
    return Notice(spelled_out(code, values), code, values)
