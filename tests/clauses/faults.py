"""The clauses of specs/faults.md, and FAULT-6 of specs/version-1.md."""

from tests.clauses.clause import Clause, Edit, Unbound
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped, trusting

LOG, VERDICT, OUTCOME = "log/log", "log/verdict", "log/outcome"
VERSION_1 = Unbound("version 1")
RIVAL = "if (inWindow && other && same(step.prev, message.prev))"
NO_SPEAKER = "if (!step.speakers.includes(seat))"


def rivals_only(counts):
    def rival(real, log, message):
        held = real(log, message)
        return held if held and (held.body == message.body or counts(log, message)) else None

    return Wrapped("Log._rival", rival)


def fork_ignoring(field):
    return Replacing("Log._add_fork", "fork.first.context != fork.second.context", f"fork.first.header._replace({field}=fork.second.{field}) != fork.second.header")  # fmt: skip


def keeping_early_goodbyes(real, log, item):
    waiting = vars(log).setdefault("waiting", [])
    waiting += [item] if type(item).__name__ == "Goodbye" else []
    return real(log, item)


def counting_them_later(real, log, prev):
    real(log, prev)
    for goodbye in vars(log).get("waiting", ()):
        log._add_goodbye(goodbye)


# fmt: off
def status(says, case, python, old, new, guest_case=None):
    return Clause("FAULT-7", says, case, python, Edit(OUTCOME, old, new), guest_case)


def unchecked(index):
    """The guest's node, without a check of one signature of a fork."""
    half = ("parts.slice(0, 2)", "parts.slice(2)")[index]
    return Edit(VERDICT, f'read(["message", ...{half}])', f'readSigned(["message", ...{half}], terms, () => true)')


