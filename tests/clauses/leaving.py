"""The clauses of specs/leaving.md, but for those in `votes` and `verdicts`."""

from tests.clauses.clause import Clause, Covered, Edit
from tests.clauses.mutating import Assuming, Replacing, trusting

ADVANCE, LOG, OUTCOME, STEP = "log/advance", "log/log", "log/outcome", "log/step"
VERDICT, SIGNED, SUCCESSOR = "log/verdict", "wire/signed", "evening/successor"
INTAKE, SPEAKER, VIGIL = "table/intake", "table/speaker", "table/vigil"


def vector(name):
    return f"records-2/{name}"


def live(name, group="leaving"):
    return f"live/{group}-2/{name}/joiner"


def never_going_on(step, kind):
    """Mutants of both nodes, in which a step of this kind cannot close without a seat."""
    python = Replacing(step, "def close(", "goes_on = False\n\n    def close(")
    return python, Edit("log/position", f'kind === "{kind}"', "false")


GOING_OUT = [
    Clause(
        "OUT-1",
        "closes a play without a seat",
        vector("match/fold"),
        *never_going_on("ShortPlay", "play"),
    ),
    Clause(
        "OUT-1",
        "closes an open without a seat",
        vector("complete/after-a-fold-in-open"),
        *never_going_on("SkippableOpen", "open"),
    ),
    Clause(
        "OUT-1",
        "marks a seat that folds",
        vector("match/fold"),
        Replacing("Log._note_closed_step", "digest('out', seat)", "digest('out')"),
        Edit(LOG, 'digest("out", seat)', 'digest("out")'),
    ),
    Clause(
        "OUT-1",
        "gives a seat that is voted out the same mark",
        vector("match/drop"),
        Replacing(
            "Log._note_closed_step",
            "digest('out', seat)",
            "digest('out' if seat in self.folds else 'drop', seat)",
        ),
        Edit(LOG, 'digest("out", seat)', 'digest(this.folds.has(seat) ? "out" : "drop", seat)'),
    ),
    Clause(
        "OUT-1",
        "has no speaker that is out",
        vector("cheat/word-from-a-seat-that-is-out"),
        Replacing("_GoesOn.speakers", "seat not in match.out", "True"),
        Edit(ADVANCE, "speakers = now.active)", "speakers = range(now.terms.members.length))"),
    ),
    Clause(
        "OUT-2",
        "ends at a speaker's fold",
        live("fold-in-cut"),
        Replacing(
            "VotingLog.absent", "in self.folds if", "in self.folds.keys() - referee.owing if"
        ),
        Edit(
            LOG,
            "this.foldStandsIn(seat, open) || open.dropped",
            "(this.foldStandsIn(seat, open) && !open.speakers.includes(seat)) || open.dropped",
        ),
    ),
    Clause(
        "OUT-2",
        "ends at the fold of a seat that is no speaker",
        live("fold-out-of-turn"),
        Replacing("VotingLog.absent", "in self.folds if", "in referee.owing if"),
        Edit(LOG, "open.position.active.some(", "open.speakers.some("),
    ),
    Clause(
        "OUT-2",
        "does not end at a fold for a later step",
        live("fold-after-its-cut"),
        Replacing("VotingLog.ended", "bool(self.absent)", "bool(self.absent or self.folds)"),
        Edit(
            LOG,
            "this.foldStandsIn(seat, open) || open.dropped",
            "this.folds.has(seat) || open.dropped",
        ),
    ),
    Clause(
        "OUT-2",
        "ends at a complete drop",
        live("vote-in-cut"),
        Replacing(
            "VotingLog.absent",
            "dropped | {seat for seat in self.folds",
            "{seat for seat in self.folds",
        ),
        Edit(LOG, " || open.dropped(seat));", ");"),
    ),
    Clause(
        "OUT-2",
        "closes no such step without a seat, so that nobody pays",
        vector("out/fold-in-cut"),
        Replacing(
            "VotingLog._mark_the_absent",
            "if not step or not step.goes_on:",
            "if step.kind == 'cut':\n            self.match.revealed['cut', min(absent)] = bytes(32)\n        elif not step.goes_on:",
        ),
        Edit(
            OUTCOME,
            'hand?.fate === "anted" }',
            '(hand?.fate === "anted" || (gone && open.kind === "cut")) }',
        ),
    ),
    Clause(
        "OUT-2",
        "still takes the others' messages",
        vector("out/shuffle-after-a-fold"),
        Replacing("VotingLog.frozen", "False", "self.ended and not self.fault"),
        Edit(LOG, "if (step !== this.open ||", "if (step !== this.open || this.ended ||"),
    ),
    Clause(
        "OUT-2",
        "keeps a dropped seat's message out",
        vector("damaged/message-of-a-dropped-seat"),
        Replacing("Log._place", "in self.awaited", "in self.referee.owing"),
        Edit(LOG, "(step.dropped(seat) && this.dropsBind(step))", "false"),
    ),
    Clause(
        "OUT-3",
        "antes no seat before the cut closes",
        vector("unsettled/before-the-ante"),
        Replacing(
            "VotingLog.unsettled",
            "self.match.anted",
            "(self.match.anted or self.referee.kind == 'cut')",
        ),
        Edit(
            OUTCOME, 'hand?.fate === "anted" }', '(hand?.fate === "anted" || open.kind === "cut") }'
        ),
    ),
    Clause(
        "OUT-3",
        "antes every seat when it closes",
        vector("unsettled/after-the-ante"),
        Replacing("Ante.close", "True", "False"),
        Edit(ADVANCE, 'slots, fate: "anted"', "slots"),
    ),
    Clause(
        "OUT-3",
        "ends the ante with a void hand",
        vector("void/fold-after-its-cut"),
        Replacing("SkippableDeal.close", "(False, True)", "(True, True)"),
        Edit(OUTCOME, 'hand?.fate === "anted" }', '["anted", "void"].includes(hand?.fate) }'),
    ),
    Clause(
        "OUT-4",
        "voids a hand that a seat leaves in the deal",
        vector("void/last-hand"),
        *never_going_on("SkippableDeal", "deal"),
    ),
    Clause(
        "OUT-4",
        "completes the log",
        vector("complete/after-a-void-deal"),
        Replacing("SkippableDeal.close", "Then(None, [", "Then('commit', ["),
        Edit(
            ADVANCE,
            "return end({ ...voided, standing: afterStakeHand(terms, standing, totals, going, false) });",
            'return step({ ...voided, standing: afterStakeHand(terms, standing, totals, going, false) }, "commit");',
        ),
    ),
    Clause(
        "OUT-4",
        "counts it for a stake",
        vector("void/last-hand"),
        Assuming("SkippableDeal.close", "stake", False),
        Edit(ADVANCE, "if (terms.stake === 0) return end(voided);", "return end(voided);"),
    ),
    Clause(
        "OUT-4",
        "does not count it with no stake",
        vector("void/without-a-stake"),
        Assuming("SkippableDeal.close", "stake", True),
        Edit(ADVANCE, "if (terms.stake === 0) return end(voided);", ""),
    ),
    Clause(
        "OUT-4",
        "leaves it unsettled if every seat goes",
        vector("unsettled/all-fold-in-deal"),
        Replacing(
            "SkippableDeal.close",
            "return Then(None)",
            "match.anted, match.void = False, True\n        return Then(None)",
        ),
        Edit(ADVANCE, "{ forfeiters: going }", '{ forfeiters: going, fate: "void" }'),
    ),
    Clause(
        "OUT-5",
        "takes a seat out of the hand in a play",
        vector("out/fold-in-mid-trick"),
        Replacing("ShortPlay.close", "if match.tricks.abandoned:", "if match.out:"),
        Edit(
            ADVANCE,
            "if (going.length > 0) return goOn(now, withOut(now, going));",
            "if (going.length > 0) return end(now);",
        ),
    ),
    Clause(
        "OUT-5",
        "takes it out in an ack",
        vector("out/fold-in-ack"),
        *never_going_on("CallingAck", "ack"),
    ),
    Clause(
        "OUT-5",
        "acks a trick that this finishes",
        vector("out/fold-finishes-the-trick"),
        Replacing("ShortPlay.close", " or len(match.tricks.taken) > taken", ""),
        Edit(
            ADVANCE,
            "if (tricks.taken.length > (",
            "if (!changes.forfeiters && tricks.taken.length > (",
        ),
    ),
    Clause(
        "OUT-5",
        "leaves the hand unsettled with no seat left to play",
        vector("unsettled/all-fold-in-play"),
        Replacing(
            "ShortPlay.close", "return Then(None)", "match.anted = False\n        return Then(None)"
        ),
        Edit(
            ADVANCE,
            "if (tricks.abandoned) return end(now);",
            'if (tricks.abandoned) return end(change(now, { fate: "void" }));',
        ),
    ),
    Clause(
        "OUT-5",
        "leaves it unsettled with no seat left to ack",
        vector("unsettled/all-fold-in-ack"),
        Replacing(
            "CallingAck.close",
            "_leave_the_hand(match)",
            "_leave_the_hand(match)\n        match.anted = not match.tricks.abandoned",
        ),
        Edit(
            ADVANCE,
            "if (tricks.abandoned) return end(now);",
            'if (tricks.abandoned) return end(now.kind === "ack" ? change(now, { fate: "void" }) : now);',
        ),
    ),
    Clause(
        "OUT-6",
        "counts no hand before its last ack closes",
        vector("unsettled/last-ack-withheld"),
        Replacing(
            "VotingLog.tally",
            "if self.fault and match.anted:",
            "if match.anted and match.hand_is_over:",
        ),
        Edit(
            OUTCOME,
            "{ ...position.standing, void: hand",
            "{ ...(hand?.score ? standingAfter(position, false) : position.standing), void: hand",
        ),
    ),
    Clause(
        "OUT-6",
        "counts it then, before any seed is opened",
        vector("unsettled/last-ack-closed"),
        Replacing(
            "VotingLog.tally",
            "return match.tally_with_score()",
            "return match.tally_with_score()\n    if self.referee.kind == 'open':\n        return match.tally_before",
        ),
        Edit(
            ADVANCE, 'step(counted, "open")', 'step({ ...counted, standing: now.standing }, "open")'
        ),
    ),
    Clause(
        "OUT-6",
        "takes no forfeit from a seat that goes there",
        vector("out/fold-in-last-ack"),
        Replacing(
            "CallingAck.close",
            "match.count_hand()",
            "if match.out:\n        return SkippableDeal.close(self, match)\n    match.count_hand()",
        ),
        Edit(
            ADVANCE,
            "const calls = range(",
            "if (going.length > 0) return voidDeal(now, going);\n      const calls = range(",
        ),
    ),
    Clause(
        "OUT-7",
        "completes the log when open closes",
        vector("complete/after-open"),
        Assuming("_next_hand", "out", False),
        Edit(ADVANCE, " || someoneIsOut", ""),
    ),
    Clause(
        "OUT-7",
        "completes it at the last ack if there is no open",
        vector("complete/with-no-open"),
        Replacing("_next_hand", "match.out", "match.out and match.terms.rules.discards == 'up'"),
        Edit(ADVANCE, " || someoneIsOut", ' || (someoneIsOut && now.kind === "open")'),
    ),
    Clause(
        "OUT-7",
        "completes it there if no seat is left for one",
        vector("complete/with-no-seat-for-open"),
        Covered(
            "a step closes at a message, a fold or a ballot, so one with no speakers is the last"
        ),
        Edit(ADVANCE, " && now.active.length > 0", ""),
    ),
    Clause(
        "OUT-7",
        "takes no seed from a seat that is out",
        vector("complete/seed-of-a-seat-that-is-out"),
        Replacing(
            "_GoesOn.speakers",
            "seat not in match.out",
            "seat not in match.out or self.kind == 'open'",
        ),
        Edit(ADVANCE, 'step(counted, "open")', 'step(counted, "open", range(now.places.length))'),
    ),
    Clause(
        "OUT-8",
        "bars a seat that forfeits the last hand",
        vector("out/leader-cannot-win"),
        Replacing("Match.tally_after", "{*self.forfeiting, *barred}", "barred"),
        Edit(ADVANCE, "totals, forfeiters, lastHandCalled", "totals, [], lastHandCalled"),
    ),
    Clause(
        "OUT-8",
        "bars it where a call decides",
        vector("out/leader-cannot-win-at-a-call"),
        Replacing("VotingLog.tally", "match.forfeiting", "()"),
        Edit(
            ADVANCE,
            "totals, forfeiters, lastHandCalled",
            "totals, lastHandCalled ? [] : forfeiters, lastHandCalled",
        ),
    ),
    Clause(
        "OUT-8",
        "bars it where the hand is void",
        vector("out/leader-cannot-win-a-void-hand"),
        Replacing("SkippableDeal.close", "set(match.out)", "set()"),
        Edit(ADVANCE, "totals, going, false", "totals, [], false"),
    ),
    Clause(
        "OUT-8",
        "does not bar one that has played its last card",
        vector("out/leader-wins-after-its-last-card"),
        Replacing("Match.tally_after", "*self.forfeiting", "*self.out"),
        Edit(
            ADVANCE,
            "standingAfter(now, calls",
            "standingAfter(change(now, { forfeiters: going }), calls",
        ),
    ),
]

