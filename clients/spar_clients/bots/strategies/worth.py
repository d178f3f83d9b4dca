"""What the end of a hand is worth to one seat: its chance of the match, or its winnings."""

import math

from spar_protocol import Card, View, most_cost
from spar_protocol.rules.scoring import score_hand

TrickWinners = tuple[tuple[int, Card], ...]


class Worth(dict[TrickWinners, float]):
    """From 0 to 1, by the tricks taken. One search fills it, with an entry a play-out at most."""

    def __init__(self, view: View) -> None:
        self._view = view
        rules = view.rules
        bonus = dict(rules.bonus)
        alike = {bonus.get(card.rank): card for card in rules.pack}
        self.stand_in = {1 << card: alike[bonus.get(card.rank)] for card in rules.pack}
        """By a card's bit, one card for all that score as it does, so that entries are shared."""
        self.scored_tricks = rules.cards if rules.scoring == "every-trick" else rules.run
        """How many closing tricks a key must hold."""
        mean_value = sum(bonus.get(rank, 1) for rank in rules.ranks) / len(rules.ranks)
        self._points_a_hand = mean_value * (rules.cards if rules.scoring == "every-trick" else 1)

    def __missing__(self, taken: TrickWinners) -> float:
        view = self._view
        out = dict(view.out)
        score = score_hand(
            view.rules, view.dealer, taken, view.totals, view.stake, view.payout, out
        )
        if view.stake:
            most = most_cost(view.rules, view.stake, view.payout)
            worth = (score.totals[view.seat] - view.totals[view.seat] + most) / (most * view.seats)
        elif score.match_winner is not None:
            worth = float(score.match_winner == view.seat)
        else:
            # A seat that is out may stand at the target without having won.
            worth = self._chance([min(total, view.rules.target - 1) for total in score.totals])
        self[taken] = worth
        return worth

    def _chance(self, totals: list[int]) -> float:
        """A race: a lead counts in standard deviations of the points still to be played for."""
        to_go = self._view.rules.target - (max(totals) + sum(totals) / len(totals)) / 2
        spread = 0.8 * math.sqrt(to_go * min(self._points_a_hand, 4 * to_go))
        odds = [math.exp((total - max(totals)) / spread) for total in totals]
        return odds[self._view.seat] / sum(odds)
