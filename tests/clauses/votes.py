"""The clauses of specs/leaving.md about votes (OUT-14 to OUT-20)."""

from tests.clauses.clause import Clause, Covered, Edit
from tests.clauses.leaving import INTAKE, LOG, OUTCOME, SPEAKER, STEP, VIGIL, live, vector
from tests.clauses.mutating import Assuming, Replacing

VOTES = [
    Clause(
        "OUT-14",
        "counts no ballot from before the window",
        live("drop-before-the-window"),
        Replacing("Log.__init__", "window + 1", "window + 2"),
        Edit(LOG, "WINDOW = 80", "WINDOW = 81"),
    ),
    Clause(
        "OUT-14",
        "counts one from its first step",
        live("drop-before-the-window"),
        Replacing("VotingLog._add_ballot", "step in self.window", "step in self.window[-80:]"),
        Edit(LOG, "step.number < this.windowStart ||", "step.number <= this.windowStart ||"),
    ),
    Clause(
        "OUT-14",
        "drops one whose step has not opened",
        live("drops-before-their-step"),
        Replacing(
            "VotingLog._add_ballot",
            "cast = self._at",
            "if step > self.step:\n        self._early[step, ballot.seat] = ballot\n        place = self._place\n        self._place = lambda item, check_proofs: self.take(item) if isinstance(item, Ballot) else place(item, check_proofs)\n    cast = self._at",
        ),
        Edit(
            INTAKE,
            'if (item.tag !== "message") return;',
            'if (item.tag !== "message") return void (item.step > log.open.number && this.keepEarly(item));',
        ),
    ),
    Clause(
        "OUT-14",
        "compares its prev",
        vector("damaged/drop-on-another-log"),
        Assuming("VotingLog._add_ballot", "has_opened", True),
        Edit(LOG, "!same(step.prev, ballot.prev)", "false"),
    ),
    Clause(
        "OUT-14",
        "has no vote in step 0",
        vector("damaged/drop-in-step-0"),
        Assuming("VotingLog.voters", "step", False),
        Edit(STEP, "this.number === 0", "false"),
    ),
    Clause(
        "OUT-14",
        "has none where the terms say to wait",
        vector("damaged/drop-with-wait"),
        Assuming("VotingLog.voters", "absence", False),
        Edit(STEP, 'terms.absence === "wait"', "false"),
    ),
    Clause(
        "OUT-14",
        "has none with one voter",
        vector("damaged/drop-at-two-seats"),
        Assuming("VotingLog.voters", "people", True),
        Edit(STEP, "people.size >= 2", "true"),
    ),
    Clause(
        "OUT-14",
        "counts a bot as its runner",
        vector("damaged/drop-by-a-runner-and-its-bot"),
        Assuming("VotingLog.voters", "runner", True),
        Edit(STEP, "people.size >= 2", "voters.length >= 2"),
    ),
    Clause(
        "OUT-14",
        "has a vote only on a speaker",
        live("drop-on-a-seat-not-on-turn"),
        Assuming("VotingLog.voters", "speakers_in", False),
        Edit(STEP, "!this.speakers.includes(target)", "false"),
    ),
    Clause(
        "OUT-14",
        "takes no ballot from its target",
        vector("damaged/drop-by-its-target"),
        Replacing(
            "VotingLog._add_ballot",
            "self.voters(step, target)",
            "self.voters(step, target) | {target}",
        ),
        Edit(
            LOG,
            "!step.voters(target).includes(ballot.seat)",
            "![...step.voters(target), target].includes(ballot.seat)",
        ),
    ),
    Clause(
        "OUT-14",
        "takes none from a seat that is out",
        vector("damaged/drop-by-a-seat-that-is-out"),
        Replacing("VotingLog.voters", " - self._at(step).referee.match.out", ""),
        Edit(STEP, "active.filter(", "[...terms.members.keys()].filter("),
    ),
    Clause(
        "OUT-15",
        "fills the place when every voter has dropped",
        vector("ballot/with-the-bot"),
        Assuming("VotingLog._is_dropped", "bool drops", False),
        Edit(STEP, "drops > 0 &&", "false &&"),
    ),
    Clause(
        "OUT-15",
        "needs more than a majority",
        vector("ballot/two-of-three"),
        Replacing(
            "VotingLog._is_dropped",
            "drops.keys() == self.voters(step, target)",
            "2 * len(drops) > len(self.voters(step, target))",
        ),
        Edit(STEP, "drops === this.voters", "2 * drops > this.voters"),
    ),
    Clause(
        "OUT-15",
        "needs a bot's drop too",
        vector("ballot/without-the-bot"),
        Replacing("VotingLog.voters", "return voters if", "return people if"),
        Edit(STEP, "? voters : []", "? [...people] : []"),
    ),
    Clause(
        "OUT-15",
        "needs that of a voter that has folded",
        vector("ballot/without-a-seat-that-has-folded"),
        Replacing(
            "VotingLog._is_dropped",
            "self.voters(step, target)",
            "self.voters(step, target) - self.folds.keys()",
        ),
        Edit(
            LOG,
            "&& !open.dropped(seat),",
            '&& !(open.cast("drop", seat).length + this.folds.size === open.voters(seat).length),',
        ),
    ),
    Clause(
        "OUT-15",
        "says folded if a fold fills the same place",
        vector("out/fold-and-drop-in-one-place"),
        Replacing(
            "VotingLog.gone",
            "self._has_folded(went_at[s], s)",
            "self._has_folded(went_at[s], s) and not self._is_dropped(went_at[s], s)",
        ),
        Edit(OUTCOME, "log.foldStandsIn(seat, step) ?", "!step.dropped(seat) ?"),
    ),
    Clause(
        "OUT-15",
        "says voted if the fold is for a later one",
        vector("out/fold-after-being-voted-out"),
        Replacing("VotingLog.gone", "self._has_folded(went_at[s], s)", "s in self.folds"),
        Edit(OUTCOME, "log.foldStandsIn(seat, step) ?", "log.folds.has(seat) ?"),
    ),
    Clause(
        "OUT-16",
        "drops only in its open step",
        live("vote-in-deal"),
        Replacing(
            "VotingReplica.vote_out",
            "self.seat.header(self.log)",
            "self.seat.header(self.log)._replace(step=self.log.step - 1, prev=self.log.prev_at(self.log.step - 1))",
        ),
        Edit(VIGIL, '"drop", [target])', '"drop", [target], log.steps.at(-2))'),
    ),
    Clause(
        "OUT-16",
        "drops only when one place alone is empty",
        live("no-vote-while-two-are-silent"),
        Replacing(
            "VotingSitting._offer_the_vote",
            "is_long = waited",
            "self._replica.may_vote_out = lambda target: not log.drops()\n    awaited = awaited[:1]\n    is_long = waited",
        ),
        Edit(VIGIL, " || more.length > 0", ""),
    ),
    Clause(
        "OUT-16",
        "waits for its patience",
        live("waits-out-its-patience"),
        Replacing("VotingSitting._offer_the_vote", "waited >= log.terms.patience and len", "len"),
        Edit(VIGIL, "clock.since(refusedAt) < terms.patience || ", ""),
    ),
    Clause(
        "OUT-16",
        "counts that from when the place alone is empty",
        live("waits-out-its-patience"),
        Replacing("SeatInPlay._wait_for", "step, seats)", "step)"),
        Edit(
            VIGIL,
            "      this.silence = null;",
            "      if (this.silence?.step !== log.open) this.silence = { step: log.open, since: clock.now };",
        ),
    ),
    Clause(
        "OUT-16",
        "drops only if its player says so",
        live("no-vote-unless-told"),
        Replacing("VotingSitting._take_answer", "Silence(player) if answer", "Silence(player)"),
        Edit(VIGIL, "if (yes) await", "if (yes !== undefined) await"),
    ),
    Clause(
        "OUT-16",
        "signs one drop in a step",
        live("vote-in-deal"),
        Covered(
            "only one place can be the last that is empty, and a second drop on it is a repeat"
        ),
        Covered(
            "only one place can be the last that is empty, and a second drop on it is a repeat"
        ),
    ),
    Clause(
        "OUT-17",
        "signs nothing that follows from the late message",
        live("released-by-a-keep"),
        Replacing(
            "VotingReplica._receive_message",
            "self.peers.tell_all(message)",
            "self.peers.tell_all(message)\n        type(self).own_vote = None\n        self.release()",
        ),
        Edit(
            INTAKE,
            "    this.admitFork(this.heldBack, message);\n    return true;",
            "    this.listener.joined(message);\n    return false;",
        ),
    ),
    Clause(
        "OUT-17",
        "is not released by a keep on another seat",
        live("released-by-a-keep"),
        Replacing(
            "VotingLog.is_released",
            "self.ballots(step, KeepBallot, target)",
            "[s for s in self.terms.seats if self.ballots(step, KeepBallot, s)]",
        ),
        Edit(
            LOG,
            'step.cast("keep", target).length > 0',
            'step.ballots.some(({ tag }) => tag === "keep")',
        ),
    ),
    Clause(
        "OUT-17",
        "is not released by a keep in another step",
        live("released-by-a-keep"),
        Replacing(
            "VotingLog.is_released",
            "self.ballots(step, KeepBallot, target)",
            "[s for s in self.window if self.ballots(s, KeepBallot, target)]",
        ),
        Edit(
            LOG,
            'step.cast("keep", target).length > 0',
            'this.window.some((each) => each.cast("keep", target).length > 0)',
        ),
    ),
    Clause(
        "OUT-17",
        "is not released by a fold that names the drop",
        live("not-released-by-other-folds"),
        Replacing("VotingLog.is_released", "fold.disowns(step, target)", "True"),
        Edit(LOG, " && disowns(fold, { step: step.number, target })", ""),
    ),
    Clause(
        "OUT-17",
        "is not released by the fold of a seat that is no voter",
        live("not-released-by-other-folds"),
        Replacing("VotingLog.is_released", "self.voters(step, target) & ", ""),
        Edit(
            LOG,
            "step.voters(target).some(foldedWithoutIt)",
            "step.position.active.some(foldedWithoutIt)",
        ),
    ),
    Clause(
        "OUT-17",
        "goes on after a keep",
        live("released-by-a-keep"),
        Assuming("VotingLog.is_released", "kept", False),
        Edit(LOG, 'step.cast("keep", target).length > 0', "false"),
    ),
    Clause(
        "OUT-17",
        "goes on after a fold that disowns the drop",
        "live/leaving-2/released-by-a-fold/opener",
        Assuming("VotingLog.is_released", "disowns", False),
        Edit(LOG, "step.voters(target).some(foldedWithoutIt)", "false"),
        guest_case="live/leaving-2/released-by-a-fold/portless",
    ),
    Clause(
        "OUT-17",
        "passes the late message on",
        live("released-by-a-keep"),
        Replacing("VotingReplica._receive_message", "self.peers.tell_all(message)", "pass"),
        Edit("table/table", "heldBack && heldBack !== this.passedOn", "false"),
    ),
    Clause(
        "OUT-17",
        "sends it on a link that comes up",
        live("late-message-on-a-new-link"),
        Replacing("VotingReplica.held_back", "if self._held", "if False"),
        Edit("table/table", "if (this.intake.heldBack)", "if (false)"),
    ),
    Clause(
        "OUT-18",
        "keeps a seat whose message comes after the drop",
        live("keeps-when-the-message-comes"),
        Replacing(
            "VotingReplica._absorb",
            "self._keep_those",
            "any(isinstance(item, Ballot) for item, _ in accepted) and self._keep_those",
        ),
        Edit(
            SPEAKER,
            'if (tag !== "drop" || message === undefined || !table.maySign) continue;',
            'if (tag === "drop" && message === undefined) this.tooLate = true;\n if (tag !== "drop" || this.tooLate || !table.maySign) continue;',
        ),
    ),
    Clause(
        "OUT-18",
        "keeps it even if the step has closed",
        live("keeps"),
        Replacing(
            "VotingReplica._keep_those_we_have_heard",
            "if message and",
            "if message and step == log.step and",
        ),
        Edit(SPEAKER, "for (const step of log.window)", "for (const step of [log.open])"),
    ),
    Clause(
        "OUT-18",
        "sends the message",
        live("keeps"),
        Replacing(
            "VotingReplica._keep_those_we_have_heard", "self.peers.tell_all(message)", "pass"
        ),
        Edit(SPEAKER, "table.mesh.sendAll(message.frame);", ""),
    ),
    Clause(
        "OUT-18",
        "sends it on every link, and not only to the voter",
        live("keeps"),
        Replacing(
            "VotingReplica._keep_those_we_have_heard",
            "self.peers.tell_all(message)",
            "self.peers._send(drop.seat, message)",
        ),
        Edit(
            SPEAKER,
            "table.mesh.sendAll(message.frame);",
            "table.mesh.peers.get(step.ballots[0].seat).link.send(message.frame);",
        ),
    ),
]