CLAUSES = [
    Clause("FAULT-1", "finds a fork in the open step", "records/cheat/two-agreements",
        rivals_only(lambda log, message: message.step < log.step), Edit(LOG, RIVAL, RIVAL.replace("inWindow", "step !== this.open && inWindow"))),
    Clause("FAULT-1", "finds one in a closed step", "records/cheat/two-cards",
        rivals_only(lambda log, message: message.step == log.step), Edit(LOG, RIVAL, RIVAL.replace("inWindow", "step === this.open"))),
    Clause("FAULT-1", "back to the oldest of the window", "records/window/fork-in-the-oldest-step",
        Replacing("Log.__init__", "window + 1", "window"), Edit(LOG, "WINDOW = 80", "WINDOW = 79")),
    Clause("FAULT-1", "and no further", "records/window/fork-before-it",
        Replacing("Log.__init__", "window + 1", "window + 2"), Edit(LOG, "WINDOW = 80", "WINDOW = 81")),
    Clause("FAULT-1", "whether or not the second body is valid", "records/window/fork-with-a-lie",
        rivals_only(lambda log, message: message.kind != "ack"), Edit(LOG, RIVAL, RIVAL.replace("other &&", "other?.kind === message.kind &&"))),
    Clause("FAULT-1", "only with the same prev", "records/damaged/second-body-on-another-log",
        Replacing("Log._place", "rival and rival.prev == message.prev", "rival"),
        [Edit(LOG, RIVAL, "if (inWindow && other)"), Edit(VERDICT, " && same(a.prev, b.prev)", "")]),
    Clause("FAULT-2", "does not judge an early message", "live/table/early-lie/joiner",
        Replacing("Log._place", "self._early.setdefault((message.step, message.seat), message)", "self._convict(Fault('out-of-turn', message))"),
        Edit(LOG, 'return "early";', 'return this.prove(lie(message, "out-of-turn"));')),
    Clause("FAULT-3", "does not judge a message with another prev", "records/damaged/unknown-prev",
        Wrapped("Log.has_opened", lambda _, log, step, prev: step <= log.step), Edit(LOG, 'return "unknown-prev";', ";")),
    Clause("FAULT-3", "nor call it out of turn", "records/damaged/out-of-turn-on-another-log",
        Replacing("Log._place", "elif not self.has_opened(", "elif message.seat in self.speakers_in(message.step) and not self.has_opened("),
        Edit(LOG, "if (!same(step.prev, message.prev))", "if (step.speakers.includes(seat) && !same(step.prev, message.prev))")),
    Clause("FAULT-3", "nor hold it against a seat in play", "live/table/unknown-prev/joiner",
        Replacing("Log._place", "self._set_aside(message)", "self._convict(Fault('out-of-turn', message))"), Edit(LOG, 'return "unknown-prev";', ";")),
    Clause("FAULT-4", "finds a word out of turn in the open step", "records/cheat/out-of-turn",
        Wrapped("Log.speakers_in", lambda real, log, step: tuple(log.terms.seats) if step == log.step else real(log, step)),
        Edit(LOG, NO_SPEAKER, 'if (step === this.open && !step.speakers.includes(seat)) return "ignored"; ' + NO_SPEAKER)),
    Clause("FAULT-4", "in a closed one", "records/cheat/out-of-turn-earlier",
        Wrapped("Log.speakers_in", lambda real, log, step: tuple(log.terms.seats) if step < log.step else real(log, step)),
        Edit(LOG, NO_SPEAKER, "if (step === this.open && !step.speakers.includes(seat))")),
    Clause("FAULT-4", "and before the window", "records/window/out-of-turn-before-it",
        Wrapped("Log.speakers_in", lambda real, log, step: real(log, step) if step in log.window else tuple(log.terms.seats)),
        Edit(LOG, NO_SPEAKER, "if (inWindow && !step.speakers.includes(seat))")),
    Clause("FAULT-5", "takes a fork whatever the log holds", "records/ending/fork-alone",
        Replacing("Log._add_fork", "self._convict(", "fork.first.step > self.step or self._convict("),
        Edit(LOG, 'if (item.tag === "verdict")', 'if (item.tag === "verdict" && item.step > this.open.number) return "ignored"; if (item.tag === "verdict")')),
    Clause("FAULT-5", "checks its first message", "records/damaged/fork-other-half-signed", trusting("Log._add_fork", lambda fork: fork.first), unchecked(0)),
    Clause("FAULT-5", "checks its second", "records/damaged/fork-half-signed", trusting("Log._add_fork", lambda fork: fork.second), unchecked(1)),
    Clause("FAULT-5", "wants two bodies", "records/damaged/fork-of-one-message", Without("fork-of-one-message"), Edit(VERDICT, " || same(a.id, b.id))", ")")),
    Clause("FAULT-5", "wants one step", "records/damaged/fork-of-two-steps", fork_ignoring("step"), Edit(VERDICT, "a.step === b.step && ", "")),
    Clause("FAULT-5", "wants one seat", "records/damaged/fork-of-two-seats", fork_ignoring("seat"), Edit(VERDICT, "a.seat !== b.seat || ", "")),
    Clause("FAULT-5", "wants one prev", "records/damaged/fork-of-two-logs", Without("fork-of-two-places"), Edit(VERDICT, " && same(a.prev, b.prev)", "")),
    Clause("FAULT-6", "counts a goodbye in the open step", "records/ending/goodbye",
        Wrapped("Log._add_goodbye", lambda real, log, goodbye: goodbye.step < log.step and real(log, goodbye)), VERSION_1),
    Clause("FAULT-6", "and in a closed one", "records/ending/goodbye-overtaken",
        Wrapped("Log._add_goodbye", lambda real, log, goodbye: goodbye.step == log.step and real(log, goodbye)), VERSION_1),
    Clause("FAULT-6", "only with that prev", "records/damaged/goodbye-on-another-log",
        Replacing("Log._add_goodbye", "self.has_opened(goodbye.step, goodbye.prev)", "(goodbye.step <= self.step)"), VERSION_1),
    Clause("FAULT-6", "only once its step has opened", "records/damaged/goodbye-on-a-log-cut-short",
        [Replacing("Log._add_goodbye", "self.has_opened(goodbye.step, goodbye.prev)", "True"), Assuming("_is_in_place", "Signed", True)], VERSION_1),
    Clause("FAULT-6", "does not keep an early one", "live/table/early-goodbye/joiner",
        [Wrapped("Log.take", keeping_early_goodbyes), Wrapped("Log._note_open_step", counting_them_later)], VERSION_1),
    status("puts cheated first", "records/ending/lie-after-goodbye",
        Replacing("Log.status", "if self.fault:", "if self.fault and not self.goodbyes and not getattr(self, 'gone', 0):"),
        'if (verdict) status = "cheated";', 'if (verdict && !gone) status = "cheated";', "records-2/cheat/spares-a-seat-that-is-out"),
    status("calls a complete match finished", "records/ending/level", Assuming("Log.status", "step None", False), "decided && (complete || gone)", "decided && gone"),
    status("and a decided one from which a seat has gone", "records/ending/goodbye-after-losing",
        Replacing("Log.status", "(self.forfeited or self.referee.step is None)", "self.referee.step is None"),
        "decided && (complete || gone)", "decided && complete", "records-2/ending/fold-after-the-last-hand"),
    status("but no other decided one", "records/ending/last-ack-withheld",
        Assuming("Log.status", "step None", True), "decided && (complete || gone)", "decided", "records-2/ending/seeds-withheld"),
    status("calls it left when a seat has gone", "records/ending/goodbye",
        Replacing("Log.status", "'left' if", "'unfinished' if"), "if (gone || (complete", "if (false || (complete", "records-2/out/fold-in-lot"),
    status("or when it is complete and a seat calls", "records-2/call/last-hand", Assuming("VotingLog.status", "callers", False), "(complete && left.length > 0)", "false"),
    status("but not before it is complete", "records-2/ending/call-before-the-seeds",
        Replacing("VotingLog.status", "step is None", "step is None or self.callers"), "(complete && left.length > 0)", "left.length > 0"),
    status("calls it continued when all let someone in", "records-2/call/all-let-someone-in",
        Replacing("VotingLog.status", "'continued'", "'unfinished'"), 'complete ? "continued"', 'complete ? "unfinished"'),
    Clause("FAULT-8", "reports the hands that count while unfinished", "records/ending/between-hands",
        Replacing("result_of", "if log.agreed", "if log.ended"), Edit(OUTCOME, "log.agreed", "log.ended")),
    Clause("FAULT-8", "and with a verdict", "records/ending/lie-between-hands",
        Replacing("result_of", "if log.agreed", "if not log.fault"), Edit(OUTCOME, "log.agreed", "!verdict")),
    Clause("FAULT-8", "reports no hand that does not count yet", "records-2/unsettled/last-ack-withheld",
        Replacing("VotingLog.tally", "if self.fault and match.anted", "if match.anted and match.hand_is_over"),
        Edit(OUTCOME, "{ ...position.standing, void: hand?", "{ ...(hand?.score ? standingAfter(position, false) : position.standing), void: hand?")),
    Clause("FAULT-8", "names the winner of a decided match under any status", "records/ending/last-ack-withheld",
        Replacing("result_of", "if tally.winner is None", "if status != 'finished'"),
        Edit(OUTCOME, "{ ...settled, totals,", '{ ...settled, winner: status === "finished" ? settled.winner : null, totals,'), "records-2/ending/seeds-withheld"),
    Clause("FAULT-8", "and no winner otherwise", "records/ending/between-hands",
        Replacing("Match.tally_after", "winner is not None, winner)", "False, leader(totals, ()))"), Edit("log/advance", "winner: decided ?", "winner: true ?")),
    Clause("FAULT-9", "reports a stall", "live/table/stall/joiner",
        Wrapped("SeatInPlay._has_stalled", lambda *_: False), Edit("table/vigil", "this.waited >= limit", "false")),
    Clause("FAULT-9", "blames no one", "live/table/stall/joiner",
        Replacing("SeatInPlay._result", "status='stalled'", "status='left'"), Edit("table/events", ': "stalled"', ': "left"')),
]
