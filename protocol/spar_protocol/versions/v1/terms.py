"""How version 1 writes the terms, and which it accepts (specs/messages.md, Terms).

The options, choices and limits are written out here although the rules engine has its own. The
engine may gain more; what version 1 accepts may not change.
"""

import re
from typing import Any

from spar_protocol.crypto.signing import read_key
from spar_protocol.encoding import (
    MAX_INTEGER,
    array,
    binary,
    exactly,
    integer,
    pack,
    string,
    unpack,
    up_to,
)
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.match.terms import Member, Terms
from spar_protocol.match.version import Version
from spar_protocol.names import check_name
from spar_protocol.rules.cards import CARDS
from spar_protocol.rules.games import Rules

MAX_STAKE = 1_000_000
MAX_HANDS = 1000
MAX_TIMEOUT = 86_400
MAX_BALANCE = 2**40
_MAX_SEATS = 7
_CHOICES = {
    "direction": ("clockwise", "counter-clockwise"),
    "first_card": ("dealer", "next"),
    "next_dealer": ("rotate", "winner"),
    "discards": ("up", "down"),
    "scoring": ("every-trick", "last-trick"),
}
OPTIONS = ("name", "ranks", "without", "cards", *_CHOICES, "bonus", "run", "target")
FIELDS = {
    "version": None,
    "game": dict.fromkeys(OPTIONS),
    **dict.fromkeys(("stake", "hands", "timeout", "dealer")),
    "members": [dict.fromkeys(("name", "key", "nonce", "opening", "runner"))],
}


def check_draft(terms: Terms) -> None:
    check_conditions(terms.stake, terms.hands, terms.timeout)
    if terms.payout != "pot":
        raise BadInput(code="terms-need-a-newer-protocol", version=terms.version.number)
    check_rules_survive(terms)


def check_rules_survive(terms: Terms) -> None:
    try:
        survives = read_rules(unpack(pack(write_rules(terms.rules)))) == terms.rules
    except Malformed:
        survives = False
    if not survives:
        raise BadInput(code="rules-need-a-newer-protocol", version=terms.version.number)


def check_conditions(stake: int, hands: int, timeout: int) -> None:
    if bool(stake) != bool(hands):
        raise BadInput(code="stake-and-hands-go-together")
    if type(stake) is not int or not 0 <= stake <= MAX_STAKE:
        raise BadInput(code="stake-out-of-range", most=MAX_STAKE)
    if type(hands) is not int or not 0 <= hands <= MAX_HANDS:
        raise BadInput(code="number-of-hands-out-of-range", most=MAX_HANDS)
    if type(timeout) is not int or not 1 <= timeout <= MAX_TIMEOUT:
        raise BadInput(code="time-limit-out-of-range", most=MAX_TIMEOUT)


def write_terms(terms: Terms) -> bytes:
    conditions = terms.stake, terms.hands, terms.timeout, terms.dealer
    return pack([terms.version.number, write_rules(terms.rules), *conditions, terms.members])


def write_rules(rules: Rules) -> list[Any]:
    written = {option: getattr(rules, option) for option in OPTIONS}
    written["without"] = [int(card) for card in rules.without]
    return list(written.values())


def read_terms(version: Version, data: bytes) -> Terms:
    _, rules, stake, hands, timeout, dealer, members = array(unpack(data), 7)
    try:
        check_conditions(integer(stake), integer(hands), integer(timeout))
        seated = tuple(up_to(_MAX_SEATS, read_member, members))
        terms = Terms(version, read_rules(rules), seated, stake, hands, timeout, dealer)
        terms.rules.check_seats(len(seated))
    except BadInput as error:
        raise Malformed(code=error.code, **error.values) from None
    check_members(terms, MAX_BALANCE)
    return terms


def read_member(value: object) -> Member:
    name, key, nonce, opening, runner = array(value, 5)
    opening = integer(opening, -MAX_INTEGER)
    return Member(check_name(string(name)), read_key(key), binary(nonce), opening, runner)


def check_members(terms: Terms, most_balance: int) -> None:
    if terms.dealer is not None:
        integer(terms.dealer, 0, terms.seats[-1])
    if len(set(terms.names())) < len(terms.members):
        raise Malformed(code="name-in-the-terms-twice")
    if len({member.key for member in terms.members}) < len(terms.members):
        raise Malformed(code="key-in-the-terms-twice")
    low, high = (-most_balance, most_balance) if terms.stake else (0, terms.rules.target - 1)
    for seat, member in enumerate(terms.members):
        if not low <= member.opening <= high:
            raise Malformed(code="opening-out-of-range", least=low, most=high)
        if member.runner is not None and integer(member.runner, 0, terms.seats[-1]) == seat:
            raise Malformed(code="seat-is-its-own-runner", seat=seat)


def read_rules(value: object) -> Rules:
    def bonus(item: object) -> tuple[int, int]:
        rank, points = exactly(2, integer, item)
        return rank, integer(points, 1, 100)

    given = dict(zip(OPTIONS, array(value, len(OPTIONS)), strict=True))
    unknown = [option for option, choices in _CHOICES.items() if given[option] not in choices]
    if not re.fullmatch("[a-z0-9-]{1,32}", string(given["name"])):
        unknown.append("name")
    if unknown:
        raise Malformed(code="unknown-value-of-an-option", option=unknown[0])
    given["ranks"] = tuple(up_to(12, lambda rank: integer(rank, 3, 14), given["ranks"]))
    given["without"] = tuple(up_to(48, lambda card: CARDS[integer(card, 0, 47)], given["without"]))
    given["bonus"] = tuple(up_to(12, bonus, given["bonus"]))
    integer(given["run"], 1, integer(given["cards"], 1, 7))
    integer(given["target"], 1, 1000)
    return Rules(**given)
