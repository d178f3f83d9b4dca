"""The small phrases and signs from which everything a person reads is put together."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import wrap
from typing import Self, TextIO

from spar_clients.notation import RANK_NAMES, SUIT_SIGNS
from spar_protocol import Card, printable
from spar_protocol.rules.cards import RANK_LETTERS, SUIT_NAMES

MAX_STONES = 30
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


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


def a_rank(rank: int) -> str:
    name = RANK_NAMES[rank]
    return f"an {name}" if name[0] in "ae" else f"a {name}"


def several_of(rank: int) -> str:
    return "sixes" if rank == 6 else RANK_NAMES[rank] + "s"


def card_name(card: Card) -> str:
    return f"the {RANK_NAMES[card.rank]} of {SUIT_NAMES[card.suit]}"


def spelled(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = list(items) or ["nobody"]
    return f"{', '.join(most)} {last} {final}" if most else final


def names(players: Iterable[str]) -> str:
    return listed(map(printable, players))


def balance(amount: int) -> str:
    return f"{amount:+}" if amount else "0"


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if not minutes:
        return f"{rest} s"
    return f"{minutes} min {rest} s" if rest else f"{minutes} min"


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