UNDOING = [
    Clause(
        "OUT-19",
        "lets a complete drop beat a message",
        live("card-beaten"),
        Assuming("VotingLog._add_ballot", "_beats_the_message", False),
        Edit(LOG, "this.goBackTo(step, target);", ""),
    ),
    Clause(
        "OUT-19",
        "forgets what followed, even a vote",
        live("drop-after-a-voter-is-voted-out"),
        Replacing(
            "VotingLog._beats_the_message",
            "if step < self.counted_at",
            "if any(self.recent(step + 1)) or step < self.counted_at",
        ),
        Edit(
            LOG,
            "return this.dropsBind(step) &&",
            "return later.every(({ messages }) => messages.size === 0) &&",
        ),
    ),
    Clause(
        "OUT-19",
        "does not if every voter has gone on",
        live("backdated-drop"),
        Assuming("VotingLog._beats_the_message", "voters went_on", True),
        Edit(LOG, "!step.voters(target).every(wentOn)", "true"),
    ),
    Clause(
        "OUT-19",
        "does if only some have",
        live("drop-after-a-voter-is-voted-out"),
        Replacing("VotingLog._beats_the_message", "<= went_on", "& went_on"),
        Edit(LOG, ".every(wentOn)", ".some(wentOn)"),
    ),
    Clause(
        "OUT-19",
        "takes a voter's going by its fold as going on",
        live("drop-after-a-voter-has-folded"),
        Replacing("VotingLog._beats_the_message", "if self._has_folded(at, seat)", "if False"),
        Edit(LOG, "return folded || later", "return later"),
    ),
    Clause(
        "OUT-19",
        "does not take its being voted out so",
        live("drop-after-a-voter-is-voted-out"),
        Replacing("VotingLog._beats_the_message", "if self._has_folded(at, seat)", "if True"),
        Edit(LOG, " && this.foldStandsIn(voter, outAt)", ""),
    ),
    Clause(
        "OUT-19",
        "undoes no hand that counts",
        live("drop-after-the-hand-counts"),
        Assuming("VotingLog._beats_the_message", "counted_at", False),
        Edit(LOG, " && !handCounted", ""),
    ),
    Clause(
        "OUT-19",
        "keeps the others' messages in that step",
        live("ack-beaten"),
        Replacing("VotingLog._take_back", "in others:", "in others[1:]:"),
        Edit(LOG, "step.messages.delete(target);", "step.messages.clear();"),
    ),
    Clause(
        "OUT-19",
        "keeps the folds",
        live("ack-beaten"),
        Replacing(
            "VotingLog._take_back", "self._reopen(step)", "self._reopen(step)\n    self.folds = {}"
        ),
        Edit(LOG, "step.said.delete(target);", "step.said.delete(target);\n this.folds.clear();"),
    ),
    Clause(
        "OUT-19",
        "forgets a verdict on a message of a forgotten step",
        live("verdict-is-forgotten"),
        Replacing("VotingLog._take_back", "self.fault = None", "pass"),
        Edit(LOG, "step.number) this.verdict = null;", "step.number);"),
    ),
    Clause(
        "OUT-19",
        "keeps one whose proof is a fork",
        live("fork-outlives-a-drop"),
        Replacing("VotingLog._take_back", "self.fault.evidence", "self.fault.message"),
        Edit(LOG, "this.verdict?.lie && this.verdict.step", "this.verdict && this.verdict.step"),
    ),
    Clause(
        "OUT-19",
        "keeps one on a message of that step",
        live("lie-outlives-a-drop"),
        Assuming("VotingLog._take_back", "has_opened", True),
        Edit(LOG, "this.verdict.step > step.number", "true"),
    ),
    Clause(
        "OUT-19",
        "signs nothing more once it is beaten",
        live("card-beaten"),
        Replacing("VotingReplica._keep_those_we_have_heard", "self.has_gone or ", ""),
        Edit("table/table", "return active && ", "return "),
    ),
]


