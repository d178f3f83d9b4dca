"""The encrypted cards of one hand, as everyone sees them."""

from dataclasses import dataclass, field
from typing import Self

from spar_protocol.crypto.cards import Pair
from spar_protocol.crypto.group import IDENTITY, Point
from spar_protocol.rules.cards import Card


@dataclass
class Deck:
    """One hand's keys, shuffles and shares. A *slot* is a position in the deck once it is cut."""

    hand: int
    owners: list[int]
    """The seat that each slot is dealt to. Later slots are the stock."""
    X: dict[int, Point] = field(default_factory=dict)
    """Each seat's hand key."""
    Y: Point = IDENTITY
    """The joint key."""
    decks: list[list[Pair]] = field(default_factory=list)
    """Seat i shuffles deck i into deck i + 1."""
    cut: list[Pair] = field(default_factory=list)
    shares: dict[int, dict[int, Point]] = field(default_factory=dict)
    """By the seat that gave them, and then by slot."""
    slots: list[Pair] = field(default_factory=list)
    """The dealt cards, each under its owner's key alone."""
    spent: dict[int, Card | None] = field(default_factory=dict)
    """Slots in the order played, with the card if it was face up."""
    led: dict[int, int] = field(default_factory=dict)
    """For each of those, the mask of the suit that it had to follow; 0 for a lead."""

    def copy(self) -> Self:
        growing = self.decks[:], self.cut, self.shares.copy(), self.slots[:]
        played = self.spent.copy(), self.led.copy()
        return type(self)(self.hand, self.owners, self.X.copy(), self.Y, *growing, *played)

    def others_slots(self, seat: int) -> list[int]:
        return [slot for slot, owner in enumerate(self.owners) if owner != seat]

    def unspent(self, seat: int) -> list[int]:
        return [s for s, owner in enumerate(self.owners) if owner == seat and s not in self.spent]
