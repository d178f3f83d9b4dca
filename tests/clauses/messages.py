"""The clauses of specs/messages.md."""

from dataclasses import replace

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Without, Wrapped, inside, trusting


def equations(target, keep):
    """A verifier that checks only `keep(equations)`."""
    return inside(target, "all_vanish", lambda real, sums, entropy: real(keep(sums), entropy))


def shuffle_without(equation):
    index = ("opens", "multiplies", "B", "U", "V").index(equation)
    return equations("Shuffle.holds", lambda sums: sums[:index] + sums[index + 1 :])


def slots_allowed(allows):
    """The unspent slots are listed as ever, but `in` asks `allows(deck, seat, slot)`."""

    def unspent(real, deck, seat):
        class Slots(list):
            def __contains__(self, slot):
                return allows(deck, seat, slot)

        return Slots(real(deck, seat))

    return Wrapped("Deck.unspent", unspent)


def ack_ignoring(item):
    def take(real, step, match, message, check_proofs):
        payload = list(message.payload)
        payload[item] = step.certificate(match)[item]
        return real(step, match, replace(message, rest=[message.kind, payload]), check_proofs)

    return Wrapped("Ack.take", take)


def compressing(real, value):
    return real(bytes([2 + value[64] % 2]) + value[1:33] if len(value) == 65 else value)


def void_if_given(real, step, match, message, slot, card, void):
    if void is not None:
        real(step, match, message, slot, card, void)


def reading(keeps):
    """An end of a WebSocket that passes over some parts of messages."""
    return Wrapped("Framing.read", lambda real, *args: filter(keeps, real(*args)))


