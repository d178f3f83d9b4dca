"""Cards as small integers, and sets of cards as bit masks (specs/rules.md, Cards)."""

from collections.abc import Iterable
from typing import Self

from spar_protocol.errors import BadInput

SUITS = "CDHS"
RANKS = {letter: rank for rank, letter in enumerate("3456789TJQKA", 3)}
RANK_LETTERS = {rank: letter for letter, rank in RANKS.items()}
SUIT_SIZE = len(RANKS)
SUIT_MASKS = tuple(0xFFF << SUIT_SIZE * suit for suit in range(4))


class Card(int):
    """12 * suit + rank - 3, so cards sort by suit and then by rank. Prints as `TD`."""

    __slots__ = ()

    @property
    def rank(self) -> int:
        """3 to 10, then 11 to 14 for jack, queen, king and ace."""
        return self % SUIT_SIZE + 3

    @property
    def suit(self) -> str:
        """`C`, `D`, `H` or `S`."""
        return SUITS[self // SUIT_SIZE]

    @classmethod
    def parse(cls, text: str) -> Self:
        """The card written rank then suit, such as `6C` or `TD`."""
        if len(text) != 2 or text[0] not in RANKS or text[1] not in SUITS:
            raise BadInput(code="not-a-card", text=text[:20])
        return cls(SUITS.index(text[1]) * SUIT_SIZE + RANKS[text[0]] - 3)

    def __repr__(self) -> str:
        return RANK_LETTERS[self.rank] + self.suit

    def __bool__(self) -> bool:
        # The three of clubs is 0, and `if card:` must not take it for a face-down card.
        return True


CARDS = tuple(Card(number) for number in range(4 * SUIT_SIZE))


class _OneSuit(dict[int, tuple[Card, ...]]):
    def __missing__(self, mask: int) -> tuple[Card, ...]:
        cards = self[mask] = tuple(card for card in CARDS if mask >> card & 1)
        return cards


# The cards of a mask that lies within one suit: 16,384 entries at most.
CARDS_IN_SUIT = _OneSuit()
_C, _D, _H, _S = SUIT_MASKS


def cards_of(mask: int) -> tuple[Card, ...]:
    cards = CARDS_IN_SUIT
    return cards[mask & _C] + cards[mask & _D] + cards[mask & _H] + cards[mask & _S]


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask
