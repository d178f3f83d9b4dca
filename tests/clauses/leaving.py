"""The clauses of specs/leaving.md."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Assuming, Wrapped, skipped, trusting


def any_two_folds(real, one, other):
    return None if one.tag == other.tag == "fold" else real(one, other)


def the_out_vote_too(real, log, step, target):
    return real(log, step, target) | log.match.out


CLAUSES = [
    Clause(
        "OUT-8",
        "leader cannot win",
        "records-2/out/leader-cannot-win",
        python=Wrapped("leader", lambda real, totals, _: real(totals, ())),
    ),
    Clause(
        "OUT-9",
        "call too early",
        "records-2/cheat/call-too-early",
        python=Assuming("CallingAck.take", "over", True),
    ),
    Clause(
        "OUT-9",
        "call too early",
        "live/cheat-2/call-too-early/joiner",
        guest=Edit("log/checks", "this.hand.score ? LET_IN : GO_ON", "LET_IN"),
    ),
    Clause(
        "OUT-11",
        "fold unsigned",
        "records-2/damaged/fold-unsigned",
        python=trusting("VotingLog.take", lambda item: item),
        guest=Edit("wire/signed", "verifies(key, envelope.id, signature)", "true"),
    ),
    Clause(
        "OUT-11",
        "fold spoken twice",
        "records-2/damaged/fold-spoken-twice",
        python=skipped("Fold._check"),
    ),
    Clause(
        "OUT-11",
        "fold of version 1",
        "records-2/damaged/fold-of-version-1",
        guest=Edit("wire/signed", "version === VERSION", "true"),
    ),
    Clause(
        "OUT-11",
        "fold at another table",
        "records-2/damaged/fold-at-another-table",
        guest=Edit("wire/signed", "same(bin32(table), terms.id)", "true"),
    ),
    Clause(
        "OUT-14",
        "drop by its target",
        "records-2/damaged/drop-by-its-target",
        python=Assuming("VotingLog._add_ballot", "voters", False),
    ),
    Clause(
        "OUT-14",
        "drop on another log",
        "records-2/damaged/drop-on-another-log",
        python=Assuming("VotingLog._add_ballot", "has_opened", True),
        guest=Edit("log/log", "!same(step.prev, ballot.prev)", "false"),
    ),
    Clause(
        "OUT-14",
        "drop in step 0",
        "records-2/damaged/drop-in-step-0",
        python=Assuming("VotingLog.voters", "step", False),
        guest=Edit("log/step", "this.number === 0", "false"),
    ),
    Clause(
        "OUT-14",
        "drop with wait",
        "records-2/damaged/drop-with-wait",
        python=Assuming("VotingLog.voters", "absence", False),
        guest=Edit("log/step", 'terms.absence === "wait"', "false"),
    ),
    Clause(
        "OUT-14",
        "drop at two seats",
        "records-2/damaged/drop-at-two-seats",
        python=Assuming("VotingLog.voters", "people", True),
    ),
    Clause(
        "OUT-14",
        "drop by a runner and its bot",
        "records-2/damaged/drop-by-a-runner-and-its-bot",
        python=Assuming("VotingLog.voters", "runner", True),
        guest=Edit("log/step", "people.size >= 2", "true"),
    ),
    Clause(
        "OUT-14",
        "drop by a seat that is out",
        "records-2/damaged/drop-by-a-seat-that-is-out",
        python=Wrapped("VotingLog.voters", the_out_vote_too),
    ),
    Clause(
        "OUT-14",
        "drop by its target",
        "records-2/damaged/drop-by-its-target",
        guest=Edit("log/log", "!step.voters(target).includes(ballot.seat)", "false"),
    ),
    Clause(
        "OUT-15",
        "one of two",
        "records-2/ballot/one-of-two",
        python=Assuming("VotingLog._is_dropped", "voters", True),
    ),
    Clause(
        "OUT-15",
        "fold after being voted out",
        "records-2/out/fold-after-being-voted-out",
        python=Assuming("VotingLog._has_folded", "first_step", True),
    ),
    Clause(
        "OUT-17",
        "released by a keep",
        "live/leaving-2/released-by-a-keep/joiner",
        python=Assuming("VotingReplica.own_vote", "next", None),
        guest=Edit("table/intake", "&& this.holdsBack(item)", "&& false"),
    ),
    Clause(
        "OUT-19",
        "backdated drop",
        "live/leaving-2/backdated-drop/joiner",
        guest=Edit("log/log", "!step.voters(target).every(wentOn)", "true"),
    ),
    Clause(
        "OUT-21",
        "conflict half signed",
        "records-2/damaged/conflict-half-signed",
        python=trusting("VotingLog._add_conflict", lambda pair: pair.second),
    ),
    Clause(
        "OUT-21",
        "conflict other half signed",
        "records-2/damaged/conflict-other-half-signed",
        python=trusting("VotingLog._add_conflict", lambda pair: pair.first),
    ),
    Clause(
        "OUT-21",
        "conflict of one fold",
        "records-2/damaged/conflict-of-one-fold",
        python=Assuming("fault_between", "one other", False),
    ),
    Clause(
        "OUT-21",
        "conflict of two seats",
        "records-2/damaged/conflict-of-two-seats",
        python=Assuming("fault_between", "seat", False),
    ),
    Clause(
        "OUT-21",
        "conflict with an earlier message",
        "records-2/damaged/conflict-with-an-earlier-message",
        python=Assuming("fault_between", "first_step", True),
    ),
    Clause(
        "OUT-21",
        "conflict with a named drop",
        "records-2/damaged/conflict-with-a-named-drop",
        python=Assuming("Fold.disowns", "_drops", True),
    ),
    Clause(
        "OUT-21",
        "conflict with a drop 17 steps before",
        "records-2/damaged/conflict-with-a-drop-17-steps-before",
        python=Assuming("Fold.disowns", "NAMED_STEPS", True),
    ),
    Clause(
        "OUT-21",
        "conflict of drops on two logs",
        "records-2/damaged/conflict-of-drops-on-two-logs",
        python=Assuming("fault_between", "header", True),
    ),
    Clause(
        "OUT-21",
        "conflict of ballots on two seats",
        "records-2/damaged/conflict-of-ballots-on-two-seats",
        python=Assuming("fault_between", "first target", True),
    ),
    Clause(
        "OUT-21",
        "two folds",
        "records-2/cheat/two-folds",
        python=Wrapped("fault_between", any_two_folds),
        guest=Edit("log/verdict", '"fold" && !same(a.id, b.id)', '"fold" && false'),
    ),
    Clause(
        "OUT-21",
        "two drops",
        "records-2/cheat/two-drops",
        python=Assuming("fault_between", "drops 2", False),
        guest=Edit("log/verdict", "a.target !== b.target", "false"),
    ),
    Clause(
        "OUT-21",
        "drop and keep",
        "records-2/cheat/drop-and-keep",
        python=Assuming("fault_between", "drops 1", False),
        guest=Edit("log/verdict", "a.target === b.target", "false"),
    ),
    Clause(
        "OUT-21",
        "disowned drop",
        "records-2/cheat/disowned-drop",
        python=Assuming("fault_between", "disowns", False),
        guest=Edit("log/verdict", "&& disowns(a, b)", "&& false"),
    ),
    Clause(
        "OUT-21",
        "fold then message",
        "records-2/conflict/fold-then-message",
        python=Assuming("VotingLog._place", "_clashes", False),
    ),
    Clause(
        "OUT-21",
        "message then fold",
        "records-2/conflict/message-then-fold",
        python=Assuming("VotingLog._add_fold", "_clashes", False),
    ),
    Clause(
        "OUT-21",
        "drop then drop",
        "records-2/conflict/drop-then-drop",
        python=Assuming("VotingLog._add_ballot", "_clashes", False),
    ),
    Clause(
        "OUT-21",
        "word after fold",
        "records-2/cheat/word-after-fold",
        guest=Edit("log/verdict", "b.step >= a.first", "false"),
    ),
    Clause(
        "OUT-22",
        "fork outranks lie",
        "live/leaving-2/fork-outranks-lie/joiner",
        python=Assuming("VotingLog._convict", "rank", False),
    ),
    Clause(
        "OUT-23",
        "one ack short",
        "records-2/cheat/one-ack-short",
        python=Assuming("VotingLog._is_spoilt", "awaited", True),
    ),
    Clause(
        "OUT-23",
        "hand stands",
        "records-2/cheat/hand-stands",
        python=Assuming("VotingLog._is_spoilt", "stands", True),
    ),
    Clause(
        "OUT-23",
        "lie in a filled place",
        "records-2/cheat/lie-in-a-filled-place",
        python=skipped("VotingLog._came_late"),
    ),
]
