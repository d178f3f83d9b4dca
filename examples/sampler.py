"""A class bot that looks ahead, and hears events:  spar arena examples/sampler.py steady"""

import random

from spar_protocol import Scored


class Sampler:
    def choose(self, view):
        """The card that leads to most points when the rest is played at random."""
        rng = random.Random(random.random())  # Spar seeds `random`, so arena runs repeat
        points = dict.fromkeys(view.legal, 0)
        for _ in range(20):
            deal = view.sample(rng)
            for card in view.legal:
                hand = deal.copy()
                hand.play(card)
                while not hand.over:
                    hand.play(rng.choice(hand.legal()))
                points[card] += hand.score().points[view.seat]
        return max(points, key=points.get)

    def notice(self, event):
        if isinstance(event, Scored):
            print(f"{event.winner} won the hand")  # `spar bot check` shows this
