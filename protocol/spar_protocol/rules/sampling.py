"""Deals that fit a view, each as likely as any other.

Drawing cards one by one and retrying on a dead end would favour some deals. So the hidden
places that a known void restricts are filled first, each suit weighted by the exact number of
ways to fill the rest.
"""

from typing import TYPE_CHECKING

from spar_protocol.rules.cards import SUITS, Card
from spar_protocol.rules.hand import Hand
from spar_protocol.rules.view import View

if TYPE_CHECKING:
    from random import Random

Counts = tuple[int, ...]


class Sampler:
    def __init__(self, view: View) -> None:
        self._view = view
        self._by_suit = [[card for card in view.unseen if card.suit == suit] for suit in SUITS]
        self._memo: dict[tuple[int, Counts], int] = {}
        self._known: list[list[Card]] = [[] for _ in view.players]
        self._known[view.seat] += view.cards
        self._plays = [card for _, card in view.plays]
        # A place is (seat, index of its face-down play or None if still held, possible suits).
        places: list[tuple[int, int | None, Counts]] = []
        possible: list[Counts] = [(0, 1, 2, 3)] * view.seats
        left = [view.rules.cards] * view.seats
        own_discards = iter(view.discarded)
        for index, (seat, card) in enumerate(view.plays):
            left[seat] -= 1
            lead = self._plays[index - index % view.seats]
            if lead and (card is None or card.suit != lead.suit):
                possible[seat] = tuple(s for s in possible[seat] if SUITS[s] != lead.suit)
            if card is None and seat == view.seat:
                card = self._plays[index] = next(own_discards)
            if card is None:
                places.append((seat, index, possible[seat]))
            else:
                self._known[seat].append(card)
        for seat in range(view.seats):
            if seat != view.seat:
                places += [(seat, None, possible[seat])] * left[seat]
        self._restricted = [place for place in places if len(place[2]) < len(SUITS)]
        self._free = [seat for seat, _, suits in places if len(suits) == len(SUITS)]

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

    def sample(self, rng: "Random") -> Hand:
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
        hand = Hand(self._view.rules, hands, self._view.dealer)
        for card in plays:
            assert card is not None
            hand.play(card)
        return hand
