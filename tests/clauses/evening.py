"""The clauses of specs/evening.md."""

from contextlib import nullcontext

from tests.clauses.clause import Clause, Covered, Edit, Unbound
from tests.clauses.mutating import Assuming, Replacing, Wrapped, skipped

CALLERS, GOSSIP, SUCCESSOR = "evening/callers", "evening/gossip", "evening/successor"
TALK, WISHES = "evening/talk", "evening/wishes"
NO_PORT = Unbound("a portless node keeps no door, and takes no knock")


def door(name):
    return f"live/door-2/{name}/joiner"


def evening(name):
    return f"live/evening-2/{name}/joiner"


def any_number_at_once(real, keeper, *rest):
    real(keeper, *rest)
    keeper._one_guess = nullcontext()


def knock(says, case, python):
    return Clause("EVE-3", says, door(case), python, NO_PORT)


GUESSES = [
    Clause(
        "EVE-1",
        "tries one guess at a time",
        door("one-guess-at-a-time"),
        Wrapped("Doorkeeper.__init__", any_number_at_once),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "counts a guess that fails",
        door("ten-wrong-guesses"),
        Replacing(
            "Doorkeeper._try_the_code",
            "if not link:",
            "if not link and __import__('sys').exception().__class__.__name__ != 'WrongKey':",
        ),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "counts one that is left half done",
        door("ten-wrong-guesses"),
        Replacing(
            "Doorkeeper._try_the_code",
            "if not link:",
            "if __import__('sys').exception().__class__.__name__ == 'WrongKey':",
        ),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "counts none that succeeds",
        door("the-code-still-works"),
        Assuming("Doorkeeper._try_the_code", "not link", True),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "answers closed after ten",
        door("ten-wrong-guesses"),
        Assuming("Doorkeeper._on_join", "door_is_closed", False),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "tries none that was waiting for the tenth",
        door("no-eleventh-guess"),
        Assuming("Doorkeeper._try_the_code", "door_is_closed", False),
        NO_PORT,
    ),
    Clause(
        "EVE-1",
        "plays on",
        door("ten-wrong-guesses"),
        Replacing(
            "DoorSitting._share_the_guesses",
            "self._out.add(notice(",
            "self._replica.leave()\n        self._out.add(notice(",
        ),
        NO_PORT,
    ),
    Clause(
        "EVE-2",
        "adds what it hears to its set",
        door("guesses-are-shared"),
        Replacing(
            "DoorSitting._take_guesses",
            "self._evening.count(",
            "self._evening.wrong_guesses.clear()\n    self._evening.count(",
        ),
        Edit(GOSSIP, "    guessed.push(", "    guessed.length = 0;\n    guessed.push("),
    ),
    Clause(
        "EVE-2",
        "adds no more than 10",
        door("guesses-are-shared"),
        Assuming("Evening.count", "door_is_closed", True),
        Edit(GOSSIP, "fresh.slice(0, MAX_GUESSES - guessed.length)", "fresh"),
    ),
    Clause(
        "EVE-2",
        "sends the set on a link that comes up",
        door("guesses-on-a-new-link"),
        Assuming("DoorSitting.link_up", "names", False),
        Edit(GOSSIP, "this.evening.guessed.length > 0", "false"),
    ),
    Clause(
        "EVE-2",
        "sends it on every link when it grows",
        door("guesses-are-shared"),
        Replacing(
            "DoorSitting._share_the_guesses",
            "self._peers.announce(self._guesses.frame)",
            "self._out.add(Send(0, self._guesses.frame))",
        ),
        Edit(GOSSIP, "this.table.mesh.sendAll(", "this.table.mesh.peers.get(0).link.send("),
    ),
    Clause(
        "EVE-2",
        "keeps it from table to table",
        door("guesses-at-the-next-table"),
        Replacing(
            "DoorSitting.__init__",
            "self._evening = evening",
            "self._evening = evening\n    evening.wrong_guesses.clear()",
        ),
        Edit(
            GOSSIP,
            "    this.answers = new",
            "    evening.guessed.length = 0;\n    this.answers = new",
        ),
    ),
    Clause(
        "EVE-2",
        "starts it with the lobby's",
        "live/door-2/guesses-from-the-lobby/opener",
        Replacing(
            "DoorSitting.__init__",
            "self._evening = evening",
            "self._evening = evening\n    evening.wrong_guesses.clear()\n    self._take_guesses = lambda _: None",
        ),
        Unbound("a portless node opens no table"),
    ),
]

