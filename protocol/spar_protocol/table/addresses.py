"""Where each seat listens, as far as we have heard (specs/links.md, Table frames)."""

from collections import Counter

from spar_protocol.table.journal import Moved
from spar_protocol.wire.address import Address

MAX_MOVES = 64
"""Changes of address that one run writes down for a seat. It could reconnect without end."""


class AddressBook(dict[int, tuple[Address, ...]]):
    """By seat. Each link may bring one change."""

    def __init__(self) -> None:
        self._moves: Counter[int] = Counter()
        self._heard_from: set[int] = set()

    def link_up(self, peer: int) -> None:
        self._heard_from.discard(peer)

    def take(self, peer: int, addresses: tuple[Address, ...]) -> list[Moved]:
        """What to write in the journal."""
        is_news = peer not in self._heard_from and self.get(peer) != addresses
        self._heard_from.add(peer)
        if not is_news:
            return []
        self[peer] = addresses
        self._moves[peer] += 1
        return [Moved(peer, addresses)] if self._moves[peer] <= MAX_MOVES else []
