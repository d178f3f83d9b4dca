"""A switch for each rule of `vote.py`, so that a test can show what goes wrong without it."""

from typing import NamedTuple


class Rules(NamedTuple):
    voter_waits: bool = True
    all_others_vote: bool = True  # Off: any two voters are enough.
    two_voters_at_least: bool = True
    target_cannot_keep: bool = True
    out_seat_cannot_keep: bool = True
    voter_cannot_keep: bool = True
    voter_keeps_other_targets: bool = True
    keeps_for_closed_steps: bool = True
    goodbye_releases: bool = True
    goodbye_names_drops: bool = True
    goodbye_says_if_spoken: bool = True
    one_mark: bool = True
    drop_beats_late_message: bool = True
    followed_branch_stands: bool = True
    goodbye_follows: bool = True  # Off: only an ack does.
    only_later_steps_follow: bool = True  # Off: so does an ack in the step of the vote.
    both_ballots_are_proof: bool = True
    two_drops_are_proof: bool = True
    waiting_voter_reads_on: bool = True
