"""Cards and text as people type and save them."""

import codecs
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from spar_clients.text.errors import bad_input
from spar_clients.text.signs import RANK_LETTERS, SUIT_SIGNS
from spar_protocol import Card

_NUMBERS = ("three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_WORDS = (*_NUMBERS, "jack", "queen", "king", "ace")
_SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_RANKS = {
    **{letter.lower(): rank for rank, letter in RANK_LETTERS.items()},
    **{name: rank for rank, name in enumerate(_RANK_WORDS, 3)},
    "10": 10,
}
_SUITS = {
    spelling: suit
    for (suit, name), hollow in zip(_SUIT_WORDS.items(), "♧♢♡♤", strict=True)
    for spelling in (suit.lower(), name, name[:-1], SUIT_SIGNS[suit], hollow)
}
_CARDS = {
    spelling: Card.parse(RANK_LETTERS[rank] + suit)
    for r, rank in _RANKS.items()
    for s, suit in _SUITS.items()
    for spelling in (r + s, s + r, f"{r}of{s}")
}
# U+FE0E and U+FE0F follow a suit sign that came from an emoji keyboard.
_FILLER = re.compile(r"[\s_.,\-\ufe0e\ufe0f\u200b\ufeff]")
_LONGEST = 60


def _squeezed(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _FILLER.sub("", folded).removeprefix("the")


def read_card(text: str) -> Card:
    """`10h`, `TH`, `h10`, `10♥` and `ten of hearts` are the same card."""
    card = _CARDS.get(_squeezed(text)) if len(text) <= _LONGEST else None
    if card is None:
        raise bad_input("unreadable-card", text=text)
    return card


def read_rank(text: str) -> int:
    rank = _RANKS.get(_squeezed(text)) if len(text) <= _LONGEST else None
    if rank is None:
        raise bad_input("unreadable-rank", text=text)
    return rank


def closest(typed: str, known: Iterable[str]) -> str | None:
    """The known word that was probably meant, if any is close."""
    close = get_close_matches(typed[:_LONGEST], list(known), n=1)
    return close[0] if close else None


def encoding_of(start: bytes) -> str:
    """The encoding of a file that begins so. Notepad and PowerShell may write UTF-16."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[1:2] == b"\0" and start[:1] != b"\0":
        return "utf-16-le"
    return "utf-8-sig"


def plain_punctuation(text: str) -> str:
    """Undo what a word processor does to quotes and spaces."""
    return text.translate(str.maketrans("“”„‘’\xa0\u202f", '"""\'\'  ', "\ufeff\u200b"))
