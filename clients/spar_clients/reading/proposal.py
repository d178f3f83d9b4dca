"""What a person types between tables to propose another game or stake."""

import os
import re
from dataclasses import replace

from spar_clients.reading.house_rules import load_rules
from spar_clients.reading.notation import meaning
from spar_clients.reading.numbers import read_whole
from spar_clients.text.errors import bad_input, in_words
from spar_node import Conditions
from spar_protocol import PRESETS, Rules

_NUMBERS = ("stake", "hands", "target")


def is_proposal(line: str) -> bool:
    first, *_ = *_words(line), ""
    return meaning(first) in ("game", "points", "pot", *_NUMBERS) or first.lower() in PRESETS


def read_proposal(line: str, present: Conditions) -> Conditions:
    """As in `game sipa stake 5 hands 3`. What is not named stays, as far as it still can."""
    words, given = iter(_words(line)), dict[str, str]()
    for word in words:
        if (key := meaning(word)) in ("points", "pot"):
            given["payout"] = str(key)
        elif word.lower() in PRESETS:
            given["game"] = word
        elif key in ("game", *_NUMBERS) and (value := next(words, None)):
            given[str(key)] = value
        else:
            raise bad_input("unreadable-proposal", text=word)
    numbers = {key: _number(key, given[key]) for key in _NUMBERS if key in given}
    rules = _game(given["game"]) if "game" in given else present.rules
    stake = numbers.get("stake", 0 if "target" in numbers else present.stake)
    if "target" in numbers:
        if stake:
            raise bad_input("proposal-has-target-and-stake")
        with in_words():
            rules = replace(rules, target=numbers["target"])
    if numbers.get("hands") and not stake:
        raise bad_input("proposal-has-hands-and-no-stake")
    can_pay_points = stake and rules.scoring == "last-trick"
    payout = given.get("payout", present.payout if can_pay_points else "pot")
    return Conditions(rules, stake, stake and numbers.get("hands", present.hands), payout)


def _game(name: str) -> Rules:
    """Reading a pipe or a device could freeze the table."""
    path = os.path.expanduser(name)
    if name.lower() not in PRESETS and os.path.exists(path) and not os.path.isfile(path):
        raise bad_input("unusable-rules-path", path=name)
    return load_rules(name)


def _words(line: str) -> list[str]:
    """A comma between digits is part of a number."""
    return re.sub(r"(?<!\d),|,(?!\d)", " ", line).split()


def _number(key: str, text: str) -> int:
    if not 0 <= (number := read_whole(key, text)) < 10**9:
        raise bad_input("proposal-needs-a-whole-number", text=text)
    return number
