"""Cards and text as people type and save them."""

import codecs
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from spar_protocol import BadInput, Card, printable
from spar_protocol.rules.cards import RANK_LETTERS, RANKS, SUIT_NAMES

_NUMBERS = ("three", "four", "five", "six", "seven", "eight", "nine", "ten")
RANK_NAMES = dict(enumerate((*_NUMBERS, "jack", "queen", "king", "ace"), 3))
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

_RANKS = {
    **{letter.lower(): rank for letter, rank in RANKS.items()},
    **{name: rank for rank, name in RANK_NAMES.items()},
    "10": 10,
}
_SUITS = {
    spelling: suit
    for (suit, name), hollow in zip(SUIT_NAMES.items(), "♧♢♡♤", strict=True)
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
        raise BadInput(f"{quoted(text)} is not a card; write rank and suit, as in 6C, 10D or KH")
    return card


def read_rank(text: str) -> int:
    rank = _RANKS.get(_squeezed(text)) if len(text) <= _LONGEST else None
    if rank is None:
        raise BadInput(f"{quoted(text)} is not a rank; the ranks are 3 to 10, J, Q, K and A")
    return rank


def quoted(text: str) -> str:
    return f'"{printable(text, 40)}"'


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A question to append to an error, or nothing if no known word is close."""
    close = get_close_matches(typed[:_LONGEST], list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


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
