"""What the other seats may hold, as a mask for each seat, with a weight for each deal.

`View.sample` draws evenly and replays the hand. A search needs neither, and gets through more
than twice the deals by drawing unevenly and making up for it in the weight.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations

from spar_protocol import View
from spar_protocol.rules.cards import SUIT_MASKS, cards_of, mask_of
from spar_protocol.rules.tricks import voids

Weighted = tuple[list[int], int]


class Deals:
    """Draws or lists the deals that fit one view."""

    def __init__(self, view: View) -> None:
        self._unseen = mask_of(view.unseen)
        self._known = [0] * view.seats
        self._known[view.seat] = mask_of(view.cards)
        void_now, void_then = voids(view.plays, view.seats)
        possible = [self._unseen & ~void for void in void_now]
        sizes = [view.rules.cards] * view.seats
        self._face_down: list[int] = []
        """For each card of the others that will never be shown, the cards that it could be."""
        for (seat, card), void in zip(view.plays, void_then, strict=True):
            sizes[seat] -= 1
            if card is None and seat != view.seat:
                self._face_down.append(self._unseen & ~void)
        others = [seat for seat in range(view.seats) if seat != view.seat]
        for seat, _ in view.out:  # its cards are as good as face down: counted, but not dealt
            others.remove(seat)
            self._face_down += [possible[seat]] * sizes[seat]
        # The seat with least choice goes first, so that few draws meet a dead end.
        self._others = sorted(
            ((s, possible[s], sizes[s]) for s in others),
            key=lambda other: other[1].bit_count(),
        )
        self._fillings: dict[tuple[int, ...], int] = {}

    def at_most(self) -> int:
        return math.prod(math.comb(cards.bit_count(), size) for _, cards, size in self._others)

    def draw(self, random: Callable[[], float]) -> Weighted:
        """A weight of 0 marks a dead end, and a deal that must not be used."""
        held, free, weight = self._known[:], self._unseen, 1
        for seat, possible, size in self._others:
            pile = list(cards_of(possible & free))
            if len(pile) < size:
                return held, 0
            weight *= math.comb(len(pile), size)
            cards = 0
            for _ in range(size):
                cards |= 1 << pile.pop(int(random() * len(pile)))
            held[seat] = cards
            free ^= cards
        return held, weight * self._ways(0, free)

    def every(self) -> list[Weighted]:
        return [deal for deal in self._extend(0, self._known, self._unseen) if deal[1]]

    def _extend(self, dealt: int, held: list[int], free: int) -> Iterator[Weighted]:
        if dealt == len(self._others):
            yield held, self._ways(0, free)
            return
        seat, possible, size = self._others[dealt]
        for cards in map(mask_of, combinations(cards_of(possible & free), size)):
            yield from self._extend(
                dealt + 1, [*held[:seat], cards, *held[seat + 1 :]], free ^ cards
            )

    def _ways(self, place: int, free: int) -> int:
        """In how many ways the `free` cards can fill the face-down places from `place` on."""
        if place == len(self._face_down):
            return 1
        key = (place, *[(free & suit).bit_count() for suit in SUIT_MASKS])
        if key not in self._fillings:
            piles = [pile for suit in SUIT_MASKS if (pile := free & suit & self._face_down[place])]
            self._fillings[key] = sum(
                pile.bit_count() * self._ways(place + 1, free ^ (pile & -pile)) for pile in piles
            )
        return self._fillings[key]
