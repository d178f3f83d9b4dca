"""Games by name, from a TOML file of house rules, or from JSON (docs/games.md)."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from spar_clients.notation import (
    encoding_of,
    plain_punctuation,
    quoted,
    read_card,
    read_rank,
    suggestion,
)
from spar_protocol import PRESETS, BadInput, Card, Rules, printable
from spar_protocol.rules.cards import RANK_LETTERS, RANKS
from spar_protocol.rules.games import CHOICES, MAX_BONUS, MAX_TARGET, PACKETS

MAX_FILE = 8192
VERSION = 1
OPTIONS = tuple(Rules().to_json())
_SYNONYMS = {
    "counterclockwise": "counter-clockwise",
    "anticlockwise": "counter-clockwise",
    "anti-clockwise": "counter-clockwise",
    "counter": "counter-clockwise",
    "face-up": "up",
    "face-down": "down",
}
_REMARKS = {
    "name": "a-z, 0-9 and -",
    "ranks": "the ranks in the pack",
    "without": "cards taken out",
    "cards": f"cards in a hand, 1 to {max(PACKETS)}",
    "bonus": f"points for winning with a rank, 1 to {MAX_BONUS}",
    "run": "with last-trick: closing tricks that add up",
    "target": f"points that win the match, 1 to {MAX_TARGET}",
    **{option: " or ".join(choices) for option, choices in CHOICES.items()},
}


def load_rules(name_or_toml_path: str) -> Rules:
    """The preset of that name or, failing that, the house rules in that file."""
    if _word(name_or_toml_path) in PRESETS:
        return preset(name_or_toml_path)
    shown = printable(name_or_toml_path)
    try:
        with Path(name_or_toml_path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE + 1)
    except (OSError, ValueError, RuntimeError) as error:
        looks_like_path = re.search(r"[./\\]", name_or_toml_path)
        if not looks_like_path and not isinstance(error, PermissionError):
            return preset(name_or_toml_path)
        reason = getattr(error, "strerror", None) or "not a usable path"
        raise BadInput(f"cannot read the rules file {shown}: {reason}") from None
    try:
        return parse_rules(data)
    except BadInput as error:
        raise BadInput(f"{shown}: {error}") from None


def preset(name: str) -> Rules:
    if _word(name) not in PRESETS:
        advice = suggestion(_word(name), PRESETS) or "; `spar rules` lists the games"
        raise BadInput(f"there is no game called {quoted(name)}{advice}")
    return PRESETS[_word(name)]


def parse_rules(data: bytes) -> Rules:
    """The rules in a house-rule file. Whatever the bytes, the only error is `BadInput`."""
    given: dict[str, object] = {}
    for written, value in _read_toml(data).items():
        key = _word(written).replace("-", "_")
        if key in given:
            raise BadInput(f"{key} is given twice")
        given[key] = value
    if not given:
        raise BadInput('it sets no rules; start with a line such as base = "spar"')
    # Before the keys: a later version's file should be called that, not misspelt.
    if _whole("version", given.pop("version", VERSION)) != VERSION:
        raise BadInput(f"this release reads version {VERSION} only; a newer Spar may read it")
    _check_keys(given, ("base", "version", *OPTIONS))
    options = {key: _READERS[key](key, given[key]) for key in given if key != "base"}
    default = options["name"] if options.get("name") in PRESETS else "spar"
    base = preset(_text("base", given.get("base", default)))
    # What is inherited follows a smaller pack or hand; what is written must fit by itself.
    ranks = options.get("ranks", base.ranks)
    options.setdefault("without", tuple(card for card in base.without if card.rank in ranks))
    options.setdefault("bonus", tuple(pair for pair in base.bonus if pair[0] in ranks))
    options.setdefault("run", min(base.run, options.get("cards", base.cards)))
    return replace(base, **options)


def rules_from_json(mapping: Mapping[str, Any]) -> Rules:
    """The inverse of `Rules.to_json`. Programs write this form, so it forgives nothing."""
    if not isinstance(mapping, Mapping):
        raise BadInput("rules must be a JSON object")
    _check_keys(mapping, OPTIONS)
    if missing := [option for option in OPTIONS if option not in mapping]:
        raise BadInput(f"the rules lack {', '.join(missing)}")
    ranks, without, bonus = mapping["ranks"], mapping["without"], mapping["bonus"]
    if not isinstance(ranks, list) or not all(isinstance(r, str) and r in RANKS for r in ranks):
        raise BadInput('ranks must be a list such as ["9", "T", "J"]')
    if not isinstance(without, list) or not all(isinstance(card, str) for card in without):
        raise BadInput('without must be a list such as ["AS"]')
    if not isinstance(bonus, Mapping) or not all(
        rank in RANKS and type(points) is int for rank, points in bonus.items()
    ):
        raise BadInput('bonus must be an object such as {"6": 3}')
    parsed = {
        "name": _text("name", mapping["name"]),
        "ranks": tuple(RANKS[rank] for rank in ranks),
        "without": tuple(map(Card.parse, without)),
        "bonus": tuple(sorted((RANKS[rank], points) for rank, points in bonus.items())),
    }
    options: dict[str, Any] = {**mapping, **parsed}
    return Rules(**options)


def to_toml(rules: Rules) -> str:
    """A file to edit, which `parse_rules` reads back as the same rules."""
    values = {option: json.dumps(value) for option, value in rules.to_json().items()}
    pairs = ", ".join(f"{RANK_LETTERS[rank]} = {points}" for rank, points in rules.bonus)
    values["bonus"] = f"{{ {pairs} }}" if pairs else "{}"
    lines = [
        "# House rules for Spar. Edit, then: spar play --rules FILE",
        "# An option that you delete takes its value from the base game.",
        f"version = {VERSION}",
        f'base = "{rules.name if rules.name in PRESETS else "spar"}"',
        "",
    ]
    if rules.name in PRESETS:
        del values["name"]
    lines += [f"{f'{key} = {value}':<31} # {_REMARKS[key]}" for key, value in values.items()]
    return "\n".join(lines)


def _read_toml(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_FILE:
        raise BadInput(f"a rules file holds at most {MAX_FILE} bytes")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if text.startswith("{\\rtf"):
        raise BadInput("it was saved as rich text; save it as plain text")
    text = re.sub("\r+\n?", "\n", plain_punctuation(text)).rstrip("\x1a\0")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = 'write one option = value to a line, and words in quotes: base = "sipa"'
        raise BadInput(f"not TOML: {printable(str(error), 100)}; {advice}") from None
    except (ValueError, RecursionError):
        raise BadInput("a value is far too long or too deeply nested") from None


def _check_keys(given: Mapping[str, object], known: tuple[str, ...]) -> None:
    for key in given:
        if key not in known:
            advice = suggestion(str(key), known) or f"; the options are {', '.join(known)}"
            raise BadInput(f"there is no option {quoted(str(key))}{advice}")


def _word(text: str) -> str:
    return re.sub(r"[\s_\-\u2010-\u2015]+", "-", normalize("NFKC", text).strip().lower())


def _text(option: str, value: object) -> str:
    if not isinstance(value, str):
        raise BadInput(f"{option} must be a word in quotes")
    return value


def _whole(option: str, value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
        return int(value)
    if type(value) is not int or abs(value) >= 10**9:
        raise BadInput(f"{option} must be a whole number of at most nine digits")
    return value


def _choice(option: str, value: object) -> str:
    word = _word(_text(option, value))
    word = _SYNONYMS.get(word, word)
    if word not in CHOICES[option]:
        choices = CHOICES[option]
        raise BadInput(
            f"{option} must be {' or '.join(choices)}, not {quoted(str(value))}"
            + suggestion(word, choices)
        )
    return word


def _each(option: str, value: object, read: Callable[[str], int]) -> list[int]:
    items = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(items, list) or not all(type(item) in (str, int) for item in items):
        raise BadInput(f'{option} must be a list, such as ranks = [9, 10, "J"] or without = ["AS"]')
    texts = [item if isinstance(item, str) else str(_whole(option, item)) for item in items]
    try:
        found = [read(text) for text in texts]
    except BadInput as error:
        raise BadInput(f"in {option}, {error}") from None
    for index, item in enumerate(found):
        if item in found[:index]:
            raise BadInput(f"{option} has {quoted(texts[index])} twice")
    return found


def _bonus(option: str, value: object) -> tuple[tuple[int, int], ...]:
    if value == []:
        return ()
    if not isinstance(value, dict):
        raise BadInput("bonus must give points by rank, as in bonus = { 6 = 3, 7 = 2 }")
    for key in value:
        if _word(key).replace("-", "_") in (*OPTIONS, "base", "version"):
            raise BadInput(f"{quoted(key)} is below [bonus] and so part of it; move it above")
    ranks = _each(option, list(value), read_rank)
    return tuple(sorted(zip(ranks, (_whole("a bonus", v) for v in value.values()), strict=True)))


_READERS: dict[str, Callable[[str, object], Any]] = {
    "name": lambda option, value: _word(_text(option, value)),
    "ranks": lambda option, value: tuple(sorted(_each(option, value, read_rank))),
    "without": lambda option, value: tuple(sorted(_each(option, value, read_card))),
    "bonus": _bonus,
    **dict.fromkeys(("cards", "run", "target"), _whole),
    **dict.fromkeys(CHOICES, _choice),
}