def unsent(kind, tags):
    """The clauses of OUT-20, for folds or for ballots."""
    offer = "self._offer(peer, item)"
    unless = f"item.tag in {tags} or {offer}"
    is_one = f"{list(tags)}.includes(signed.tag)"
    in_the_window = "if (!this.has(signed)) this.send(signed, true);"
    yield Clause(
        "OUT-20",
        f"sends {kind} when it first holds it",
        live("ballot-on-a-new-link"),
        Replacing(
            "Peers.spread", f"Message):\n            {offer}", f"Message):\n            {unless}"
        ),
        Edit(
            "table/mesh",
            'if (signed.tag !== "message" ||',
            f'if ({is_one}) continue;\n if (signed.tag !== "message" ||',
        ),
    )
    yield Clause(
        "OUT-20",
        f"sends {kind} back to its own seat",
        live("ballot-on-a-new-link"),
        Replacing(
            "Peers._offer",
            "link = self._links[peer]",
            f"link = self._links[peer]\n    if item.tag in {tags} and peer == item.seat:\n        return",
        ),
        Edit(
            "table/peer",
            "this.link.send(signed.frame);",
            f"if (!({is_one} && signed.seat === this.seat)) this.link.send(signed.frame);",
        ),
    )
    yield Clause(
        "OUT-20",
        f"sends {kind} on a link that comes up",
        live("ballot-on-a-new-link"),
        Replacing("Peers._hand_over", offer, unless),
        Edit("table/peer", in_the_window, f"if (first !== Infinity || !{is_one}) {in_the_window}"),
    )
    yield Clause(
        "OUT-20",
        f"sends {kind} again on a head that has reached it",
        live("ballot-again-on-a-head"),
        Replacing("Peers.take_head", offer, unless),
        Edit("table/peer", in_the_window, f"if (first === Infinity || !{is_one}) {in_the_window}"),
    )


PASSING_ON = [
    *unsent("a fold", ("fold",)),
    *unsent("a drop", ("drop",)),
    *unsent("a keep", ("keep",)),
]

CLAUSES = [*VOTES, *UNDOING, *PASSING_ON]
