"""Teaching the game as it comes up: each lesson twice, when it applies, and then no more."""

from collections import Counter

from spar_clients.explain import scoring
from spar_clients.wording import a_rank, card_name, count, spelled
from spar_protocol import Rules, View
from spar_protocol.rules.cards import SUIT_NAMES

REPEATS = 2


def welcome(rules: Rules) -> str:
    return (
        f"Everyone plays one card in turn: that is a trick, and a hand has {spelled(rules.cards)}. "
        f"The highest card of the first card's suit takes it. {scoring(rules)}"
    )


class Coach:
    def __init__(self) -> None:
        self._given: Counter[str] = Counter()

    def tip(self, view: View) -> str:
        """For our turn. Empty once every lesson that fits has been given."""
        for topic, text in _lessons(view):
            if self._given[topic] < REPEATS:
                self._given[topic] += 1
                return text
        return ""


def _lessons(view: View) -> list[tuple[str, str]]:
    rules, lessons = view.rules, []
    bonus, left = dict(rules.bonus), len(view.cards)
    every = rules.scoring == "every-trick"
    if view.led is None:
        since = "You won that trick" if view.tricks else "You sit after the dealer"
        lessons.append(("lead", f"{since}, so you lead. The others must follow your suit if able."))
        prized = [card for card in view.legal if card.rank in bonus]
        if prized and (every or left == 1):
            rank = prized[0].rank
            worth = f"Winning with {a_rank(rank)} scores {count(bonus[rank], 'point')}."
            lessons.append(
                ("bonus", f"{worth} It wins if nobody else has a higher one of its suit.")
            )
    elif view.legal[0].suit == view.led:
        best = max(card for _, card in view.trick if card and card.suit == view.led)
        chance = "You can beat it, but need not" if max(view.legal) > best else "You cannot beat it"
        lessons.append(("follow", f"So far {card_name(best)} is winning. {chance}."))
    else:
        suit = SUIT_NAMES[view.led]
        lessons.append(
            ("discard", f"Only {suit} can win this trick, so give up a card you can spare.")
        )
    if not every and left > 1:
        lessons.append(("last", "Only the last trick scores: keep a card that can win it."))
    return lessons
