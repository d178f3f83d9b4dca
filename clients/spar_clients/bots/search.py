"""`search`: try each card on many deals that fit the view, and play the best on average."""

import time
from dataclasses import dataclass
from random import Random

from spar_protocol import Card, View


@dataclass(frozen=True)
class Budget:
    samples: int | None = None
    seconds: float | None = None


DEFAULT = Budget(60, 0.15)
UNTIMED = Budget(60)


def suggest(view: View) -> Card:
    """The card that `search` would play. Blocks for 200 ms at most."""
    return search(view, Random(), DEFAULT)


def search(view: View, rng: Random, budget: Budget) -> Card:
    gains = dict.fromkeys(view.legal, 0)
    began, samples = time.monotonic(), 0
    while samples != budget.samples and time.monotonic() - began < (budget.seconds or 1e9):
        samples += 1
        deal = view.sample(rng)
        for card in gains:
            hand = deal.copy()
            hand.play(card)
            while not hand.over:
                hand.play(rng.choice(hand.legal()))
            gains[card] += hand.score().points[view.seat]
    return max(gains, key=gains.__getitem__)
