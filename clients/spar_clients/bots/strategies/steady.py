"""`steady`: rules of thumb that look at nothing but its own cards and the trick.

`search` plays hands out with the same rules, so they work on bit masks, for speed.
"""

from functools import lru_cache

from spar_protocol import Card, Rules, View
from spar_protocol.rules.cards import CARDS, mask_of
from spar_protocol.rules.tricks import SUIT_OF


class Habits:
    """The rules of thumb for one game and size of table."""

    def __init__(self, rules: Rules, seats: int) -> None:
        bonus = dict(rules.bonus)
        self._every_trick = rules.scoring == "every-trick"
        by_rank = {rank: mask_of(c for c in rules.pack if c.rank == rank) for rank in rules.ranks}

        def worth_keeping(rank: int) -> float:
            height = rules.ranks.index(rank) / len(rules.ranks)
            # A low card wins only when nobody can follow it, which is rare at a full table.
            return height + (bonus.get(rank, 1) - 1) * 0.5 ** (seats - 1)

        self._cheapest_first = [by_rank[rank] for rank in sorted(rules.ranks, key=worth_keeping)]
        self._highest_first = [by_rank[rank] for rank in reversed(rules.ranks)]

    def pick(self, held: int, led: int, best: int) -> int:
        """A card's bit, given the cards held, the suit led (or 0) and the bit of the best card."""
        pressing = self._every_trick or held.bit_count() <= 2
        if following := held & led:
            winning = following & -best
            choices = winning if winning and pressing else following
            return choices & -choices
        for rank in self._highest_first if pressing and not led else self._cheapest_first:
            if choices := held & rank:
                return choices & -choices
        raise ValueError("no card is held")


habits_for = lru_cache(maxsize=32)(Habits)


def trick_bits(winning: tuple[int, Card] | None) -> tuple[int, int, int]:
    """The mask of the suit led, the bit of the best card and its seat; zeros before a lead."""
    if winning is None:
        return 0, 0, 0
    seat, card = winning
    return SUIT_OF[card], 1 << card, seat


def choose(view: View) -> Card:
    led, best, _ = trick_bits(view.winning)
    bit = habits_for(view.rules, view.seats - len(view.out)).pick(mask_of(view.cards), led, best)
    return CARDS[bit.bit_length() - 1]
