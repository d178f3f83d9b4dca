"""A few dozen seeds, and proof that the checkers catch planted bugs. `make soak` runs more."""

import pytest

from tests.simulator import scenes
from tests.simulator.checkers import Broken
from tests.simulator.plan import draw_plan, leaving_plan
from tests.simulator.planted import BUGS
from tests.simulator.run import simulate


@pytest.mark.parametrize("protocol", [1, 2])
@pytest.mark.parametrize("seed", range(12))
def test_the_promises_hold(seed, protocol):
    """To replay a failure: python -m tests.simulator --protocol P --seed N"""
    assert simulate(draw_plan(seed, protocol))


def test_a_late_last_card_is_not_counted_for_a_seat_that_has_gone_on_unheard():
    assert simulate(draw_plan(5672, 2))


@pytest.mark.parametrize("seed", [1084, 1231], ids=["alone with a caller", "a yes to others"])
def test_no_table_is_made_with_seats_that_go_on_elsewhere(seed):
    assert simulate(draw_plan(seed, 2))


def test_a_seat_that_begins_alone_with_a_caller_is_shown_that_its_score_is_gone():
    assert simulate(draw_plan(986, 2))


def test_a_yes_that_named_a_caller_who_has_just_gone_is_not_taken_for_a_table_without():
    assert simulate(draw_plan(5945, 2))


def test_an_answer_that_is_being_sent_again_is_awaited_past_the_time_limit():
    assert simulate(draw_plan(8148, 2))


def test_a_seed_replays_exactly():
    def history():
        actors = simulate(draw_plan(3, 2))
        return [(table.closed, table.disk.reopen()) for actor in actors for table in actor.tables]

    assert history() == history()


# When a change moves a seed, find another with: python -m tests.simulator --plant BUG
CATCHES = {
    "send-before-fsync": (draw_plan(120), "progress"),
    "skip-void-proof": (draw_plan(372), "no illegal play"),
    "ignore-prev": (draw_plan(0), "blame"),
    "deal-unchecked": (draw_plan(529), "fair deal"),
    "any-terms-will-do": (draw_plan(141), "consent"),
    "play-on-from-the-tally-at-the-question": (draw_plan(85), "each hand once"),
    "take-nothing-after-a-verdict": (draw_plan(3061), "one result"),
    "one-yes-serves-for-any-members": (draw_plan(37), "consent"),
    "rematch-for-the-hands-that-were-left": (draw_plan(5), "consent"),
    "any-recent-answer-counts": (scenes.one_player_is_slow_twice(0), "nobody stranded"),
    "nobody-is-told-of-being-left-out": (draw_plan(298), "nobody stranded"),
    "a-voter-takes-the-late-card": (draw_plan(3555, 2), "blame"),
    "a-seat-can-keep-itself": (scenes.a_silent_seat_keeps_itself(5), "blame"),
    "nobody-keeps": (leaving_plan(143, 1), "progress"),
    "two-seats-vote": (draw_plan(15, 2), "blame"),
    "a-bot-votes-as-a-person": (leaving_plan(206, 0), "blame"),
    "votes-need-no-consent": (leaving_plan(149, 2), "blame"),
    "a-majority-drops": (draw_plan(0, 2), "blame"),
    "a-late-card-beats-a-complete-drop": (leaving_plan(259, 0), "each hand once"),
    "a-backdated-drop-wins": (scenes.both_voters_backdate(0), "bounded loss"),
    "a-fold-and-a-vote-leave-different-marks": (scenes.a_fold_races_the_vote(2), "blame"),
    "a-seat-may-speak-after-its-fold": (draw_plan(24, 2), "blame"),
    "a-seat-signs-on-after-folding": (draw_plan(7, 2), "progress"),
    "a-leaver-pays-nothing": (draw_plan(7, 2), "bounded loss"),
    "a-void-deal-is-free": (leaving_plan(667, 2), "bounded loss"),
    "a-cheat-pays-as-a-leaver": (leaving_plan(60, 0), "bounded loss"),
    "the-table-deals-again-without-a-seat": (draw_plan(32, 2), "bounded loss"),
    "the-last-hand-is-not-heeded": (draw_plan(96, 2), "bounded loss"),
    "a-caller-needs-no-yes": (scenes.someone_comes_late(0), "nobody unasked"),
    "each-door-counts-its-own-guesses": (scenes.someone_keeps_guessing(1), "few guesses"),
    "a-yes-is-answered-at-once": (scenes.everyone_has_a_whim(1), "no split"),
    "a-yes-holds-for-any-game": (scenes.everyone_has_a_whim(0), "consent"),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_breaks_a_promise(bug):
    plan, promise = CATCHES[bug]
    with BUGS[bug](), pytest.raises(Broken) as caught:
        simulate(plan)
    assert caught.value.promise == promise
    assert simulate(plan)
