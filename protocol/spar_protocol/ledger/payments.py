"""The fewest payments that settle some balances.

A group of n people whose balances add up to 0 can settle in n - 1 payments, and needs that many
unless part of it adds up to 0 too. So the fewest payments come from the most such groups.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

EXACT_UP_TO = 16
"""People. Finding the groups is NP-hard: each person more doubles the work."""


class Payment(NamedTuple):
    payer: str
    payee: str
    amount: int


def settle(balances: Mapping[str, int]) -> tuple[list[Payment], bool]:
    """The payments, largest first, and whether none could be fewer. `balances` add up to 0.

    Ties go by the order of the keys, so everyone with the same balances gets the same payments.
    """
    groups, rest = _pairs({key: balances[key] for key in sorted(balances) if balances[key]})
    exact = len(rest) <= EXACT_UP_TO
    groups += _most_groups(rest) if exact else [rest]
    payments = [payment for group in groups for payment in _largest_first(group)]
    return sorted(payments, key=lambda each: (-each.amount, each.payer, each.payee)), exact


def _pairs(balances: dict[str, int]) -> tuple[list[dict[str, int]], dict[str, int]]:
    """Two whose balances cancel are a group in some best answer, so they need no search."""
    pairs: list[dict[str, int]] = []
    rest: dict[str, int] = {}
    for key, amount in balances.items():
        partner = next((other for other in rest if rest[other] == -amount), None)
        if partner is None:
            rest[key] = amount
        else:
            pairs.append({partner: rest.pop(partner), key: amount})
    return pairs, rest


def _most_groups(balances: dict[str, int]) -> list[dict[str, int]]:
    """Take people away one by one, in the order that most often leaves a sum of 0."""
    people = {1 << index: key for index, key in enumerate(balances)}
    sums, most = [0], [0]  # for each set of people, written as bits
    for amount in balances.values():
        sums += [total + amount for total in sums]
    for some in range(1, len(sums)):
        most.append(max(most[some ^ one] for one in people if some & one) + (sums[some] == 0))
    groups: list[dict[str, int]] = []
    left = len(sums) - 1
    while left:
        if sums[left] == 0:
            groups.append({})
        _, gone = min((-most[left ^ one], one) for one in people if left & one)
        groups[-1][people[gone]] = balances[people[gone]]
        left ^= gone
    return groups


def _largest_first(group: dict[str, int]) -> Iterator[Payment]:
    owed = dict(sorted(group.items()))
    while any(owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        amount = min(-owed[payer], owed[payee])
        owed[payer] += amount
        owed[payee] -= amount
        yield Payment(payer, payee, amount)
