"""Version 1's hands that were played again.

There a hand counts at its last card. If that card came after the others had given up waiting, they
played the hand again at a new table, and both records hold it. Version 1's terms name no parent,
so only their likeness shows that one table follows another.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from spar_protocol.ledger.accounts import Account, ScoreSheet
from spar_protocol.match.terms import Terms


class Replay(NamedTuple):
    """A table that starts where another stood before its last hand."""

    at: str
    signed: bool
    """Whether any of its members had also signed for that hand."""
    certain: bool
    """False if it could as well be a rematch, or a fresh table after one that ended properly."""


def follows(later: Terms, sheet: ScoreSheet, hands: int) -> bool:
    """Whether these are the terms for playing on from the sheet's table, after so many hands."""
    terms = sheet.terms
    if later.version.goes_on or later.hands != terms.hands - hands:
        return False
    keys = {member.key for member in later.members}
    staying = zip(terms.members, sheet.totals[hands], strict=True)
    carried = [(member.name, member.key, total) for member, total in staying if member.key in keys]
    return (
        later == replace(terms, members=later.members, hands=later.hands, dealer=None)
        and carried == [(member.name, member.key, member.opening) for member in later.members]
        and len(carried) < len(terms.members)
    )


def replay_of(account: Account, tables: Iterable[Account]) -> Replay | None:
    sheet, last = account.sheet, account.sheet.result.hands
    if sheet.terms.version.goes_on or not last or account.hands < last - 1:
        return None
    others = [each.sheet.terms for each in tables]
    if any(follows(later, sheet, last) for later in others):
        return None
    counted_at = sheet.log.counted_at
    late = set(sheet.terms.names(sheet.log.speakers_in(counted_at)))
    signers = set(sheet.terms.names({word.seat for word in sheet.words if word.step > counted_at}))
    played_on = sheet.played_since if sheet.certified == last else set()
    for later in sorted(others, key=lambda terms: terms.table):
        members = set(later.names())
        if follows(later, sheet, last - 1) and not members & (late | played_on):
            signed = bool(members & signers)
            fresh = not any(member.opening for member in later.members)
            return Replay(later.table.hex(), signed, not (signed and fresh and sheet.log.ended))
    return None
