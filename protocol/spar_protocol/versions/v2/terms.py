"""How version 2 writes the terms, and which it accepts (specs/messages.md, Terms)."""

from dataclasses import replace

from spar_protocol.crypto.signing import read_key
from spar_protocol.encoding import MAX_INTEGER, array, binary, integer, pack, string, unpack, up_to
from spar_protocol.errors import BadInput, Malformed
from spar_protocol.match.terms import MAX_DEPARTURES, Departure, Parent, Terms
from spar_protocol.match.version import Version
from spar_protocol.names import check_name
from spar_protocol.rules.games import Rules
from spar_protocol.rules.scoring import check_payout
from spar_protocol.versions.v1 import terms as v1
from spar_protocol.wire.signed import WIRE_SEATS

MAX_BALANCE = 2**50
_MAX_OPTIONS = 64
_ABSENCES = ("vote", "wait")
_PAYOUTS = ("pot", "points")
FIELDS = {
    **v1.FIELDS,
    "game": [dict.fromkeys(("option", "value"))],
    **dict.fromkeys(("absence", "patience", "payout")),
    "parent": {
        **dict.fromkeys(("table", "step", "prev", "hands")),
        "gone": [dict.fromkeys(Departure._fields)],
    },
}


def check_draft(terms: Terms) -> None:
    _check_conditions(terms)
    v1.check_rules_survive(terms)


def _check_conditions(terms: Terms) -> None:
    # A stake needs no number of hands here; all else is bounded as in version 1.
    v1.check_conditions(terms.stake, terms.hands or int(bool(terms.stake)), terms.timeout)
    if terms.absence not in _ABSENCES:
        raise BadInput(code="unknown-value-of-a-term", term="absence", known=_ABSENCES)
    if terms.payout not in _PAYOUTS:
        raise BadInput(code="unknown-value-of-a-term", term="payout", known=_PAYOUTS)
    if type(terms.patience) is not int or not 1 <= terms.patience <= terms.timeout:
        raise BadInput(code="patience-out-of-range", most=terms.timeout)
    check_payout(terms.rules, terms.stake, terms.payout)


def write_terms(terms: Terms) -> bytes:
    game = _write_game(terms.rules)
    conditions = terms.stake, terms.hands, terms.timeout, terms.dealer
    leaving = terms.absence, terms.patience, terms.payout, terms.parent
    return pack([terms.version.number, game, *conditions, terms.members, *leaving])


def read_terms(version: Version, data: bytes) -> Terms:
    _, game, stake, hands, timeout, dealer, members, *leaving = array(unpack(data), 11)
    absence, patience, payout, parent = leaving
    try:
        terms = Terms(
            version,
            _read_game(game),
            tuple(up_to(WIRE_SEATS, v1.read_member, members)),
            *(integer(stake), integer(hands), integer(timeout), dealer),
            *(string(absence), integer(patience), string(payout)),
            parent=None if parent is None else _read_parent(parent),
        )
        _check_conditions(terms)
        terms.rules.check_seats(len(terms.members))
    except BadInput as error:
        raise Malformed(code=error.code, **error.values) from None
    v1.check_members(terms, MAX_BALANCE)
    return terms


def write_change(terms: Terms) -> bytes:
    """What a player can propose between tables (specs/evening.md)."""
    return pack([_write_game(terms.rules), terms.stake, terms.hands, terms.payout])


def with_change(terms: Terms, change: bytes) -> Terms:
    game, stake, hands, payout = array(unpack(change), 4)
    try:
        changed = replace(
            terms,
            rules=_read_game(game),
            stake=integer(stake),
            hands=integer(hands),
            payout=string(payout),
        )
        _check_conditions(changed)
    except BadInput as error:
        raise Malformed(code=error.code, **error.values) from None
    return changed


def _write_game(rules: Rules) -> list[tuple[str, object]]:
    return sorted(zip(v1.OPTIONS, v1.write_rules(rules), strict=True))


def _read_game(value: object) -> Rules:
    """A later release may add options, so each is named, and one that we lack is named too."""
    pairs = up_to(_MAX_OPTIONS, lambda pair: array(pair, 2), value)
    names = [string(name) for name, _ in pairs]
    if unknown := [name for name in names if name not in v1.OPTIONS]:
        raise Malformed(code="unknown-option-of-the-game", option=unknown[0])
    if names != sorted(v1.OPTIONS):
        raise Malformed(code="options-missing-or-out-of-order")
    options = dict(pairs)
    return v1.read_rules([options[name] for name in v1.OPTIONS])


def _read_parent(value: object) -> Parent:
    table, step, prev, hands, gone = array(value, 5)
    departures = tuple(up_to(MAX_DEPARTURES, _read_departure, gone))
    if len({each.key for each in departures}) < len(departures):
        raise Malformed(code="key-gone-twice")
    hands = integer(hands, 0, v1.MAX_HANDS)
    return Parent(binary(table), integer(step), binary(prev), hands, departures)


def _read_departure(value: object) -> Departure:
    name, key, table, total, carried, welcome = array(value, 6)
    flags = integer(carried, 0, 1), integer(welcome, 0, 1)
    total = integer(total, -MAX_INTEGER)
    return Departure(check_name(string(name)), read_key(key), binary(table), total, *flags)
