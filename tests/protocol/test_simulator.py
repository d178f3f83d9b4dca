"""A few dozen seeds, and proof that the checkers catch planted bugs. `make soak` runs more."""

from itertools import islice

import pytest

from tests.simulator.checkers import Broken
from tests.simulator.plan import draw_plan
from tests.simulator.planted import BUGS
from tests.simulator.run import simulate


@pytest.mark.parametrize("seed", range(36))
def test_the_promises_hold(seed):
    """To replay a failure: python -m tests.simulator --seed N"""
    assert simulate(draw_plan(seed))


def test_a_seed_replays_exactly():
    def history():
        return [(a.life, a.written, a.disk.reopen()) for a in simulate(draw_plan(2))]

    assert history() == history()


def cheats(plan):
    return " ".join(f"{scheme.cheat}@{seat}" for seat, scheme in plan.liars.items())


CATCHES = {
    "send-before-fsync": (lambda plan: plan.crashes and not plan.liars, {"progress", "blame"}),
    "skip-void-proof": (lambda plan: "revoke" in cheats(plan), {"no illegal play"}),
    "ignore-prev": (lambda plan: plan.fork, {"blame", "agreement"}),
    "deal-unchecked": (
        lambda plan: f"duplicated-card@{plan.seats - 1}" in cheats(plan),
        {"secret hands", "fair deal"},
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_breaks_a_promise(bug):
    could_show, promises = CATCHES[bug]
    plans = (plan for plan in map(draw_plan, range(5000)) if plan.seats <= 4 and could_show(plan))
    with BUGS[bug](), pytest.raises(Broken) as caught:
        for plan in islice(plans, 30):
            simulate(plan)
    assert caught.value.promise in promises
    assert simulate(plan)
