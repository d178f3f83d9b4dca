"""Bugs to plant, to show that the checkers have teeth."""

from copy import copy
from dataclasses import replace
from unittest.mock import patch

from spar_protocol.effects import Sync
from spar_protocol.lobby.joiner import Joiner
from spar_protocol.table import sitting
from spar_protocol.table.answers import Answers
from spar_protocol.table.log import Log
from spar_protocol.table.poll import Poll
from spar_protocol.table.sitting import Sitting
from spar_protocol.versions.v1.dealing import ShuffleDeck
from spar_protocol.versions.v1.playing import PlayCard
from tests.simulator import planted_evening, planted_votes  # noqa: F401 - they add to BUGS
from tests.simulator.planting import BUGS, around, bug

__all__ = ["BUGS"]


@bug
def send_before_fsync():
    def syncing_last(effects, self):
        return sorted(effects(self), key=lambda effect: isinstance(effect, Sync))

    with around(Sitting, "effects", syncing_last):
        yield


@bug
def skip_void_proof():
    with patch.object(PlayCard, "check_void", lambda *_: None):
        yield


@bug
def ignore_prev():
    with patch.object(Log, "has_opened", lambda log, step, prev: step <= log.step):
        yield


@bug
def deal_unchecked():
    def trusting_the_last(take, step, match, message, check_proofs):
        take(step, match, message, check_proofs and message.seat != match.terms.seats[-1])

    with around(ShuffleDeck, "take", trusting_the_last):
        yield


@bug
def any_terms_will_do():
    with patch.object(Joiner, "_check", lambda *_: None):
        yield


# The rest are what release 1 did.


@bug
def play_on_from_the_tally_at_the_question():
    asked_at = {}

    def remembering(init, poll, log, *rest):
        asked_at.setdefault(log, log.match.tally)
        init(poll, log, *rest)

    def from_then(successor, log, *rest, **more):
        then = copy(log)
        then.referee = copy(log.referee)
        then.referee.match = copy(log.match)
        then.match.tally = asked_at[log]
        return successor(then, *rest, **more)

    with around(Poll, "__init__", remembering), around(sitting, "successor", from_then):
        yield


@bug
def take_nothing_after_a_verdict():
    with patch.object(Log, "finish_hand", lambda *_: []):
        yield


def _accepted(following):
    return replace(following, lineage=replace(following.lineage, accepted=True))


@bug
def one_yes_serves_for_any_members():
    def unasked(close, machine, following):
        close(machine, following and _accepted(following))

    with around(sitting.Sitting, "_close", unasked):
        yield


@bug
def rematch_for_the_hands_that_were_left():
    def forgetful(successor, log, lineage, *rest, **more):
        return successor(log, replace(lineage, first_hands=None), *rest, **more)

    with around(sitting, "successor", forgetful):
        yield


@bug
def any_recent_answer_counts():
    def recent(poll):
        answers = poll._answers.latest.items()
        return {seat: said for seat, said in answers if said.step >= poll.log.window.start}

    def from_anyone(take, answers, peer, answer):
        take(answers, answer.seat, answer)

    with patch.object(Poll, "heard", recent), around(Answers, "take", from_anyone):
        yield


@bug
def nobody_is_told_of_being_left_out():
    with patch.object(Answers, "gone_on", lambda *_: []):
        yield