CLAUSES = [
    Clause(
        "MSG-1",
        "goodbye signed as message",
        "records/damaged/goodbye-signed-as-message",
        python=trusting("Log._add_goodbye", lambda bye: bye),
    ),
    Clause(
        "MSG-1", "bad signature", "records/damaged/bad-signature", python=Without("wrong-signature")
    ),
    Clause(
        "MSG-1",
        "other table",
        "records/damaged/other-table",
        python=Without("signed-for-another-table"),
    ),
    Clause(
        "MSG-1",
        "message version 2",
        "records/damaged/message-version-2",
        python=Without("signed-for-another-version"),
    ),
    Clause(
        "MSG-1",
        "body too big",
        "records/damaged/body-too-big",
        python=Without("expected-a-short-binary"),
    ),
    Clause(
        "MSG-1",
        "kind as binary",
        "records/damaged/kind-as-binary",
        python=Without("expected-a-short-string"),
    ),
    Clause("STEP-1", "wrong kind", "records/cheat/wrong-kind", python=Without("wrong-kind")),
    Clause(
        "STEP-1",
        "wrong kind",
        "live/cheat-2/wrong-kind/portless",
        guest=Edit("log/checks", "message.kind !== position.kind", "false"),
    ),
    Clause(
        "STEP-2",
        "uncompressed point",
        "records/cheat/uncompressed-point",
        python=Wrapped("read_point", compressing),
    ),
    Clause(
        "STEP-2",
        "needless void",
        "records/cheat/needless-void",
        python=Without("void-proof-not-due"),
    ),
    Clause(
        "STEP-2",
        "face down with proof",
        "records/cheat/face-down-with-proof",
        python=Without("proof-for-a-face-down-card"),
    ),
    Clause(
        "STEP-2",
        "card without proof",
        "live/cheat-2/card-without-proof/portless",
        guest=Edit("log/checks", "must((card === null) === (proof === null));", ""),
    ),
    Clause(
        "STEP-2",
        "needless void",
        "live/cheat-2/needless-void/portless",
        guest=Edit("log/checks", "must(given === null);", ";"),
    ),
    Clause("STEP-3", "other lot", "records/cheat/other-lot", python=Without("bad-commitment")),
    Clause(
        "STEP-3",
        "other lot",
        "live/cheat-2/other-lot/portless",
        guest=Edit("log/checks", "return opens ?", "return true ?"),
    ),
    Clause("STEP-4", "rogue key", "records/cheat/rogue-key", python=Without("bad-key")),
    Clause(
        "STEP-4",
        "rogue key",
        "live/cheat-2/rogue-key/portless",
        guest=Edit("log/checks", 'return "bad-key";', ""),
    ),
    Clause("STEP-5", "ruined card", "records/cheat/ruined-card", python=shuffle_without("U")),
    Clause("STEP-5", "replaced card", "records/cheat/replaced-card", python=shuffle_without("V")),
    Clause(
        "STEP-5",
        "keys that cancel",
        "records/cheat/keys-that-cancel",
        python=Without("bad-shuffle", reading="Y"),
    ),
    Clause(
        "STEP-5",
        "duplicated card",
        "live/cheat/duplicated-card/joiner",
        python=Without("bad-shuffle", reading="holds"),
    ),
    Clause(
        "STEP-5",
        "duplicated card",
        "live/cheat-2/duplicated-card/joiner",
        guest=Edit("log/checks", 'return "bad-shuffle";', ""),
    ),
    Clause("STEP-6", "other cut", "records/cheat/other-cut", python=Without("bad-commitment")),
    Clause(
        "STEP-7",
        "shares of another key",
        "records/cheat/shares-of-another-key",
        python=equations("Relation.holds", lambda sums: sums[-1:]),
    ),
    Clause("STEP-7", "false share", "records/cheat/false-share", python=Without("bad-share")),
    Clause(
        "STEP-7",
        "false share",
        "live/cheat-2/false-share/joiner",
        guest=Edit("log/checks", '? "bad-share"', "? { shares }"),
    ),
    Clause(
        "STEP-8",
        "spent twice",
        "records/cheat/spent-twice",
        python=slots_allowed(lambda deck, seat, slot: deck.owners[slot] == seat),
    ),
    Clause(
        "STEP-8",
        "others slot",
        "records/cheat/others-slot",
        python=slots_allowed(lambda deck, seat, slot: slot not in deck.spent),
    ),
    Clause(
        "STEP-8",
        "spent twice",
        "live/cheat-2/spent-twice/portless",
        guest=Edit("log/checks", 'return "bad-slot";', ";"),
    ),
    Clause("STEP-9", "shown discard", "records/cheat/shown-discard", python=Without("wrong-face")),
    Clause(
        "STEP-9",
        "hidden discard",
        "live/cheat-2/hidden-discard/portless",
        guest=Edit("log/checks", 'return "wrong-face";', ";"),
    ),
    Clause("STEP-10", "not held", "records/cheat/not-held", python=Without("not-held")),
    Clause(
        "STEP-10",
        "not held",
        "live/cheat-2/not-held/portless",
        guest=Edit("log/checks", 'return "not-held";', ";"),
    ),
    Clause(
        "STEP-11",
        "revoke up invented",
        "records/cheat/revoke-up-invented",
        python=equations("Relation.holds", lambda s: s[1::2] or [[]]),
    ),
    Clause(
        "STEP-11",
        "revoke down free",
        "records/cheat/revoke-down-free",
        python=equations("Relation.holds", lambda sums: sums[::2]),
    ),
    Clause(
        "STEP-11",
        "revoke up unproved",
        "records/cheat/revoke-up-unproved",
        python=Wrapped("PlayCard.check_void", void_if_given),
    ),
    Clause(
        "STEP-11",
        "hidden follow",
        "live/cheat/hidden-follow/joiner",
        python=Without("revoke", reading="holds"),
    ),
    Clause(
        "STEP-11",
        "revoke up unproved",
        "live/cheat-2/revoke-up-unproved/joiner",
        guest=Edit("log/checks", "return due !== null;", "return false;"),
    ),
    Clause(
        "STEP-11",
        "revoke up invented",
        "live/cheat-2/revoke-up-invented/portless",
        guest=Edit("log/checks", "holds(voidRelation(claim, W), proof, random)", "true"),
    ),
    Clause("STEP-12", "false winner", "records/cheat/false-winner", python=ack_ignoring(0)),
    Clause("STEP-12", "false score", "records/cheat/false-score", python=ack_ignoring(1)),
    Clause(
        "STEP-12",
        "false winner",
        "live/cheat-2/false-winner/portless",
        guest=Edit("log/checks", "winner === expected[0]", "true"),
    ),
    Clause(
        "STEP-12",
        "false score",
        "live/cheat-2/false-score/joiner",
        guest=Edit("log/checks", "same(state, expected[1])", "true"),
    ),
    Clause("STEP-14", "stray shuffle", "records/cheat/stray-shuffle", python=Without("bad-audit")),
    Clause(
        "STEP-14",
        "stray shuffle",
        "live/cheat-2/stray-shuffle/portless",
        guest=Edit("log/checks", '? "bad-audit"', "? said"),
    ),
    Clause("TERMS-1", "already won", "terms/already-won", python=Without("opening-out-of-range")),
    Clause(
        "TERMS-1", "nonce as string", "terms/nonce-as-string", python=Without("expected-a-binary")
    ),
    Clause(
        "TERMS-1",
        "stake without hands",
        "terms/stake-without-hands",
        python=Without("stake-and-hands-go-together"),
    ),
    Clause("TERMS-1", "stake too big", "terms/stake-too-big", python=Without("stake-out-of-range")),
    Clause(
        "TERMS-1",
        "too many hands",
        "terms/too-many-hands",
        python=Without("number-of-hands-out-of-range"),
    ),
    Clause("TERMS-1", "no time", "terms/no-time", python=Without("time-limit-out-of-range")),
    Clause("TERMS-1", "one member", "terms/one-member", python=Without("wrong-number-of-seats")),
    Clause(
        "TERMS-1", "ranks out of order", "terms/ranks-out-of-order", python=Without("bad-ranks")
    ),
    Clause(
        "TERMS-1",
        "bonus out of order",
        "terms/bonus-out-of-order",
        python=Without("bad-bonus-ranks"),
    ),
    Clause("TERMS-1", "own runner", "terms/own-runner", python=Without("seat-is-its-own-runner")),
    Clause("TERMS-2", "key twice", "terms/key-twice", python=Without("key-in-the-terms-twice")),
    Clause("TERMS-2", "name twice", "terms/name-twice", python=Without("name-in-the-terms-twice")),
    Clause(
        "TERMS-3",
        "name too long",
        "terms/name-too-long",
        python=Without("name-empty-or-too-long", "check_name"),
    ),
    Clause(
        "TERMS-3",
        "name with escape",
        "terms/name-with-escape",
        python=Without("name-has-unsafe-characters"),
    ),
    Clause(
        "TERMS-5",
        "options out of order",
        "terms-2/options-out-of-order",
        python=Without("options-missing-or-out-of-order"),
    ),
    Clause(
        "TERMS-6",
        "unknown absence",
        "terms-2/unknown-absence",
        python=Without("unknown-value-of-a-term", reading="_ABSENCES"),
    ),
    Clause(
        "TERMS-6",
        "patience over the timeout",
        "terms-2/patience-over-the-timeout",
        python=Without("patience-out-of-range"),
    ),
    Clause("TERMS-6", "key gone twice", "terms-2/key-gone-twice", python=Without("key-gone-twice")),
]
