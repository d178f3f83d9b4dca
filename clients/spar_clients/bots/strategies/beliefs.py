"""What the others' play suggests about their cards, and about how carefully they play.

Each opponent is taken to be either random or mostly `steady`. Bayes' rule, on the cards it has
played in this hand, weighs each deal and says which of the two it more likely is in that deal.
"""

from collections.abc import Callable, Sequence

from spar_clients.bots.strategies.steady import habits_for, trick_bits
from spar_protocol import View
from spar_protocol.rules.tricks import by_trick, winning_play

CAREFUL = 0.5
"""The chance, before it has played, that an opponent is careful."""
FAITHFUL = 0.75
"""The chance that a careful opponent follows the habit, at each turn."""


class Beliefs:
    """Weighs supposed deals by the play that one view has shown."""

    def __init__(self, view: View) -> None:
        self._seats = view.seats
        out = dict(view.out)
        # `Deals` gives no cards to a seat that is out, so its play cannot be weighed.
        self._shown: dict[int, list[tuple[int, int, int, Callable[[int, int, int], int]]]] = {
            seat: [] for seat in range(view.seats) if seat != view.seat and seat not in out
        }
        befores = (trick[:turn] for trick in by_trick(view.plays) for turn in range(len(trick)))
        for index, ((seat, card), before) in enumerate(zip(view.plays, befores, strict=True)):
            if card is not None and seat in self._shown:
                led, best, _ = trick_bits(winning_play(view.rules, view.seats, before))
                habits = habits_for(view.rules, view.seats - sum(at <= index for _, at in view.out))
                self._shown[seat].insert(0, (1 << card, led, best, habits.pick))

    def weigh(self, deal: Sequence[int]) -> tuple[float, list[float]]:
        """How well a deal explains the play so far, and each seat's `care` in that deal."""
        weight, care = 1.0, [1.0] * self._seats
        for seat, shown in self._shown.items():
            cards, careful, careless = deal[seat], CAREFUL, 1 - CAREFUL
            for bit, led, best, pick in shown:  # latest first, taking each card back into the hand
                cards |= bit
                even = 1 / (cards & led or cards).bit_count()
                careless *= even
                careful *= (1 - FAITHFUL) * even + FAITHFUL * (pick(cards, led, best) == bit)
            weight *= careful + careless
            care[seat] = FAITHFUL * careful / (careful + careless)
        return weight, care
