"""What a typed line means. Each mistake raises `BadInput` with its own advice."""

import re
from unicodedata import normalize

from spar_clients.reading.notation import closest, read_card
from spar_clients.text.errors import bad_input
from spar_clients.text.phrases import card_name
from spar_clients.text.signs import Signs
from spar_protocol import BadInput, Card, View

COMMANDS = ("help", "rules", "score", "hint", "quit")
_ALIASES = {"?": "help", "rule": "rules", "scores": "score", "q": "quit", "exit": "quit"}


def _word(line: str) -> str:
    return normalize("NFKC", line).strip().lower()


def read_command(line: str) -> str | None:
    word = _ALIASES.get(_word(line), _word(line))
    return word if word in COMMANDS else None


def is_yes(line: str) -> bool:
    return _word(line) in ("y", "yes")


def is_yes_or_no(line: str) -> bool:
    return is_yes(line) or _word(line) in ("n", "no")


def is_now(line: str) -> bool:
    return is_yes(line) or _word(line) == "now"


def is_after(line: str) -> bool:
    return _word(line) in ("a", "after")


def read_yes_or_no(line: str) -> bool:
    if not is_yes_or_no(line):
        raise bad_input("not-yes-or-no")
    return is_yes(line)


def read_play(view: View, signs: Signs, line: str) -> Card:
    """Only the legal cards are numbered, so the numbers also mark them."""
    cards = len(view.legal)
    if number := re.fullmatch(r"\[?([0-9]{1,9})[].]?", _word(line)):
        if not 1 <= int(number[1]) <= cards:
            raise bad_input("no-such-number", number=number[1], cards=cards)
        return view.legal[int(number[1]) - 1]
    try:
        card = read_card(line)
    except BadInput:
        text, example = line.strip(), Signs().card(view.legal[0]).lower()
        if meant := closest(_word(line), COMMANDS):
            raise bad_input("misspelt-command", text=text, meant=meant) from None
        raise bad_input("unreadable-answer", text=text, cards=cards, example=example) from None
    if card not in view.cards:
        raise bad_input("card-not-in-hand", card=card_name(card))
    if card not in view.legal:
        raise bad_input("must-follow-suit", suit=view.led, legal=tuple(map(signs.card, view.legal)))
    return card
