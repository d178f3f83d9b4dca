"""Deals that fit a view, each as likely as any other.

Drawing cards one by one and retrying on a dead end would favour some deals. So the gaps in
the view that a known void restricts are filled first, each suit weighted by the exact number of
ways to fill the rest.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from spar_protocol.rules.cards import SUIT_MASKS, SUITS, Card
from spar_protocol.rules.games import Rules
from spar_protocol.rules.tricks import Plays, voids

if TYPE_CHECKING:
    from random import Random

Counts = tuple[int, ...]


def _suits_outside(void: int) -> Counts:
    return tuple(suit for suit, mask in enumerate(SUIT_MASKS) if not mask & void)


class Sampler:
    """Fills in what one seat cannot see: the others' hands and their face-down cards."""

    def __init__(
        self,
        rules: Rules,
        seats: int,
        own_seat: int,
        plays: Plays,
        *,
        held: Iterable[Card],
        discarded: Iterable[Card],
        unseen: Sequence[Card],
    ) -> None:
        self._by_suit = [[card for card in unseen if card.suit == suit] for suit in SUITS]
        self._memo: dict[tuple[int, Counts], int] = {}
        self._known: list[list[Card]] = [[] for _ in range(seats)]
        self._known[own_seat] += held
        self._plays = [card for _, card in plays]
        # A gap is (seat, index of its face-down play or None if still held, possible suits).
        gaps: list[tuple[int, int | None, Counts]] = []
        void_now, void_then = voids(plays, seats)
        left = [rules.cards] * seats
        own_discards = iter(discarded)
        for index, (seat, card) in enumerate(plays):
            left[seat] -= 1
            if card is None and seat == own_seat:
                card = self._plays[index] = next(own_discards)
            if card is None:
                gaps.append((seat, index, _suits_outside(void_then[index])))
            else:
                self._known[seat].append(card)
        for seat in range(seats):
            if seat != own_seat:
                gaps += [(seat, None, _suits_outside(void_now[seat]))] * left[seat]
        self._restricted = [gap for gap in gaps if len(gap[2]) < len(SUITS)]
        self._free = [seat for seat, _, suits in gaps if len(suits) == len(SUITS)]

    def _ways(self, filled: int, counts: Counts) -> int:
        if filled == len(self._restricted):
            return 1
        if (filled, counts) not in self._memo:
            self._memo[filled, counts] = sum(self._weights(filled, counts))
        return self._memo[filled, counts]

    def _weights(self, filled: int, counts: Counts) -> list[int]:
        return [
            counts[s]
            and counts[s] * self._ways(filled + 1, (*counts[:s], counts[s] - 1, *counts[s + 1 :]))
            for s in self._restricted[filled][2]
        ]

    def sample(self, rng: "Random") -> tuple[list[list[Card]], list[Card]]:
        """The cards dealt to each seat, and every card played so far."""
        piles = [cards[:] for cards in self._by_suit]
        hands = [cards[:] for cards in self._known]
        plays = self._plays[:]
        for filled, (seat, index, suits) in enumerate(self._restricted):
            weights = self._weights(filled, tuple(map(len, piles)))
            pile = piles[rng.choices(suits, weights)[0]]
            hands[seat].append(pile.pop(rng.randrange(len(pile))))
            if index is not None:
                plays[index] = hands[seat][-1]
        rest = [card for pile in piles for card in pile]
        for seat, drawn in zip(self._free, rng.sample(rest, len(self._free)), strict=True):
            hands[seat].append(drawn)
        return hands, [card for card in plays if card is not None]
