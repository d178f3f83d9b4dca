"""All that is public of a table: who sits where, the hand in play, and the tally."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

from spar_protocol.crypto.cards import Pair
from spar_protocol.crypto.hashing import Entropy, digest
from spar_protocol.match.deck import Deck
from spar_protocol.match.faults import require
from spar_protocol.match.terms import Terms
from spar_protocol.rules.cards import Card, cards_of
from spar_protocol.rules.scoring import Score
from spar_protocol.rules.tricks import Tricks, off_suit


def commitment(terms: Terms, purpose: str, hand: int, seat: int, value: bytes) -> bytes:
    return digest("commit", purpose, terms.table, hand, terms.members[seat].key, value)


@dataclass(frozen=True)
class Tally:
    """The match so far. A hand counts here from its last card, before it is certified."""

    totals: tuple[int, ...]
    """By seat."""
    hands: int = 0
    decided: bool = False
    winner: int | None = None


class Match:
    """What the messages so far have made public. Steps read and change it; it holds no secret.

    A *seat* is an index in the terms. A *place* is a position round the table, drawn by lot;
    the rules engine, and so a `View`, knows only places, and calls them seats.
    """

    deck: Deck
    tricks: Tricks
    score: Score
    lacks: list[int]
    """By seat, a mask of the suits that it has failed to follow in this hand."""

    def __init__(self, terms: Terms, entropy: Entropy) -> None:
        self.terms = terms
        self.entropy = entropy
        """For the weights with which proofs are checked."""
        self.order: list[int] = []
        """The seat at each place. Empty until the lot is drawn."""
        self.tally = self.tally_before = Tally(tuple(member.opening for member in terms.members))
        self.commitments: dict[tuple[str, int], bytes] = {}
        self.revealed: dict[tuple[str, int], bytes] = {}
        """Both by purpose and seat: the lot's, and then the current hand's."""
        self.unaudited: set[int] = set()
        """Seats that have yet to open their seed for the last hand counted."""

    def reveal(self, purpose: str, hand: int, seat: int, value: bytes) -> None:
        opened = commitment(self.terms, purpose, hand, seat, value)
        require(opened == self.commitments[purpose, seat], "bad-commitment")
        self.revealed[purpose, seat] = value

    def all_revealed(self, purpose: str) -> list[bytes]:
        return [self.revealed[purpose, seat] for seat in self.terms.seats]

    def start_hand(self, dealer: int) -> None:
        """`dealer` is a place."""
        owners = [self.order[p] for p in self.terms.rules.deal_order(len(self.order), dealer)]
        self.deck = Deck(self.tally.hands + 1, owners)
        self.tally_before = self.tally
        self._clear_tricks(dealer)

    def _clear_tricks(self, dealer: int) -> None:
        self.tricks = Tricks(self.terms.rules, len(self.order), dealer)
        self.lacks = [0] * len(self.order)

    @property
    def hand_is_over(self) -> bool:
        return bool(self.order) and self.tricks.over

    def void_due(
        self, seat: int, slot: int, card: Card | None
    ) -> tuple[list[Pair], tuple[Card, ...]] | None:
        """The slots and cards that this play must prove to differ, if there are any."""
        deck, led = self.deck, self.tricks.led
        if not off_suit(led, card) or led & self.lacks[seat]:
            return None
        slots = [deck.slots[s] for s in deck.unspent(seat) if s != slot or card is None]
        shown = deck.spent.values()
        cards = tuple(c for c in cards_of(led & self.terms.rules.pack_mask) if c not in shown)
        return (slots, cards) if slots and cards else None

    def lay(self, slot: int, card: Card | None) -> None:
        """Put down a card that has passed its checks."""
        if off_suit(self.tricks.led, card):
            self.lacks[self.deck.owners[slot]] |= self.tricks.led
        self.deck.spent[slot] = card
        self.tricks.lay(card)
        if self.tricks.over:
            self._count_hand()

    def _count_hand(self) -> None:
        self.score = score = self.tricks.score(self.by_place(self.tally.totals), self.terms.stake)
        totals = self.by_seat(score.totals)
        self.tally = Tally(totals, self.tally.hands + 1)
        if score.match_winner is not None:
            self.tally = replace(self.tally, decided=True, winner=self.order[score.match_winner])
        elif self.tally.hands == self.terms.hands:
            winner = totals.index(max(totals)) if totals.count(max(totals)) == 1 else None
            self.tally = replace(self.tally, decided=True, winner=winner)
        if self.terms.rules.discards == "up":
            self.unaudited = set(self.terms.seats)

    def before_last(self, cards: int) -> Self:
        """A copy, as it was before this hand's last so many cards were played."""
        earlier, played = copy(self), list(self.deck.spent.items())
        earlier.deck, earlier.tally = replace(self.deck, spent={}), self.tally_before
        earlier.unaudited = set()
        earlier._clear_tricks(self.tricks.dealer)
        for slot, card in played[: len(played) - cards]:
            earlier.lay(slot, card)
        return earlier

    def name_at(self, place: int) -> str:
        return self.terms.members[self.order[place]].name

    def by_place(self, by_seat: Sequence[int]) -> tuple[int, ...]:
        return tuple(by_seat[seat] for seat in self.order)

    def by_seat(self, by_place: Sequence[int]) -> tuple[int, ...]:
        return tuple(by_place[self.order.index(seat)] for seat in self.terms.seats)

    def by_name(self, by_seat: Sequence[int]) -> dict[str, int]:
        return dict(zip(self.terms.names(), by_seat, strict=True))
