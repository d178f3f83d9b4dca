"""A few dozen seeds, and proof that the checkers catch planted bugs. `make soak` runs more."""

import pytest

from tests.simulator.checkers import Broken
from tests.simulator.plan import draw_plan
from tests.simulator.planted import BUGS
from tests.simulator.run import simulate


@pytest.mark.parametrize("seed", range(20))
def test_the_promises_hold(seed):
    """To replay a failure: python -m tests.simulator --seed N"""
    assert simulate(draw_plan(seed))


def test_a_seed_replays_exactly():
    def history():
        actors = simulate(draw_plan(5))
        return [(table.closed, table.disk.reopen()) for actor in actors for table in actor.tables]

    assert history() == history()


# When a change moves a seed, find another with: python -m tests.simulator --plant BUG
CATCHES = {
    "send-before-fsync": (120, "progress"),
    "skip-void-proof": (372, "no illegal play"),
    "ignore-prev": (0, "blame"),
    "deal-unchecked": (529, "fair deal"),
    "any-terms-will-do": (141, "consent"),
    "play-on-from-the-tally-at-the-question": (85, "each hand once"),
    "take-nothing-after-a-verdict": (3061, "one result"),
    "one-yes-serves-for-any-members": (37, "consent"),
    "rematch-for-the-hands-that-were-left": (5, "consent"),
    "any-recent-answer-counts": (462, "nobody stranded"),
    "nobody-is-told-of-being-left-out": (298, "nobody stranded"),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_breaks_a_promise(bug):
    seed, promise = CATCHES[bug]
    with BUGS[bug](), pytest.raises(Broken) as caught:
        simulate(draw_plan(seed))
    assert caught.value.promise == promise
    assert simulate(draw_plan(seed))
