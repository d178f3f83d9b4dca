"""What a typed line means. Each mistake raises `BadInput` with its own advice."""

import re
from unicodedata import normalize

from spar_clients.notation import quoted, read_card, suggestion
from spar_clients.wording import Signs, card_name, listed
from spar_protocol import BadInput, Card, View
from spar_protocol.rules.cards import SUIT_NAMES

COMMANDS = ("help", "rules", "score", "hint", "quit")
HELP = (
    "To play a card, type the number under it and press Enter.",
    "Its name works too: 10h, TH, h10 or ten of hearts.",
    "  rules   how this game is played",
    "  score   the totals, and how the last hand scored",
    "  hint    the card that the search bot would play",
    "  quit    leave the table and forfeit (asks first)",
    "Ctrl-C stops and keeps your seat for `spar resume`.",
)
_ALIASES = {"?": "help", "rule": "rules", "scores": "score", "q": "quit", "exit": "quit"}


def _word(line: str) -> str:
    return normalize("NFKC", line).strip().lower()


def read_command(line: str) -> str | None:
    word = _ALIASES.get(_word(line), _word(line))
    return word if word in COMMANDS else None


def is_yes(line: str) -> bool:
    return _word(line) in ("y", "yes")


def read_yes_or_no(line: str) -> bool:
    if not is_yes(line) and _word(line) not in ("n", "no"):
        raise BadInput("Type y for yes or n for no.")
    return is_yes(line)


def read_play(view: View, signs: Signs, line: str) -> Card:
    """Only the legal cards are numbered, so the numbers also mark them."""
    menu = "1" if len(view.legal) == 1 else f"1 to {len(view.legal)}"
    if number := re.fullmatch(r"\[?([0-9]{1,9})[].]?", _word(line)):
        if not 1 <= int(number[1]) <= len(view.legal):
            raise BadInput(f"No card has the number {number[1]}. Type {menu}, or rank and suit.")
        return view.legal[int(number[1]) - 1]
    try:
        card = read_card(line)
    except BadInput:
        example = Signs().card(view.legal[0]).lower()
        advice = (
            suggestion(_word(line), COMMANDS) or f". Type {menu}, a card like {example}, or help."
        )
        raise BadInput(f"Cannot read {quoted(line.strip())} as a card{advice}") from None
    if card not in view.cards:
        raise BadInput(f"You do not hold {card_name(card)}.")
    if card not in view.legal:
        suit, legal = SUIT_NAMES[view.legal[0].suit], listed(map(signs.card, view.legal), "or")
        raise BadInput(f"Not now: {suit} were led and you must follow, with {legal}.")
    return card
