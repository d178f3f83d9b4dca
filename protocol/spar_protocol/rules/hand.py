"""One hand with every card known: what judges, arenas and searching bots play on."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from spar_protocol.errors import BadInput, IllegalPlay
from spar_protocol.rules.cards import CARDS, CARDS_IN_SUIT, SUIT_NAMES, Card, cards_of, mask_of
from spar_protocol.rules.games import Rules
from spar_protocol.rules.tricks import Tricks
from spar_protocol.rules.view import View, view_of

if TYPE_CHECKING:
    from random import Random


class Hand(Tricks):
    """A deal and the cards played so far. Seats are numbered clockwise from 0."""

    __slots__ = ("held",)

    def __init__(self, rules: Rules, hands: Sequence[Iterable[Card]], dealer: int = 0) -> None:
        dealt = [list(cards) for cards in hands]
        _check_deal(rules, dealt, dealer)
        super().__init__(rules, len(dealt), dealer)
        self.held = [mask_of(cards) for cards in dealt]
        """By seat, a mask with bit `card` set for each card still held."""

    @classmethod
    def deal(cls, rules: Rules, seats: int, rng: "Random", dealer: int = 0) -> Self:
        """A uniformly random deal."""
        rules.check_seats(seats)
        hand = cls.__new__(cls)
        Tricks.__init__(hand, rules, seats, dealer % seats)
        hand.held = held = [0] * seats
        stock, draw = list(rules.pack), rng.random
        for seat in list(range(seats)) * rules.cards:
            held[seat] |= 1 << stock.pop(int(draw() * len(stock)))
        return hand

    def cards(self, seat: int) -> tuple[Card, ...]:
        return cards_of(self.held[seat])

    def legal(self) -> tuple[Card, ...]:
        """The cards that the seat on turn may play."""
        held = self.held[self.turn]
        following = held & self.led
        return CARDS_IN_SUIT[following] if following else cards_of(held)

    def play(self, card: Card) -> None:
        """Play for the seat on turn, or raise `IllegalPlay` and change nothing."""
        held, bit = self.held[self.turn], 1 << card
        if not bit & (held & self.led or held):
            raise self._refusal(card)
        self.held[self.turn] = held ^ bit
        self.lay(CARDS[card])

    def _refusal(self, card: Card) -> IllegalPlay:
        if not self.held[self.turn] >> card & 1:
            return IllegalPlay("not-held", f"seat {self.turn} does not hold {card}")
        suit = SUIT_NAMES[self.legal()[0].suit]
        return IllegalPlay("revoke", f"seat {self.turn} played {card} but could follow {suit}")

    def copy(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.rules, twin.seats, twin.dealer = self.rules, self.seats, self.dealer
        twin.turn, twin.over, twin.led = self.turn, self.over, self.led
        twin._left, twin._best, twin._winning = self._left, self._best, self._winning
        twin.plays, twin.taken, twin.held = self.plays[:], self.taken[:], self.held[:]
        return twin

    def view(self, seat: int, totals: Sequence[int] | None = None, stake: int = 0) -> View:
        """What `seat` knows, and nothing more."""
        return view_of(self, seat, self.held[seat], totals or [0] * self.seats, stake)

    def __repr__(self) -> str:
        held = " | ".join(" ".join(map(str, self.cards(seat))) for seat in range(self.seats))
        return f"<Hand of {self.rules.name}: {held}; played {[card for _, card in self.plays]}>"


def _check_deal(rules: Rules, hands: list[list[Card]], dealer: int) -> None:
    try:
        rules.check_seats(len(hands))
    except BadInput as error:
        raise IllegalPlay("bad-deal", str(error)) from None
    if not 0 <= dealer < len(hands):
        raise IllegalPlay("bad-deal", f"the dealer must be a seat from 0 to {len(hands) - 1}")
    seen = 0
    for seat, cards in enumerate(hands):
        if len(cards) != rules.cards:
            raise IllegalPlay("bad-deal", f"seat {seat} has {len(cards)} cards, not {rules.cards}")
        for card in cards:
            if not rules.pack_mask >> card & 1:
                raise IllegalPlay("bad-deal", f"{card} is not in the pack of {rules.name}")
            if seen >> card & 1:
                raise IllegalPlay("bad-deal", f"{card} is dealt twice")
            seen |= 1 << card
