"""The ledger: each table's own hands, added up by key, with what is in doubt kept apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from spar_protocol.events import Event, Result
from spar_protocol.ledger.accounts import Account, ScoreSheet, account_of
from spar_protocol.ledger.payments import EXACT_UP_TO, settle
from spar_protocol.ledger.replays import Replay, follows, replay_of
from spar_protocol.match.terms import Terms
from spar_protocol.names import likeness

_SHORT_KEY = 8


@dataclass(frozen=True, kw_only=True)
class Ledger(Event):
    """Who owes whom. A player is a key, called by a name that no other key here is called by."""

    event = "result"
    exact_up_to: ClassVar[int] = EXACT_UP_TO
    balances: Mapping[str, int]
    """Highest first. They add up to 0, and hold nothing that is `unsettled`."""
    debts: tuple[Mapping[str, Any], ...]
    """The payments that settle the balances: `from`, `to` and `amount`."""
    fewest: bool
    """False if there were too many people to be sure that no fewer payments would do."""
    unsettled: tuple[Mapping[str, Any], ...]
    """`table`, `hand`, `why`, `stake`, and the `balances` that it would add, where known."""
    hands: int
    """How many were counted."""
    keys: Mapping[str, str]
    names: Mapping[str, tuple[str, ...]]
    """Every name that each player has played under."""
    tables: tuple[Mapping[str, Any], ...]
    """`table`, `record`, `game`, `status`, `stake`, `conflict`, and its `hands` and `won`."""
    replayed: tuple[Mapping[str, Any], ...]
    """A `hand` of a `table` that was played again `at` another. `counted` if that is unsure."""
    incomplete: tuple[str, ...]
    """The tables that follow one of which there is no record here."""


class _Apart(NamedTuple):
    hand: int
    why: str
    balances: dict[str, int]


class _Share(NamedTuple):
    """What one table adds to the ledger. Players are keys in hex."""

    account: Account
    hands: int
    won: dict[str, int]
    apart: _Apart | None = None
    replay: Replay | None = None


def draw_up(sheets: Iterable[ScoreSheet]) -> Ledger:
    by_table: dict[str, list[ScoreSheet]] = {}
    for sheet in sheets:
        by_table.setdefault(sheet.result.table, []).append(sheet)
    accounts = [account_of(each) for each in by_table.values()]
    begun = [each for each in accounts if each.sheet.result.agreed]
    shares = [_share(each, begun) for each in accounts]
    names = _names(each.account.sheet.terms for each in shares if each.won)
    called = _labels({key: used[0] for key, used in names.items()})

    def by_name(amounts: Mapping[str, int]) -> dict[str, int]:
        highest_first = sorted(amounts, key=lambda key: (-amounts[key], key))
        return {called[key]: amounts[key] for key in highest_first}

    balances = {key: sum(each.won.get(key, 0) for each in shares) for key in names}
    payments, fewest = settle(balances)
    tables, unsettled, replayed = [], [], []
    for account, hands, won, apart, replay in shares:
        result = account.sheet.result
        about = {"table": result.table, "stake": result.stake}
        told = {"record": account.sheet.name, "game": account.sheet.terms.rules.title}
        told |= {"status": result.status}
        tables.append(
            {**about, **told, "conflict": account.conflict, "hands": hands, "won": by_name(won)}
        )
        if apart:
            unsettled.append({**about, **apart._asdict(), "balances": by_name(apart.balances)})
        if replay:
            hand = {"table": result.table, "hand": result.hands}
            replayed.append({**hand, "at": replay.at, "counted": not replay.certain})
    return Ledger(
        balances=by_name(balances),
        debts=tuple({"from": called[a], "to": called[b], "amount": n} for a, b, n in payments),
        fewest=fewest,
        unsettled=tuple(unsettled),
        hands=sum(each.hands for each in shares),
        keys={called[key]: key for key in names},
        names={called[key]: used for key, used in names.items()},
        tables=tuple(tables),
        replayed=tuple(replayed),
        incomplete=tuple(_incomplete(begun)),
    )


def _share(account: Account, tables: Sequence[Account]) -> _Share:
    sheet, hands = account.sheet, account.hands
    result = sheet.result
    if not (result.stake and result.agreed):
        return _Share(account, 0, {})
    won, replay, apart = sheet.change(0, hands), replay_of(account, tables), None
    if replay and replay.certain:
        hands = result.hands - 1
        won = sheet.change(0, hands)
        if replay.signed:
            apart = _Apart(result.hands, "played-again", sheet.change(hands, result.hands))
    elif hands < result.hands:
        apart = _Apart(hands + 1, "disputed", {})
    elif result.unsettled:
        apart = _Apart(hands + 1, "no-result", {})
    elif doubted := _unacknowledged(sheet, tables):
        won = {key: amount - doubted.get(key, 0) for key, amount in won.items()}
        apart = _Apart(hands, "unacknowledged", doubted)
    return _Share(account, hands, won, apart, replay)


def _unacknowledged(sheet: ScoreSheet, tables: Sequence[Account]) -> dict[str, int]:
    """The part of the last hand that rests on the voters' word alone."""
    result = sheet.result
    voted = [name for name in result.voters if result.forfeits.get(name)]
    signed = {each for table in tables for each in _acknowledged(table.sheet.result)}
    losses = {
        result.keys[name]: -result.forfeits[name]
        for name in voted
        if (result.keys[name], result.table, result.totals[name]) not in signed
    }
    if not losses:
        return {}
    # The hand's winner; or, if it was void, those who stayed, who share as they did then.
    last_hand = sheet.change(result.hands - 1, result.hands)
    gainers = [key for key, amount in last_hand.items() if amount >= 0]
    each, remainder = divmod(-sum(losses.values()), len(gainers))
    gains = {key: each + (rank < remainder) for rank, key in enumerate(gainers)}
    return losses | {key: amount for key, amount in gains.items() if amount}


def _acknowledged(result: Result) -> list[tuple[str, str, int]]:
    """Each key that came back at this table, with the table that it left and its total."""
    totals = result.acknowledged_totals
    return [(result.keys[name], left, totals[name]) for name, left in result.acknowledged.items()]


def _incomplete(tables: Sequence[Account]) -> Iterator[str]:
    held = {each.sheet.result.table for each in tables}
    for account in tables:
        terms, result = account.sheet.terms, account.sheet.result
        if result.parent:
            if not held >= {result.parent, *result.acknowledged.values()}:
                yield result.table
        elif result.stake and result.openings:
            earlier = (each.sheet for each in tables)
            if not any(follows(terms, e, n) for e in earlier for n in range(len(e.totals))[-2:]):
                yield result.table


def _names(tables: Iterable[Terms]) -> dict[str, tuple[str, ...]]:
    """Each key's names, the most used first, whatever the order of the tables."""
    used = Counter((member.key.hex(), member.name) for terms in tables for member in terms.members)
    names: dict[str, tuple[str, ...]] = {}
    for key, name in sorted(used, key=lambda pair: (-used[pair], pair[1], pair[0])):
        names[key] = (*names.get(key, ()), name)
    return names


def _labels(names: Mapping[str, str]) -> dict[str, str]:
    """Keys that share a name get the start of the key as well; or all of it, if they still do."""
    labels = dict(names)
    for digits in (_SHORT_KEY, None):
        alike = Counter(map(likeness, labels.values()))
        for key, label in labels.items():
            if alike[likeness(label)] > 1:
                labels[key] = f"{names[key]} ({key[:digits]})"
    return labels
