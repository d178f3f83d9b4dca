"""How cards and scores are written, and how lines are folded. No words are here."""

import os
import re
from dataclasses import dataclass
from textwrap import wrap
from typing import Self, TextIO

from spar_protocol import Card

MAX_STONES = 30
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
RANK_LETTERS = {card.rank: str(card)[0] for card in map(Card, range(12))}


@dataclass(frozen=True)
class Signs:
    """How cards and scores are written on one stream."""

    fancy: bool = False
    """Suit signs and box lines. Without it, nothing but names leaves ASCII."""
    stones: bool = False

    @classmethod
    def suited_to(cls, stream: TextIO, stones: bool = False) -> Self:
        # Small suit signs are hard to tell apart without their colours.
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        unicode = (stream.encoding or "").lower().startswith("utf")
        return cls(stream.isatty() and unicode and not plain, stones)

    def card(self, card: Card | None) -> str:
        if card is None:
            return "▒▒" if self.fancy else "##"
        return rank_sign(card.rank) + (SUIT_SIGNS[card.suit] if self.fancy else card.suit)

    def score(self, points: int) -> str:
        """Stones lie in fives, for as long as they can be counted at a glance."""
        if not self.stones or not 0 < points <= MAX_STONES:
            return str(points)
        return " ".join(wrap(("●" if self.fancy else "o") * points, 5))


def rank_sign(rank: int) -> str:
    return "10" if rank == 10 else RANK_LETTERS[rank]


def balance(amount: int) -> str:
    return f"{amount:+}" if amount else "0"


def folded(line: str, width: int) -> list[str]:
    """Wrapped under its own indent or label. A command to copy, and any long word, stays whole."""
    text = line.lstrip(" ")
    if not text or text.startswith(("spar join ", "spar resume ")):
        return [line]
    indent = line[: len(line) - len(text)] * 2 or ("  " if re.match(r"\w+: ", text) else "")
    return wrap(
        line,
        max(width, 20),
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
