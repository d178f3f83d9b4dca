"""The effects that only the lobby has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from spar_protocol.errors import SparError
from spar_protocol.match.terms import Terms
from spar_protocol.notices import Notice, notice
from spar_protocol.wire.frames import Address


@dataclass(frozen=True)
class Booking:
    """Write a journal for this seat, so that it can be resumed, before anything more is sent."""

    terms: Terms
    secret: bytes = field(repr=False)
    link_key: bytes = field(repr=False)
    addresses: Mapping[int, tuple[Address, ...]]


def older_programs(players: tuple[str, ...]) -> Notice:
    """Told just before terms that are in an older version than we would have liked."""
    return notice("older-programs-at-the-table", players=players)


class Unbook(NamedTuple):
    """Erase that journal. Nothing has been signed from it."""


class SitDown(NamedTuple):
    """The lobby is over, and these of its links carry on at the table."""

    peers: tuple[int, ...]


class Fail(NamedTuple):
    """The lobby is over, and we have no seat."""

    error: SparError
