"""What the others' play suggests about their cards, and about how carefully they play.

Each opponent is taken to be either random or mostly `steady`. Bayes' rule, on the cards it has
played in this hand, weighs each deal and says which of the two it more likely is in that deal.
"""

from collections.abc import Sequence

from spar_clients.bots.strategies.steady import habits_for, trick_bits
from spar_protocol import View
from spar_protocol.rules.tricks import winning_play

CAREFUL = 0.5
"""The chance, before it has played, that an opponent is careful."""
FAITHFUL = 0.75
"""The chance that a careful opponent follows the habit, at each turn."""


class Beliefs:
    """Weighs supposed deals by the play that one view has shown."""

    def __init__(self, view: View) -> None:
        self._seats = view.seats
        self._pick = habits_for(view.rules, view.seats).pick
        self._shown: dict[int, list[tuple[int, int, int]]] = {
            seat: [] for seat in range(view.seats) if seat != view.seat
        }
        for index, (seat, card) in enumerate(view.plays):
            if card is not None and seat != view.seat:
                before = view.plays[index - index % view.seats : index]
                led, best, _ = trick_bits(winning_play(view.rules, view.seats, before))
                self._shown[seat].insert(0, (1 << card, led, best))

    def weigh(self, deal: Sequence[int]) -> tuple[float, list[float]]:
        """How well a deal explains the play so far, and each seat's `care` in that deal."""
        weight, care = 1.0, [1.0] * self._seats
        for seat, shown in self._shown.items():
            cards, careful, careless = deal[seat], CAREFUL, 1 - CAREFUL
            for bit, led, best in shown:  # latest first, taking each card back into the hand
                cards |= bit
                even = 1 / (cards & led or cards).bit_count()
                careless *= even
                careful *= (1 - FAITHFUL) * even + FAITHFUL * (self._pick(cards, led, best) == bit)
            weight *= careful + careless
            care[seat] = FAITHFUL * careful / (careful + careless)
        return weight, care
