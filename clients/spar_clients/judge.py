"""Scoring written-down hands (specs/rules.md, Judging)."""

import io
import json
import re
from collections.abc import Generator
from typing import Any

from spar_clients.house_rules import preset, rules_from_json
from spar_clients.notation import encoding_of, plain_punctuation, read_card
from spar_protocol import BadInput, Card, Hand, IllegalPlay, Rules

MAX_LINE = 65536
MAX_NUMBER = 10**12


def judge(case: object) -> dict[str, Any]:
    """The answer to one parsed line. A case that cannot be read is answered too."""
    try:
        return _judge(case)
    except BadInput as error:
        return _refusal("bad-input", str(error))
    except IllegalPlay as error:
        return _refusal(error.code, str(error))


def judge_file(file: io.BufferedReader) -> Generator[dict[str, Any], None, None]:
    """An answer for each line that is not blank, as soon as that line has come."""
    text = io.TextIOWrapper(file, encoding_of(file.peek(2)), errors="replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line.rstrip("\n")) > MAX_LINE:
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_LINE)
                answer = _refusal("bad-input", f"longer than {MAX_LINE} characters")
            elif line := line.strip().strip("\ufeff\x1a"):
                answer = _judge_line(line)
            else:
                continue
            if answer.get("error") == "bad-input":
                answer["message"] = f"line {number}: {answer['message']}"
            yield answer
    finally:
        text.detach()  # the file is the caller's to close


def _judge_line(line: str) -> dict[str, Any]:
    # As written first: curly quotes inside a note are good JSON, and straightened they are not.
    for attempt in (line, plain_punctuation(line)):
        try:
            case = json.loads(attempt)
        except json.JSONDecodeError as error:
            problem = f"{error.msg} (column {error.colno})"
        except (ValueError, RecursionError):
            problem = "a value is far too long or too deeply nested"
        else:
            return judge(case)
    return _refusal("bad-input", f"not JSON: {problem}; write each hand as one object on one line")


def _judge(case: object) -> dict[str, Any]:
    if not isinstance(case, dict):
        raise BadInput("write each hand as one JSON object on a line of its own")
    if missing := [key for key in ("rules", "dealer", "hands", "plays") if key not in case]:
        raise BadInput(f"the hand lacks {', '.join(missing)}")
    rules = _rules(case["rules"])
    dealer = _number("dealer", case["dealer"], -MAX_NUMBER)
    if not isinstance(case["hands"], list):
        raise BadInput("hands must be a list with one list of cards for each seat")
    hands = [_cards("each of the hands", cards) for cards in case["hands"]]
    plays = _cards("plays", case["plays"])
    stake = 0 if case.get("stake") is None else _number("stake", case["stake"], 0)
    totals = _totals(case.get("totals"), len(hands), stake)

    hand = Hand(rules, hands, dealer)
    for at, card in enumerate(plays):
        try:
            hand.play(card)
        except IllegalPlay as error:
            message = f"{card} is played after the last trick" if hand.over else str(error)
            return {"error": error.code, "at": at, "message": message}
    if not hand.over:
        needed = rules.cards * len(hands)
        return _refusal("incomplete", f"only {len(plays)} of the {needed} cards are played")
    score = hand.score(totals, stake)
    return {
        "tricks": [seat for seat, _ in hand.taken],
        "points": list(score.points),
        "winner": score.winner,
        "next_dealer": score.next_dealer,
        "match_winner": score.match_winner,
        **({"totals": list(score.totals)} if stake else {}),
    }


def _refusal(code: str, message: str) -> dict[str, Any]:
    return {"error": code, "message": message}


def _rules(value: object) -> Rules:
    if isinstance(value, dict):
        return rules_from_json(value)
    if isinstance(value, str):
        return preset(value)
    raise BadInput("rules must be a game's name, or the rules object from `spar rules R --json`")


def _number(what: str, value: object, least: int) -> int:
    # Spreadsheets and data frames write 3 as "3" or 3.0.
    if isinstance(value, str | float) and re.fullmatch(r"-?[0-9]{1,15}(\.0)?", str(value)):
        value = int(float(value))
    if type(value) is not int:
        raise BadInput(f"{what} must be a whole number")
    if not least <= value <= MAX_NUMBER:
        raise BadInput(f"{what} must be from {least} to {MAX_NUMBER}")
    return value


def _cards(what: str, value: object) -> list[Card]:
    if not isinstance(value, list) or not all(isinstance(card, str) for card in value):
        raise BadInput(f'{what} must be a list of cards, such as ["6C", "TD"]')
    return [read_card(card) for card in value]


def _totals(value: object, seats: int, stake: int) -> list[int]:
    if value is None:
        return [0] * seats
    if not isinstance(value, list) or len(value) != seats:
        raise BadInput(f"totals must be a list with one number for each of the {seats} hands")
    return [_number("a total", total, -MAX_NUMBER if stake else 0) for total in value]
