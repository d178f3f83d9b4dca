"""Bugs in version 2's rules of leaving, one for each (specs/leaving.md)."""

from dataclasses import replace
from unittest.mock import patch

from spar_protocol.match.state import Match
from spar_protocol.rules import scoring, tricks
from spar_protocol.table.voting import log as voting_log
from spar_protocol.table.voting.log import VotingLog
from spar_protocol.table.voting.replica import VotingReplica
from spar_protocol.versions.v2 import steps
from spar_protocol.wire.voting import DropBallot, Fold, KeepBallot
from tests.simulator.planting import around, bug


@bug
def a_voter_takes_the_late_card():
    with patch.object(VotingReplica, "own_vote", None):
        yield


@bug
def a_seat_can_keep_itself():
    def from_anyone(add, log, ballot):
        own = isinstance(ballot, KeepBallot) and ballot.seat == ballot.target
        if own and ballot.step in log.window and ballot not in log.history():
            log._at(ballot.step).ballots.append(ballot)
            return True
        return add(log, ballot)

    with around(VotingLog, "_add_ballot", from_anyone):
        yield


@bug
def nobody_keeps():
    with patch.object(VotingReplica, "_keep_those_we_have_heard", lambda _: None):
        yield


def _voters_under(change):
    def voters(original, log, step, target):
        with patch.object(log, "terms", change(log.terms)):
            return original(log, step, target)

    return around(VotingLog, "voters", voters)


@bug
def two_seats_vote():
    def anyone(log, step, target):
        votable = step and log.terms.absence == "vote" and target in log.speakers_in(step)
        return set(log.terms.seats) - log.match.out - {target} if votable else set()

    with patch.object(VotingLog, "voters", anyone):
        yield


@bug
def a_bot_votes_as_a_person():
    def without_runners(terms):
        return replace(terms, members=tuple(m._replace(runner=None) for m in terms.members))

    with _voters_under(without_runners):
        yield


@bug
def votes_need_no_consent():
    with _voters_under(lambda terms: replace(terms, absence="vote")):
        yield


@bug
def a_majority_drops():
    def by_most(log, step, target):
        return 2 * len(log.ballots(step, DropBallot, target)) > len(log.voters(step, target)) > 0

    with patch.object(VotingLog, "_is_dropped", by_most):
        yield


@bug
def a_late_card_beats_a_complete_drop():
    with patch.object(VotingLog, "_beats_the_message", lambda *_: False):
        yield


@bug
def a_backdated_drop_wins():
    with patch.object(VotingLog, "_beats_the_message", VotingLog._is_dropped):
        yield


@bug
def a_fold_and_a_vote_leave_different_marks():
    def marking(note, log, prev):
        folded = log.step > 0 and any(log._has_folded(log.step, seat) for seat in log._went_at)
        note(log, prev[::-1] if folded else prev)

    with around(VotingLog, "_note_open_step", marking):
        yield


@bug
def a_seat_may_speak_after_its_fold():
    def lenient(fault_between, *pair):
        return None if any(isinstance(each, Fold) for each in pair) else fault_between(*pair)

    with around(voting_log, "fault_between", lenient):
        yield


@bug
def a_seat_signs_on_after_folding():
    owes = property(lambda self: self.seat.index in self.log.awaited and not self.log.ended)

    def unheeded(self):
        if not self.log.ended and not self.has_gone:
            self.peers.spread(Fold.sign(self.seat.signer, self.seat.header(self.log), 0, []))
            self.leave = lambda: None

    with patch.object(VotingReplica, "leave", unheeded), patch.object(VotingReplica, "owes", owes):
        yield


@bug
def a_leaver_pays_nothing():
    def for_free(score, *arguments, **more):
        with patch.object(scoring, "most_cost", lambda *_: 0):
            return score(*arguments, **more)

    with around(tricks, "score_hand", for_free):
        yield


@bug
def a_void_deal_is_free():
    with patch.object(steps, "void_hand", lambda totals, *_: totals):
        yield


@bug
def a_cheat_pays_as_a_leaver():
    def as_a_leaver(totals, cheat, cost):
        return scoring.void_hand(totals, [cheat], cost)

    with patch.object(voting_log, "cheated_hand", as_a_leaver):
        yield


@bug
def the_table_deals_again_without_a_seat():
    def forgetting(next_hand, match):
        with patch.object(match, "out", set()):
            return next_hand(match)

    with around(steps, "_next_hand", forgetting):
        yield


@bug
def the_last_hand_is_not_heeded():
    with patch.object(Match, "callers", []):
        yield