KNOCKS = [
    knock(
        "gives its present terms",
        "knock-at-the-next-table",
        Replacing(
            "DoorSitting",
            "self._evening = evening",
            "self._evening = evening\n        first, knock = vars(evening).setdefault('terms', seat.terms.encoded), self.knock\n        self.knock = lambda *given: Elsewhere(**vars(knock(*given)) | {'terms': first})",
        ),
    ),
    knock(
        "gives the addresses by seat",
        "knock",
        Replacing(
            "DoorSitting.knock",
            "self.whereabouts(own)",
            "self.whereabouts(own)[1:] + self.whereabouts(own)[:1]",
        ),
    ),
    knock(
        "declines the cheat", "knock-by-the-cheat", Assuming("Porch._is_barred", "cheats", False)
    ),
    knock(
        "declines it even if it holds it",
        "knock-by-the-cheat",
        Replacing(
            "Porch.hear",
            "if self._is_barred(key)",
            "if key not in self.visitors and self._is_barred(key)",
        ),
    ),
    knock(
        "declines a key with welcome 0",
        "knock-by-those-who-have-gone",
        Replacing("Porch._is_barred", "not entry.welcome", "False"),
    ),
    knock(
        "declines one whom another seat has declined",
        "knock-after-a-no",
        Replacing("DoorSitting._receive", "self.porch.decline(frame.key, frame.nonce)", "None"),
    ),
    knock(
        "declines one whom its player has",
        "knock-after-a-no",
        Replacing(
            "DoorSitting._decline", "self.porch.decline(key, nonce)", "visitor.admitted = True"
        ),
    ),
    knock(
        "declines no other nonce for that",
        "knock-after-a-no",
        Replacing(
            "Porch.hear", "(key, knock.nonce) in self._declined", "key in dict(self._declined)"
        ),
    ),
    knock(
        "says declined before name",
        "knock-by-those-who-have-gone",
        Replacing(
            "Porch.hear",
            "if self._is_barred(key)",
            "if self._is_barred(key) and self._refusal(key, knock, seated) != 'name'",
        ),
    ),
    knock(
        "refuses another name for a member's key",
        "knock-with-a-taken-name",
        Replacing(
            "Porch._refusal",
            "own_name != knock.name",
            "own_name != knock.name and terms.departure(key)",
        ),
    ),
    knock(
        "refuses another name for a key that has gone",
        "knock-by-those-who-have-gone",
        Replacing(
            "Porch._refusal",
            "own_name != knock.name",
            "own_name != knock.name and not terms.departure(key)",
        ),
    ),
    knock(
        "refuses a name like a member's",
        "knock-with-a-taken-name",
        Replacing(
            "Porch._refusal",
            "in terms.people}",
            "in terms.people if each.key == key or each not in terms.members}",
        ),
    ),
    knock(
        "refuses a name like one that has gone",
        "knock-by-those-who-have-gone",
        Replacing(
            "Porch._refusal",
            "in terms.people}",
            "in terms.people if each.key == key or each in terms.members}",
        ),
    ),
    knock(
        "refuses a name like a caller's",
        "knock-with-a-taken-name",
        Replacing("Porch._refusal", "if each.key != key}", "if False}"),
    ),
    knock(
        "compares names by likeness",
        "knock-with-a-taken-name",
        Replacing(
            "Porch._refusal",
            "likeness(knock.name) in map(likeness, names.values())",
            "knock.name in names.values()",
        ),
    ),
    knock(
        "says name before full",
        "knock-at-a-full-table",
        Replacing(
            "Porch._refusal",
            "return 'name'",
            "return 'full' if len(seated) >= self._seats else 'name'",
        ),
    ),
    knock(
        "is full when the seats fill the evening",
        "knock-at-a-full-table",
        Replacing(
            "Porch._refusal", "min(self._seats, terms.rules.max_seats)", "terms.rules.max_seats"
        ),
    ),
    knock(
        "is full when they fill the game",
        "knock-at-a-full-game",
        Replacing("Porch._refusal", "min(self._seats, terms.rules.max_seats)", "self._seats"),
    ),
    knock(
        "counts the callers who want a seat",
        "knock-behind-other-callers",
        Replacing("Porch._refusal", "self.wanting(seated)", "()"),
    ),
    knock(
        "counts none who watch",
        "knock-at-a-full-game",
        Replacing("Porch._refusal", "self.wanting(seated)", "self.outside(seated)"),
    ),
    knock(
        "counts no seat that has gone",
        "knock-for-a-free-seat",
        Replacing("DoorSitting._seated", " - log.forfeited", ""),
    ),
    knock(
        "counts none that sits out",
        "knock-for-a-free-seat",
        Replacing("EveningSitting._seated", "if not self._interlude:", "if True:"),
    ),
    knock(
        "needs no seat for one who watches",
        "knock-at-a-full-table",
        Replacing("Porch._refusal", "knock.nonce and len", "len"),
    ),
    knock(
        "is full with 7 other callers",
        "knock-at-a-full-game",
        Assuming("Porch._refusal", "WIRE_SEATS", False),
    ),
    knock(
        "says between once the table has ended",
        "knock-between-tables",
        Assuming("DoorSitting.knock", "ended", False),
    ),
    knock("says playing otherwise", "knock", Assuming("DoorSitting.knock", "ended", True)),
    knock(
        "tells of the caller after playing",
        "knock",
        Replacing("DoorSitting.knock", "if not refusal:", "if not refusal and self.log.ended:"),
    ),
    knock(
        "tells of it after between",
        "knock-between-tables",
        Replacing("DoorSitting.knock", "if not refusal:", "if not refusal and not self.log.ended:"),
    ),
    knock(
        "tells every link",
        "knock",
        Replacing("DoorSitting.knock", "self._peers.announce(", "self._peers._send_frame(0, "),
    ),
    knock("gives its own seat", "knock", Replacing("DoorSitting.knock", "self._seat.index", "0")),
]