CALLS = [
    Clause(
        "OUT-9",
        "refuses a call before the last trick",
        vector("cheat/call-too-early"),
        Assuming("CallingAck.take", "over", True),
        Edit("log/checks", "this.hand.score ? LET_IN : GO_ON", "LET_IN"),
    ),
    Clause(
        "OUT-9",
        "refuses a call above 2",
        vector("cheat/no-such-call"),
        Replacing("CallingAck.take", "integer(call, 0,", "integer(min(call, 2), 0,"),
        Edit("log/checks", "this.hand.score ? LET_IN :", "this.hand.score ? 3 :"),
    ),
    Clause(
        "OUT-10",
        "completes the log at one call of 1",
        vector("call/last-hand"),
        Assuming("_next_hand", "callers", False),
        Edit(ADVANCE, "calls.includes(LAST_HAND) || ", ""),
    ),
    Clause(
        "OUT-10",
        "completes it when all call 2",
        vector("call/all-let-someone-in"),
        Assuming("_next_hand", "paused", False),
        Edit(ADVANCE, "calls.every((call) => call === LET_IN)", "false"),
    ),
    Clause(
        "OUT-10",
        "goes on when only some call 2",
        vector("call/some-let-someone-in"),
        Replacing("Match.paused", "all(", "any("),
        Edit(ADVANCE, "calls.every((call)", "calls.some((call)"),
    ),
    Clause(
        "OUT-10",
        "decides an open table at a call of 1",
        vector("call/open-ended"),
        Assuming("VotingLog.tally", "callers", False),
        Edit(ADVANCE, "lastHandCalled || hands", "hands"),
    ),
    Clause(
        "OUT-10",
        "decides no other table so",
        vector("call/last-hand"),
        Assuming("VotingLog.tally", "not terms hands", True),
        Edit(ADVANCE, "hands === terms.hands :", "hands === terms.hands || lastHandCalled :"),
    ),
    Clause(
        "OUT-10",
        "does not decide it at calls of 2",
        vector("call/open-ended-lets-someone-in"),
        Replacing("VotingLog.tally", "self.callers", "(self.callers or match.paused)"),
        Edit(
            ADVANCE,
            "standingAfter(now, calls.includes(LAST_HAND))",
            "standingAfter(now, calls.every(Boolean))",
        ),
    ),
    Clause(
        "OUT-10",
        "does not decide it with a verdict",
        vector("cheat/undoes-a-call"),
        Assuming("VotingLog.callers", "fault", False),
        Edit(
            OUTCOME,
            "standingAfter(position, false)",
            "standingAfter(position, hand.calls.includes(LAST_HAND))",
        ),
    ),
]

