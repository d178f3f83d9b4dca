"""Teaching the game as it comes up: each lesson twice, when it applies, and then no more."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from spar_protocol import Card, View

REPEATS = 2


class Lesson(NamedTuple):
    topic: Literal["lead", "bonus", "follow", "discard", "last"]
    card: Card | None = None
    """The card that it is about: ours for `bonus`, and otherwise the one that is winning."""


class Coach:
    """Picks the lesson for each of a learner's turns."""

    def __init__(self) -> None:
        self._given: Counter[str] = Counter()

    def lesson(self, view: View) -> Lesson | None:
        """None once every lesson that fits has been given."""
        for lesson in _lessons(view):
            if self._given[lesson.topic] < REPEATS:
                self._given[lesson.topic] += 1
                return lesson
        return None


def _lessons(view: View) -> Iterator[Lesson]:
    every_trick, last_card = view.rules.scoring == "every-trick", len(view.cards) == 1
    if view.winning:
        _, best = view.winning
        yield Lesson("follow" if view.legal[0].suit == view.led else "discard", best)
    else:
        yield Lesson("lead")
        prized = [card for card in view.legal if card.rank in dict(view.rules.bonus)]
        if prized and (every_trick or last_card):
            yield Lesson("bonus", prized[0])
    if not every_trick and not last_card:
        yield Lesson("last")