ANSWERS = [
    Clause(
        "EVE-4",
        "names no caller whom its player has not admitted",
        evening("declined-by-its-player"),
        Replacing(
            "DoorSitting._take_answer",
            "visitor.admitted = bool(answer)",
            "visitor.admitted = answer = True",
        ),
        Edit(CALLERS, "this.decide(caller, yes);", "this.decide(caller, true);"),
    ),
    Clause(
        "EVE-4",
        "names none whom another seat has declined",
        evening("declined-by-another-seat"),
        skipped("Porch.decline"),
        Edit(CALLERS, "this.decide(caller, false);", ""),
    ),
    Clause(
        "EVE-4",
        "does not when that caller knocks on",
        evening("declined-by-another-seat"),
        Replacing("Porch.decline", "self._declined.append((key, nonce))", "pass"),
        Edit(
            CALLERS,
            "if (!admitted) this.heard.delete(hex(caller.key));",
            "if (!admitted) this.heard.delete(hex(caller.key)), decisions.delete(label(caller));",
        ),
    ),
    Clause(
        "EVE-5",
        "answers yes only if its player has",
        evening("waits-for-its-player"),
        Wrapped("Talk.settled", lambda real, talk, answers: next(iter(answers.values()), None)),
        Edit(WISHES, "yes.seats.every((seat) => wasFor(seat, yes))", "true"),
    ),
    Clause(
        "EVE-5",
        "carries that yes to no other change",
        evening("yes-to-the-same-game-only"),
        Replacing("Talk._hold", "self.choice = None", "pass"),
        Edit(
            TALK,
            "callers.undecided.length === 0 && samePlan(this.said, plan)",
            "this.said !== null",
        ),
    ),
    Clause(
        "EVE-5",
        "waits for a seat that has said nothing",
        evening("waits-for-every-seat"),
        Replacing(
            "Talk.settled", "yeses.get(seat, ())", "yeses.get(seat, [plan] if plan.change else ())"
        ),
        Edit(
            WISHES,
            "samePlan(this.wordOf(seat), plan)",
            "samePlan(this.latest.has(seat) ? this.wordOf(seat) : plan.change && plan, plan)",
        ),
    ),
    Clause(
        "EVE-5",
        "waits for one whose yes is for another change",
        evening("waits-for-every-seat"),
        Replacing(
            "Talk.settled",
            "plan in yeses.get(seat, ())",
            "plan.seats in [each.seats for each in yeses.get(seat, ())]",
        ),
        Edit(
            WISHES,
            "return wish && sameChange(wish.change, this.motion.change) ? wish : undefined;",
            "return wish && { ...wish, change: this.motion.change };",
        ),
    ),
    Clause(
        "EVE-5",
        "waits for one whose yes is for other seats",
        evening("waits-for-every-seat"),
        Replacing(
            "Talk.settled",
            "plan in yeses.get(seat, ())",
            "plan.change in [each.change for each in yeses.get(seat, ())]",
        ),
        Edit(WISHES, "samePlan(this.wordOf(seat), plan)", "this.saysYes(seat)"),
    ),
]