FOLDS = [
    Clause(
        "OUT-11",
        "checks a fold's signature",
        vector("damaged/fold-unsigned"),
        trusting("VotingLog.take", lambda item: item),
        Edit(SIGNED, "checked?.(envelope) ||", 'tag === "fold" || checked?.(envelope) ||'),
    ),
    Clause(
        "OUT-11",
        "checks a drop's signature",
        vector("damaged/drop-unsigned"),
        trusting("VotingLog.take", lambda item: item.tag == "drop" and item),
        Edit(SIGNED, "checked?.(envelope) ||", 'tag === "drop" || checked?.(envelope) ||'),
    ),
    Clause(
        "OUT-11",
        "checks a keep's signature",
        vector("damaged/keep-unsigned"),
        trusting("VotingLog._add_conflict", lambda pair: pair.second.tag == "keep" and pair.second),
        Edit(SIGNED, "checked?.(envelope) ||", 'tag === "keep" || checked?.(envelope) ||'),
    ),
    Clause(
        "OUT-11",
        "checks the version",
        vector("damaged/fold-of-version-1"),
        Assuming("Terms.authenticate", "version", False),
        Edit(SIGNED, "version === VERSION", "true"),
    ),
    Clause(
        "OUT-11",
        "checks the table",
        vector("damaged/fold-at-another-table"),
        Assuming("Terms.authenticate", "table", False),
        Edit(SIGNED, "same(bin32(table), terms.id)", "true"),
    ),
    Clause(
        "OUT-11",
        "takes only 0 or 1 as spoken",
        vector("damaged/fold-spoken-twice"),
        Replacing("Fold._check", "0, 1)", "0, 2)"),
        Edit(SIGNED, "Number(flag(first))", "int(first)"),
    ),
    Clause(
        "OUT-11",
        "refuses 18 named drops",
        vector("damaged/fold-names-18-drops"),
        Replacing("Fold._drops", "+ 1", "+ 2"),
        Edit(SIGNED, "FOLD_REACH + 1", "FOLD_REACH + 2"),
    ),
    Clause(
        "OUT-11",
        "takes 17",
        vector("out/fold-at-its-limits"),
        Replacing("Fold._drops", " + 1", ""),
        Edit(SIGNED, "FOLD_REACH + 1", "FOLD_REACH"),
    ),
    Clause(
        "OUT-11",
        "refuses an eighth seat in a fold",
        vector("damaged/fold-names-an-eighth-seat"),
        Replacing("Fold._drops", "read_seat", "integer"),
        Edit(SIGNED, "int(target, 0, MAX_SEATS - 1)", "int(target)"),
    ),
    Clause(
        "OUT-11",
        "refuses an eighth seat in a ballot",
        vector("damaged/drop-on-an-eighth-seat"),
        Replacing("Ballot", "extra = 1", "extra = 1\n    globals()['read_seat'] = integer"),
        Edit(SIGNED, "int(first, 0, MAX_SEATS - 1)", "int(first)"),
    ),
    Clause(
        "OUT-12",
        "lets a fold stand in for a later step",
        vector("out/fold-some-steps-ahead"),
        Replacing("VotingLog._has_folded", "<= step", "== step"),
        Edit(LOG, "Infinity) <= step.number", "Infinity) === step.number"),
    ),
    Clause(
        "OUT-12",
        "lets it stand in for no earlier one",
        "live/leaving-2/fold-before-its-step/opener",
        Assuming("VotingLog._has_folded", "first_step", True),
        Edit(
            LOG, "(this.folds.get(seat)?.first ?? Infinity) <= step.number", "this.folds.has(seat)"
        ),
        guest_case="live/leaving-2/fold-before-its-step/portless",
    ),
    Clause(
        "OUT-12",
        "counts spoken in its first step",
        vector("out/fold-having-spoken"),
        Replacing("Fold.first_step", " + integer(self.rest[0])", ""),
        Edit(SIGNED, " + Number(flag(first))", ""),
    ),
    Clause(
        "OUT-12",
        "keeps a fold whose step has not opened",
        "live/leaving-2/fold-before-its-step/opener",
        Replacing("VotingLog._add_fold", "if any(", "if fold.step > self.step or any("),
        Edit(
            LOG,
            "if (this.findConflict(this.holdings, fold))",
            "if (fold.step > this.open.number || this.findConflict(this.holdings, fold))",
        ),
        guest_case="live/leaving-2/fold-before-its-step/portless",
    ),
    Clause(
        "OUT-13",
        "signs nothing after its fold",
        live("folds"),
        Replacing("Sitting._open_poll", "- log.forfeited", ""),
        Edit(
            "evening/sitting",
            "answers.ours === null && !howGone(log, seat)",
            "answers.ours === null",
        ),
    ),
    Clause(
        "OUT-13",
        "says so if it has not spoken",
        live("folds"),
        Replacing("VotingReplica.leave", "int(self._me in log.spoken_in(header.step))", "1"),
        Edit(SPEAKER, "Number(spoken)", "1"),
    ),
    Clause(
        "OUT-13",
        "says so if it has",
        live("folds-having-spoken"),
        Replacing(
            "VotingReplica.leave",
            "self._sign(Fold.sign(self.seat.signer, header, spoken, named))",
            "self.peers.announce(Fold.sign(self.seat.signer, header, 0, named).frame)",
        ),
        Edit(SPEAKER, "Number(spoken)", "0"),
    ),
    Clause(
        "OUT-13",
        "names its drops",
        live("fold-names-its-drop"),
        Replacing(
            "VotingReplica.leave",
            "self._sign(Fold.sign(self.seat.signer, header, spoken, named))",
            "self.peers.announce(Fold.sign(self.seat.signer, header, spoken, []).frame)",
        ),
        Edit(SPEAKER, "Number(spoken), drops]", "Number(spoken), []]"),
    ),
]

