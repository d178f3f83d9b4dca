"""The payments settle the balances, and no fewer would."""

from random import Random

import pytest

from spar_protocol.ledger.payments import EXACT_UP_TO, settle


def fewest(amounts):
    """By trying everyone who could take over the first person's balance."""
    first, *rest = [each for each in amounts if each] or [0]
    tries = (
        [*rest[:i], other + first, *rest[i + 1 :]]
        for i, other in enumerate(rest)
        if other * first < 0
    )
    return min((1 + fewest(each) for each in tries), default=0)


def left_after(payments, balances):
    left = dict(balances)
    for payer, payee, amount in payments:
        assert balances[payer] < 0 < min(balances[payee], amount)
        left[payer] += amount
        left[payee] -= amount
    return set(left.values())


def test_as_few_as_a_full_search_finds_in_whatever_order():
    for seed in range(300):
        rng = Random(seed)
        amounts = [rng.randint(-9, 9) for _ in range(rng.randint(1, 7))]
        rows = list(zip("abcdefgh", [*amounts, -sum(amounts)], strict=False))
        payments, exact = settle(balances := dict(rows))
        assert (left_after(payments, balances), exact) == ({0}, True), seed
        assert len(payments) == fewest(balances.values()), seed
        assert settle(dict(rows[::-1]))[0] == payments, seed


def test_paying_the_largest_first_would_take_one_more():
    payments, _ = settle({"a": -8, "b": -6, "c": 7, "d": 4, "e": 4, "f": -1})
    assert payments == [("b", "c", 6), ("a", "d", 4), ("a", "e", 4), ("f", "c", 1)]


@pytest.mark.parametrize(("people", "exact"), [(EXACT_UP_TO, True), (EXACT_UP_TO + 1, False)])
def test_beyond_the_limit_it_still_settles_and_says_so(people, exact):
    balances = {f"{n:02}": n for n in range(1, people)}
    balances |= {"loser": -sum(balances.values()), "x": 500, "y": -500, "level": 0}
    payments, told = settle(balances)
    assert (left_after(payments, balances), len(payments), told) == ({0}, people, exact)