NEW_TERMS = [
    Clause(
        "EVE-6",
        "seats the callers that all name",
        evening("newcomers-in-order-of-key"),
        Wrapped("_with_newcomer", lambda real, terms, _: terms),
        Edit(SUCCESSOR, "if (!passedOver)", "if (false)"),
    ),
    Clause(
        "EVE-6",
        "seats none that another answer names otherwise",
        evening("newcomer-not-named-by-all"),
        Replacing("Poll.outcome", "named_by_all, self.change", "self.newcomers, self.change"),
        Edit(SUCCESSOR, "label(each) === label(caller)", "same(each.key, caller.key)"),
    ),
    Clause(
        "EVE-6",
        "puts them after the members",
        evening("balance-carried-back"),
        Replacing(
            "_with_newcomer",
            "(*terms.members, Member(name, key, nonce, opening))",
            "(Member(name, key, nonce, opening), *terms.members)",
        ),
        Edit(SUCCESSOR, "members.push(", "members.unshift("),
    ),
    Clause(
        "EVE-6",
        "puts them in order of key",
        evening("newcomers-in-order-of-key"),
        Replacing("successor", "(each.key, each)", "each.name"),
        Edit(SUCCESSOR, "label(a) < label(b)", "a.name < b.name"),
    ),
    Clause(
        "EVE-6",
        "gives them no runner",
        evening("newcomers-in-order-of-key"),
        Replacing("_with_newcomer", "nonce, opening)", "nonce, opening, 0)"),
        Edit(SUCCESSOR, "0, runner: null }", "0, runner: 0 }"),
    ),
    Clause(
        "EVE-6",
        "gives one its entry's total",
        evening("balance-carried-back"),
        Replacing("_with_newcomer", "entry.total * entry.carried", "0"),
        Edit(SUCCESSOR, "? entry.total : 0", "? 0 : 0"),
    ),
    Clause(
        "EVE-6",
        "gives it 0 if that is not carried",
        evening("callers-passed-over"),
        Replacing("_with_newcomer", " * entry.carried", ""),
        Edit(SUCCESSOR, "entry?.carried ? entry.total", "entry ? entry.total"),
    ),
    Clause(
        "EVE-6",
        "gives 0 to one with no entry",
        evening("newcomers-in-order-of-key"),
        Replacing("_with_newcomer", "else 0", "else -terms.stake"),
        Edit(SUCCESSOR, "? entry.total : 0", "? entry.total : -terms.stake"),
    ),
    Clause(
        "EVE-6",
        "passes over a member's key",
        evening("callers-passed-over"),
        Covered("it names no caller whose key is in its plan"),
        Covered("that caller has the member's name, which is passed over too"),
    ),
    Clause(
        "EVE-6",
        "passes over one whose entry has welcome 0",
        evening("callers-passed-over"),
        Assuming("_with_newcomer", "welcome", False),
        Edit(SUCCESSOR, " || !entry.welcome", ""),
    ),
    Clause(
        "EVE-6",
        "passes over one with no entry at a match under way",
        evening("callers-at-a-match-under-way"),
        Assuming("_with_newcomer", "under_way", False),
        Edit(SUCCESSOR, "!entry?.carried)", "entry?.carried === false)"),
    ),
    Clause(
        "EVE-6",
        "passes over one whose entry is not carried there",
        evening("callers-at-a-match-under-way"),
        Covered("at a match under way it names only those whose entries are carried"),
        Edit(SUCCESSOR, "!entry?.carried)", "!entry)"),
    ),
    Clause(
        "EVE-6",
        "passes nobody over so for a stake",
        evening("newcomer-in-mid-match"),
        Assuming("_with_newcomer", "stake", True),
        Edit(SUCCESSOR, "wagered.stake === 0 && ", ""),
    ),
    Clause(
        "EVE-6",
        "passes nobody over so while all are at 0",
        evening("newcomer-before-any-score"),
        Assuming("_with_newcomer", "any opening", True),
        Edit(SUCCESSOR, "opening > 0", "true"),
    ),
    Clause(
        "EVE-6",
        "passes over one for whom the game has no seat",
        evening("no-seat-left-in-the-game"),
        Assuming("_with_newcomer", "max_seats", False),
        Edit(SUCCESSOR, "maxSeats(wagered.game)", "maxSeats(terms.game)"),
    ),
    *(
        Clause(
            "EVE-7",
            f"takes the change's {guest_name}",
            evening("another-game"),
            Replacing(
                "successor",
                "terms.changed(turnout.change)",
                f"replace(terms.changed(turnout.change), {name}=terms.{name})",
            ),
            Edit(
                SUCCESSOR,
                "...wagered, dealer",
                f"...wagered, {guest_name}: terms.{guest_name}, dealer",
            ),
        )
        for name, guest_name in (
            ("rules", "game"),
            ("stake", "stake"),
            ("hands", "hands"),
            ("payout", "payout"),
        )
    ),
    Clause(
        "EVE-7",
        "is otherwise a rematch",
        evening("another-game-in-mid-match"),
        Replacing("successor", " or bool(turnout.change)", ""),
        Edit(SUCCESSOR, "change !== null || ", ""),
    ),
    Clause(
        "EVE-7",
        "writes its hands in the parent too",
        evening("another-game"),
        Replacing(
            "successor", "_parent(following, log, whole,", "_parent(following, log, terms.hands,"
        ),
        Edit(SUCCESSOR, "change?.hands ?? ", ""),
    ),
]

CLAUSES = [*GUESSES, *KNOCKS, *ANSWERS, *NEW_TERMS]