SUCCESSORS = [
    Clause(
        "OUT-24",
        "names the old table, at a later one too",
        live("fourth-table"),
        Replacing("_parent", "(terms.table, *", "((earlier or terms).table, *"),
        Edit(
            SUCCESSOR, "{ table: terms.id, step:", "{ table: terms.parent?.table ?? terms.id, step:"
        ),
    ),
    Clause(
        "OUT-24",
        "gives the deal of the last hand, not of the first",
        live("successor-after-a-void-hand"),
        Replacing("VotingLog.anted_at", "self.tally.hands", "1"),
        Edit(SUCCESSOR, "[hands - 1]", "[0]"),
    ),
    Clause(
        "OUT-24",
        "gives no deal of a hand that does not count",
        live("successor-after-a-void-hand"),
        Replacing("VotingLog.anted_at", "self.tally.hands", "max(self._antes)"),
        Edit(SUCCESSOR, "[hands - 1]", ".at(-1)"),
    ),
    Clause(
        "OUT-24",
        "gives 0 and the id if no hand counts",
        live("successor-without-the-cheat"),
        Replacing("VotingLog.anted_at", "(0, self.terms.table)", "(self.step, self.prev)"),
        Edit(SUCCESSOR, "deal?.prev ?? terms.id", "deal?.prev ?? log.open.prev"),
    ),
    Clause(
        "OUT-24",
        "copies all three from an old parent then",
        live("fourth-table"),
        Assuming("_parent", "not tally hands", False),
        Edit(SUCCESSOR, "hands === 0 && terms.parent ?", "false ?"),
    ),
    Clause(
        "OUT-24",
        "copies hands from the old parent",
        live("fourth-table"),
        Replacing("first_hands", "terms.parent.hands if", "terms.hands if"),
        Edit(SUCCESSOR, "terms.parent?.hands ?? terms.hands,", "terms.hands,"),
    ),
    Clause(
        "OUT-24",
        "copies it from the old terms otherwise",
        live("successor"),
        Replacing("successor", "_parent(following, log, whole,", "_parent(following, log, hands,"),
        Edit(
            SUCCESSOR,
            "terms.parent?.hands ?? terms.hands,",
            "terms.parent?.hands ?? terms.hands - hands,",
        ),
    ),
    Clause(
        "OUT-24",
        "keeps the old entries",
        live("fourth-table"),
        Replacing("_parent", "earlier.gone}", "()}"),
        Edit(SUCCESSOR, "(terms.parent?.gone ?? []).filter", "[].filter"),
    ),
    Clause(
        "OUT-24",
        "takes out those who stay",
        live("gone-again", "evening"),
        Replacing("_parent", "gone.pop(member.key, None)", "pass"),
        Edit(SUCCESSOR, "!stayers.includes(hex(key))", "true"),
    ),
    Clause(
        "OUT-24",
        "writes a new entry for one who goes again",
        live("gone-again", "evening"),
        Replacing("_parent", "tally.hands or member.key", "member.key"),
        Edit(SUCCESSOR, "hands === 0 && gone.has", "gone.has"),
    ),
    Clause(
        "OUT-24",
        "puts it in the place of the old",
        live("gone-again", "evening"),
        Replacing(
            "_parent", "total = tally", "gone.pop(member.key, None)\n            total = tally"
        ),
        Edit(SUCCESSOR, "    gone.set(", "    gone.delete(hex(key));\n    gone.set("),
    ),
    Clause(
        "OUT-24",
        "puts any other at the end",
        live("fourth-table"),
        Replacing("_parent", "in gone.values()", "in reversed(gone.values())"),
        Edit(SUCCESSOR, "[...gone.values()]", "[...gone.values()].reverse()"),
    ),
    Clause(
        "OUT-24",
        "keeps the old entry if no hand counts",
        live("gone-again-with-no-hand", "evening"),
        Replacing("_parent", "tally.hands or member.key not in gone", "True"),
        Edit(SUCCESSOR, "if (hands === 0 && gone.has(hex(key))) continue;", ""),
    ),
    Clause(
        "OUT-24",
        "writes the old table's id in an entry",
        live("fourth-table"),
        Replacing("_parent", "member.key, terms.table", "member.key, (earlier or terms).table"),
        Edit(SUCCESSOR, "key, table: terms.id", "key, table"),
    ),
    Clause(
        "OUT-24",
        "writes the total, with the opening",
        live("gone-again", "evening"),
        Replacing("_parent", "tally.totals[seat]", "tally.totals[seat] - member.opening"),
        Edit(
            SUCCESSOR,
            "const total = at(finalTotals(log), seat)",
            "const total = at(finalTotals(log), seat) - terms.members[seat].opening",
        ),
    ),
    Clause(
        "OUT-24",
        "writes welcome 0 for a bot",
        live("gone-again", "evening"),
        Assuming("_parent", "runner", True),
        Edit(SUCCESSOR, "runner === null && log", "log"),
    ),
    Clause(
        "OUT-24",
        "writes welcome 0 for the cheat",
        live("successor-without-the-cheat"),
        Assuming("_parent", "cheats", True),
        Edit(SUCCESSOR, " && log.verdict?.seat !== seat", ""),
    ),
    Clause(
        "OUT-24",
        "writes welcome 1 for anyone else",
        live("successor"),
        Assuming("_parent", "cheats", False),
        Edit(SUCCESSOR, "log.verdict?.seat !== seat", "false"),
    ),
    Clause(
        "OUT-24",
        "writes carried 1",
        live("successor"),
        Replacing("_parent", "total, 1,", "total, 0,"),
        Edit(SUCCESSOR, "carried: true", "carried: false"),
    ),
    Clause(
        "OUT-24",
        "makes every carried 0 in a rematch",
        live("fourth-table"),
        Assuming("_parent", "afresh", False),
        Edit(SUCCESSOR, " && !afresh }", " }"),
    ),
    Clause(
        "OUT-24",
        "keeps the last 32 entries",
        live("gone-again-with-no-hand", "evening"),
        Replacing("_parent", "[-MAX_DEPARTURES:]", "[:MAX_DEPARTURES]"),
        Edit(SUCCESSOR, "slice(-MAX_GONE)", "slice(0, MAX_GONE)"),
    ),
]

CLAUSES = [*GOING_OUT, *CALLS, *FOLDS, *SUCCESSORS]
