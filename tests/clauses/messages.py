"""The clauses of specs/messages.md."""

from dataclasses import replace

from tests.clauses.clause import Clause, Covered, Edit, Unbound
from tests.clauses.mutating import Assuming, Replacing, Without, Wrapped, equations, trusting

TERMS, SIGNED, CHECKS, POSITION = "wire/terms", "wire/signed", "log/checks", "log/position"
UNSAFE = """0000-001f 007f-00a0 00ad 034f 061c 115f-1160 17b4-17b5 180b-180f 2000-200f 2028-202f
    205f-206f 2800 3164 feff ffa0 fff0-ffff 1bca0-1bca3 1d173-1d17a e0000-e0fff"""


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


def void_if_given(real, step, match, message, slot, card, void):
    if void is not None:
        real(step, match, message, slot, card, void)


def also_sending(back):
    """After its shuffle, the node signs an `ack` for that step, or for the shuffle before."""

    def speak(real, replica, card=None):
        log, seat = replica.log, replica.seat
        kind, step = log.referee.kind, log.step - back
        real(replica, card)
        if kind == "shuffle":
            header = seat.header(log)._replace(step=step, prev=log.prev_at(step))
            message = type(seat.sign(log, "ack", [])).sign(seat.signer, header, "ack", [])
            replica.peers.announce(message.frame)

    sign = 'await table.sign("message", [kind, table.secrets.payload(log.open, { card, call })]);'
    extra = 'pack(signFrame(context.profile.signer, table.terms, "message", { step: at.number, seat, prev: at.prev }, ["ack", []]))'
    return Wrapped("Replica.speak", speak), [
        Edit("table/speaker", "import { FOLD_REACH }", 'import { pack } from "../wire/encoding.ts"; import { FOLD_REACH, signFrame }'),
        Edit("table/speaker", sign, f'const at = log.steps.at({-1 - back}); {sign} if (kind === "shuffle") table.mesh.sendAll({extra});'),
    ]  # fmt: skip


# fmt: off
def terms(says, slug, python, old, new, requirement="TERMS-1"):
    group = "terms-2" if requirement in ("TERMS-5", "TERMS-6") else "terms"
    return Clause(requirement, says, slug if "/" in slug else f"{group}/{slug}", python, Edit(TERMS, old, new))


def unsafe(span):
    first, last = span.split("-")[0], span.split("-")[-1]
    allowed = dict.fromkeys(range(int(first, 16), int(last, 16) + 1), "a")
    return Clause("TERMS-3", f"refuses U+{span.upper()}", f"terms/name-with-{last}",
        Wrapped("check_name", lambda real, name: real(name.translate(allowed))),
        Edit("wire/names", f"[0x{first}, 0x{last}]", "[-1, -1]"))


def damaged(says, slug, python, old, new):
    return Clause("MSG-1", says, f"records/damaged/{slug}", python, Edit(SIGNED, old, new))


def lie(requirement, says, slug, python, old, new):
    return Clause(requirement, says, f"records/cheat/{slug}", python, Edit(CHECKS, old, new))


def longer_payload(kind, slug):
    def take(real, referee, message, check_proofs):
        if (message.kind, message.seat) == (kind, 1):
            message = replace(message, rest=[kind, message.payload[: len(referee.step.fields)]])
        return real(referee, message, check_proofs)

    length = {"commit": 4, "shuffle": 2, "deal": 2, "play": 4, "ack": 3}.get(kind, 1)
    return lie("STEP-2", f"refuses an extra field in {kind}", slug, Wrapped("Referee.take", take),
        "this.payload = message.payload;", f'this.payload = message.kind === "{kind}" ? message.payload.slice(0, {length}) : message.payload;')


def opening(requirement, purpose):
    return lie(requirement, f"holds a seat to its {purpose}", f"other-{purpose}",
        Without("bad-commitment") if purpose == "lot" else Replacing("Match.reveal", "require(", f"require(purpose == '{purpose}' or "),
        "return opens ?", f'return opens || purpose === "{purpose}" ?')


def due(says, slug, python, old, new):
    return Clause("STEP-11", says, f"records/discard/{slug}", python, Edit(POSITION, old, new))


def game_limit(slug, reader, rules, old, new):
    """Our Python node checks a game as it reads it, and again as it makes the `Rules`."""
    return Clause("TERMS-1", f"refuses a game with {slug}", f"terms/game-{slug}", [reader, rules], Edit("rules/game", old, new))


CLAUSES = [
    terms("knows its version", "terms-2/version-900",
        Replacing("VERSIONS", "for version in (V1, V2)}", "for version in (V1, V2)} | {900: V2}"), "must(version === VERSION);", ""),
    terms("refuses an extra field", "terms-2/extra-field", Wrapped("array", lambda real, value, n: real(value[:n] if n == 11 else value, n)), "    unpack(bytes),\n", "unpack(bytes).slice(0, 11),"),
    terms("refuses one in a member", "member-with-an-extra-field", Replacing("read_member", "array(value, 5)", "value[:5]"), "tuple(value, 5);\n  return {\n    name", "value; return { name"),
    terms("refuses a stake too big", "stake-too-big", Without("stake-out-of-range"), "MAX_STAKE = 1_000_000", "MAX_STAKE = 2_000_000"),
    terms("refuses a negative stake", "terms-2/negative-stake",
        [Wrapped("integer", lambda real, value, *limits: value if value == -1 else real(value, *limits)), Without("stake-out-of-range")], "stakeField, 0,", "stakeField, -1,"),
    terms("wants no hands without a stake", "hands-without-stake", Without("stake-and-hands-go-together"), "stake ? MAX_HANDS : 0", "MAX_HANDS"),
    Clause("TERMS-1", "wants hands with a stake", "terms/stake-without-hands", Replacing("check_conditions", "bool(stake) != bool(hands)", "hands and not stake"), Unbound("version 1")),
    terms("refuses too many hands", "too-many-hands", Without("number-of-hands-out-of-range"), "stake ? MAX_HANDS :", "stake ? 1001 :"),
    Clause("TERMS-1", "refuses no time", "terms/no-time", Without("time-limit-out-of-range"), Covered("`patience` is from 1 to `timeout`")),
    terms("refuses too much", "too-much-time", Replacing("MAX_TIMEOUT", "86400", "86401"), "86_400", "86_401"),
    terms("wants a seat as dealer", "dealer-not-seated", Assuming("check_members", "dealer", False), "int(seat, 0, last)", "int(seat)"),
    terms("wants two members", "one-member", Without("wrong-number-of-seats"), "must(members.length >= 2);", ""),
    terms("refuses eight", "eight-members", [Replacing("_MAX_SEATS", "7", "8"), Without("wrong-number-of-seats")], "seated, maxSeats(game),", "seated, 8,"),
    terms("holds a key to CRYPTO-2", "small-order-key", Replacing("read_member", "read_key(key)", "key"), "key: readKey(key),\n    nonce", "key, nonce"),
    terms("wants a binary as nonce", "nonce-as-string", Without("expected-a-binary"), "nonce: bin32(nonce)", "nonce"),
    terms("of 32 bytes", "short-nonce", Replacing("read_member", "binary(nonce)", "binary(nonce, len(nonce))"), "bin32(nonce)", "bin32(new Uint8Array(32).map((_, i) => nonce[i]))"),
    terms("wants an opening below the target", "already-won", Without("opening-out-of-range"), "game.target - 1", "game.target"),
    terms("and not negative", "debt-without-stake", Replacing("check_members", "(0, terms.rules", "(-1, terms.rules"), "opening, 0, game", "opening, -1, game"),
    terms("refuses a debt too deep", "debt-too-deep", Replacing("check_members", "-most_balance", "-2 * most_balance"), "-(2 ** 50)", "-(2 ** 51)"),
    terms("refuses a credit too large", "credit-too-large", Replacing("check_members", ", most_balance) if", ", 2 * most_balance) if"), "), 2 ** 50)", "), 2 ** 51)"),
    terms("wants another seat as runner", "own-runner", Without("seat-is-its-own-runner"), "runner !== seat", "true"),
    terms("and a seat", "runner-not-seated", Replacing("check_members", "integer(member.runner, 0, terms.seats[-1])", "member.runner"), "runner <= last", "true"),
    Clause("TERMS-1", "holds the game to RULE-3", "terms/game-ranks-falling", Without("bad-ranks"), Edit("rules/game", "[game.ranks, game.without,", "[game.without,")),
    Clause("TERMS-1", "wants the bonus rising", "terms/bonus-falling", Without("bad-bonus-ranks"), Edit("rules/game", "game.without, bonusRanks]", "game.without]")),
    game_limit("target-of-1001", Replacing("read_rules", "1, 1000", "1, 1001"), Replacing("LIMITS", "1000", "1001"), "1, 1000", "1, 1001"),
    Clause("TERMS-1", "holds the game to RULE-4", "terms/pack-too-small", *[Covered("such a pack seats fewer than two, which RULE-5 refuses")] * 2),
    terms("refuses a name twice", "name-twice", Without("name-in-the-terms-twice"), "distinct(members.map(({ name }) => name))", "true", "TERMS-2"),
    terms("refuses a key twice", "key-twice", Without("key-in-the-terms-twice"), "distinct(members.map(({ key }) => hex(key)))", "true", "TERMS-2"),
    terms("takes names that are only alike", "names-alike", Replacing("check_members", "set(terms.names())", "set(map(str.lower, terms.names()))"), "({ name }) => name)", "({ name }) => name.toLowerCase())", "TERMS-2"),
    Clause("TERMS-3", "refuses an empty name", "terms/name-empty", Replacing("check_name", "1 <= len", "0 <= len"), Edit("wire/names", "points.length < 1 || ", "")),
    Clause("TERMS-3", "refuses a long one", "terms/name-too-long", Without("name-empty-or-too-long", "check_name"), Edit("wire/names", " || points.length > MAX_NAME", "")),
    Clause("TERMS-3", "counts code points", "terms/longest-name", Replacing("check_name", "len(name)", "len(name.encode())"), Edit("wire/names", "points.length > MAX", "name.length > MAX")),
    Clause("TERMS-3", "refuses a space first", "terms/name-starting-with-space", Replacing("check_name", ".strip(", ".rstrip("), Edit("wire/names", 'name.startsWith(" ")', "false")),
    Clause("TERMS-3", "refuses a space last", "terms/name-ending-in-space", Without("name-has-unsafe-characters", "check_name"), Edit("wire/names", 'name.endsWith(" ")', "false")),
    *map(unsafe, UNSAFE.split()),
    terms("computes the table id", "agreed-dealer", Replacing("Terms.table", "self.encoded", "[self.encoded]"), 'digest("table", bytes)', 'digest("table", unpack(bytes))', "TERMS-4"),
    terms("wants the options sorted", "options-out-of-order", Without("options-missing-or-out-of-order"), "must(names.join() === OPTIONS.join());", "", "TERMS-5"),
    terms("wants each once", "option-twice", Replacing("_read_game", "names != sorted", "sorted(set(names)) != sorted"), "must(names.join() ===", "must([...new Set(names)].join() ===", "TERMS-5"),
    terms("wants all twelve", "option-missing",
        Wrapped("_read_game", lambda real, pairs: real(sorted(map(list, ({"without": []} | dict(pairs)).items())))),
        "const pairs = list(value,", 'const pairs = list(value.length < 12 ? [...value, ["without", []]] : value,', "TERMS-5"),
    terms("wants no other", "unknown-option",
        Wrapped("_read_game", lambda real, pairs: real([pair for pair in pairs if pair[0] != "trumps"])),
        "const pairs = list(value,", 'const pairs = list(value.filter(([name]) => name !== "trumps"),', "TERMS-5"),
    terms("knows the absences", "unknown-absence", Without("unknown-value-of-a-term", reading="_ABSENCES"), 'oneOf(absence, ["vote", "wait"])', "absence", "TERMS-6"),
    terms("wants some patience", "no-patience", Replacing("_check_conditions", "1 <= terms", "0 <= terms"), "patience, 1,", "patience, 0,", "TERMS-6"),
    terms("within the timeout", "patience-over-the-timeout", Without("patience-out-of-range"), "patience, 1, timeout", "patience, 1", "TERMS-6"),
    terms("even with wait", "patience-over-the-timeout-with-wait",
        Replacing("_check_conditions", "<= terms.timeout", "<= terms.timeout + (terms.absence == 'wait')"), "patience, 1, timeout", 'patience, 1, timeout + (absence === "wait")', "TERMS-6"),
    terms("knows the payouts", "unknown-payout",
        [Without("unknown-value-of-a-term", reading="_PAYOUTS"), Wrapped("check_payout", lambda *_: None)], "readPayout(payout, game, stake)", "payout", "TERMS-6"),
    terms("takes open hands", "open-ended", Replacing("_check_conditions", " or int(bool(terms.stake))", ""), "int(hands, 0, stake", "int(hands, stake && 1, stake", "TERMS-6"),
    terms("wants a parent's five fields", "parent-cut-short", Replacing("_read_parent", "array(value, 5)", "[*value, []][:5]"), "entries] = tuple(value, 5)", "entries = []] = value", "TERMS-6"),
    terms("checks its table", "parent-with-a-short-id", Replacing("_read_parent", "binary(table)", "table"), "table: bin32(table),\n    step", "table, step", "TERMS-6"),
    terms("checks its step", "parent-with-a-negative-step", Replacing("_read_parent", "integer(step)", "step"), "step: int(step)", "step", "TERMS-6"),
    terms("checks its prev", "parent-with-a-short-prev", Replacing("_read_parent", "binary(prev)", "prev"), "prev: bin32(prev)", "prev", "TERMS-6"),
    terms("checks its hands", "parent-with-too-many-hands", Replacing("_read_parent", ", 0, v1.MAX_HANDS", ""), "int(hands, 0, MAX_HANDS)", "hands", "TERMS-6"),
    terms("refuses 33 gone", "too-many-departures", Replacing("_read_parent", "MAX_DEPARTURES", "33"), "entries, MAX_GONE", "entries, 33", "TERMS-6"),
    terms("refuses a key gone twice", "key-gone-twice", Without("key-gone-twice"), "distinct(gone.map(({ key }) => hex(key)))", "true", "TERMS-6"),
    terms("checks a gone name", "gone-name-with-escape", Replacing("_read_departure", "check_name(string(name))", "name"), "6);\n  return {\n    name: readName(name)", "6); return { name", "TERMS-6"),
    terms("checks a gone key", "gone-key-of-small-order", Replacing("_read_departure", "read_key(key)", "key"), "key: readKey(key),\n    table", "key, table", "TERMS-6"),
    terms("checks a gone table", "gone-from-a-short-id", Replacing("_read_departure", "binary(table)", "table"), "table: bin32(table),\n    total", "table, total", "TERMS-6"),
    terms("checks a gone total", "gone-total-as-text", Replacing("_read_departure", "integer(total, -MAX_INTEGER)", "total"), "int(total, Number.MIN_SAFE_INTEGER)", "total", "TERMS-6"),
    terms("checks carried", "carried-twice", Replacing("_read_departure", "integer(carried, 0, 1)", "carried"), "flag(carried)", "carried", "TERMS-6"),
    terms("checks welcome", "welcome-twice", Replacing("_read_departure", "integer(welcome, 0, 1)", "welcome"), "flag(welcome)", "welcome", "TERMS-6"),

    damaged("refuses a body too big", "body-one-too-big", Without("expected-a-short-binary"), "must(body.length <= MAX_BODY);", ""),
    Clause("MSG-1", "takes the largest", "records/cheat/largest-body", Replacing("MAX_BODY", "16384", "16383"), Edit(SIGNED, "<= MAX_BODY", "< MAX_BODY")),
    damaged("wants a string as kind", "kind-as-binary", Without("expected-a-short-string"), "text(first, 16)", "first"),
    damaged("of 16 code points at most", "kind-too-long", Replacing("Message._check", "16", "17"), "text(first, 16)", "text(first)"),
    damaged("checks prev", "short-prev", Replacing("Signed.read", "binary(prev)", "prev"), "prev: bin32(prev)", "prev"),
    damaged("checks step", "negative-step", Replacing("Signed.read", "integer(step)", "step"), "    step: int(step),\n", "step,"),
    damaged("refuses an extra field", "extra-field", Without("expected-an-array", within="array"), "tuple(unpack(body), 5 + count)", "unpack(body)"),
    Clause("MSG-1", "checks the version", "records/damaged/message-version-2",
        Without("signed-for-another-version"), Edit(SIGNED, "version === VERSION", "true"), "records-2/damaged/message-version-1"),
    damaged("checks the table", "other-table", Without("signed-for-another-table"), "same(bin32(table), terms.id)", "true"),
    Clause("MSG-1", "checks the seat", "records/damaged/no-such-seat", *[Covered("there is no key for its signature to verify under")] * 2),
    damaged("checks the signature", "bad-signature", Without("wrong-signature"), "verifies(key, envelope.id, signature)", "true"),
    damaged("under that seat's key", "signed-by-another-seat",
        Replacing("Terms.authenticate", "self.members[signed.seat]", "self.members[1 if signed.step == 3 else signed.seat]"),
        "verifies(key, envelope.id, signature)", "terms.members.some(({ key }) => verifies(key, envelope.id, signature))"),
    Clause("MSG-1", "checks a goodbye likewise", "records/damaged/goodbye-signed-as-message", trusting("Log._add_goodbye", lambda bye: bye), Unbound("version 1")),
    Clause("MSG-2", "starts from the table id", "records/order/highest-seat-first",
        Replacing("Log.__init__", "_note_open_step(terms.table)", "_note_open_step(bytes(32))"), Edit("log/log", "new Step(0, terms.id,", "new Step(0, new Uint8Array(32),")),
    Clause("MSG-2", "hashes the prev before", "records/order/highest-seat-first",
        Replacing("Log._note_closed_step", "self.prev, ", ""), Edit("log/log", '"step", step.prev,', '"step",')),
    Clause("MSG-2", "hashes the ids in order of seat", "records/order/highest-seat-first",
        Replacing("Log._note_closed_step", "self._steps[-1].speakers", "spoken"), Edit("log/log", "const ids = step.speakers", "const ids = [...step.messages.keys()]")),
    Clause("MSG-2", "marks a seat that went out", "records-2/match/fold",
        Replacing("Log._note_closed_step", "digest('out', seat)", "None"), Edit("log/log", 'digest("out", seat)', "null")),

    lie("STEP-1", "checks the kind", "wrong-kind", Without("wrong-kind"), "message.kind !== position.kind", "false"),
    longer_payload("agree", "extra-field"),
    *(longer_payload(kind, f"extra-field-in-{kind}") for kind in ("lot", "commit", "shuffle", "cut", "deal", "play", "ack", "open")),
    lie("STEP-2", "checks a binary's length", "short-commitment", Replacing("sole_value", "binary(", "("), "bin32(tuple(this.payload, 1)[0])", "tuple(this.payload, 1)[0]"),
    lie("STEP-2", "checks a deck's length", "added-card", Replacing("ShuffleDeck.take", ", pairs)", ", pairs[:N])"), "vector(deck,", "vector(deck.slice(0, before.length),"),
    lie("STEP-2", "checks each point", "uncompressed-point",
        Wrapped("read_point", lambda real, value: real(bytes([2 + value[64] % 2]) + value[1:33] if len(value) == 65 else value)),
        "Point.read(X)", "Point.read(X.length === 65 ? Uint8Array.of(2 + (X[64] % 2), ...X.subarray(1, 33)) : X)"),
    Clause("STEP-2", "checks each scalar", "records/cheat/scalar-too-big", Without("scalar-too-big"), Edit("crypto/group", "must(read < Q);", "")),
    lie("STEP-2", "checks a card's number", "no-such-card", Replacing("PlayCard.take", "integer(number, 0, 47)", "min(number, 47)"), "int(number, 0, CARDS - 1)", "int(number)"),
    lie("STEP-2", "wants a proof with a card", "card-without-proof",
        [Replacing("PlayCard.take", "proof = Proof.read(", "proof = proof and Proof.read("), Replacing("PlayCard.take", "require(relation", "require(not proof or relation")],
        "must((card === null) === (proof === null));", ""),
    Clause("STEP-2", "and none without", "records/cheat/face-down-with-proof",
        Without("proof-for-a-face-down-card"), Edit(CHECKS, "optional(fields[2],", "optional(card === null ? null : fields[2],")),
    lie("STEP-2", "wants an integer as winner", "winner-as-text", Replacing("Ack.check", "integer(winner)", "winner"), "[int(fields[0]), bin32", "[fields[0], bin32"),
    opening("STEP-3", "lot"),
    lie("STEP-4", "checks the key proof", "rogue-key", Without("bad-key"), 'return "bad-key";', ""),
    lie("STEP-5", "refuses keys that cancel", "keys-that-cancel", Without("bad-shuffle", reading="Y"), "Y.isZero || ", ""),
    lie("STEP-5", "checks the shuffle proof", "duplicated-card", Without("bad-shuffle", reading="holds"), 'return "bad-shuffle";', ""),
    opening("STEP-6", "cut"),
    lie("STEP-7", "wants no share for the stock", "share-for-the-stock", Replacing("Deal.take", "read_point, S)", "read_point, S[:len(slots)])"), "vector(S,", "vector(S.slice(0, U.length),"),
    Clause("STEP-7", "wants the shares rising by slot", "records/deal/3-cards",
        Wrapped("Deck.others_slots", lambda real, deck, seat: real(deck, seat)[::-1]), Edit(POSITION, "hand.owners[slot] !== seat)", "hand.owners[slot] !== seat).reverse()")),
    lie("STEP-7", "checks the shares proof", "false-share", Without("bad-share"), '? "bad-share"', "? { shares }"),
    lie("STEP-8", "wants the sender's slot", "others-slot",
        slots_allowed(lambda deck, seat, slot: slot not in deck.spent), "!unplayedSlots(hand, seat).includes(slot)", "hand.plays.some((play) => play.slot === slot)"),
    lie("STEP-8", "wants one not yet played", "spent-twice",
        slots_allowed(lambda deck, seat, slot: deck.owners[slot] == seat), "!unplayedSlots(hand, seat).includes(slot)", "hand.owners[slot] !== seat"),
    lie("STEP-9", "wants a discard face down", "shown-discard",
        Replacing("PlayCard.take", "(card is None) == hidden", "(card is None) <= hidden"), "if ((card === null) !== (offSuit", "if ((card === null) > (offSuit"),
    lie("STEP-9", "but not where discards are up", "hidden-discard",
        Without("wrong-face"), '(offSuit && tricks.game.discards === "down"))', '(offSuit && (card === null || tricks.game.discards === "down")))'),
    lie("STEP-9", "and never a lead", "hidden-lead",
        Replacing("PlayCard.take", "== hidden", "== hidden or not match.tricks.led"), "if ((card === null) !== (offSuit", "if (tricks.led !== null && (card === null) !== (offSuit"),
    lie("STEP-10", "checks the play proof", "not-held", Without("not-held"), 'return "not-held";', ";"),
    lie("STEP-10", "calls a card outside the pack not held", "outside-the-pack",
        Replacing("PlayCard.take", "integer(number, 0, 47)", "integer(number, 0, match.terms.rules.pack[-1])"), "int(number, 0, CARDS - 1)", "int(number, 0, packOf(this.position.terms.game).at(-1))"),
    lie("STEP-11", "wants nil if no proof is due", "void-not-due", Without("void-proof-not-due"), "must(given === null);", ";"),
    lie("STEP-11", "wants one that is due", "revoke-up-unproved", Wrapped("PlayCard.check_void", void_if_given), "return due !== null;", "return false;"),
    lie("STEP-11", "calls another shape a bad payload", "void-of-another-shape",
        Replacing("PlayCard.check_void", "W, proof = array(void, 2)", "W, proof = array(void, 2); require(len(W) == cases, 'revoke')"),
        "const { W, proof } = readVoid", "if (given[0].length < slots.length * due.cards.length) return false; const { W, proof } = readVoid"),
    lie("STEP-11", "checks it face up", "revoke-up-invented", Without("revoke", reading="holds"), "holds(voidRelation(claim, W), proof, random)", "true"),
    Clause("STEP-11", "checks it face down", "records/cheat/revoke-down-free",
        equations("Relation.holds", lambda sums: sums[::2]), Edit(CHECKS, "holds(voidRelation(claim, W),", "play.card === null || holds(voidRelation(claim, W),")),
    due("leaves a face-up slot out", "face-up", Replacing("Match.void_due", "s != slot or card is None", "True"), "card === null || each !== slot", "true"),
    due("keeps a face-down one in", "face-down", Replacing("Match.void_due", " or card is None", ""), "card === null || each !== slot", "each !== slot"),
    due("leaves out the cards shown", "face-up", Replacing("Match.void_due", " if c not in shown", ""), " && !hand.plays.some((play) => play.card === each)", ""),
    due("wants none for a void already shown", "known-already", Assuming("Match.void_due", "voids", False), "play.lacked === tricks.led", "false"),
    due("wants none with no slot left", "no-slot-left", Replacing("Match.void_due", "if slots and cards", "if cards"), "slots.length > 0 && ", ""),
    due("wants none with no card left", "no-card-left", Replacing("Match.void_due", "if slots and cards", "if slots"), " && cards.length > 0", ""),
    lie("STEP-12", "checks the winner", "false-winner", ack_ignoring(0), "winner === expected[0]", "true"),
    lie("STEP-12", "checks the state", "false-score", ack_ignoring(1), "same(state, expected[1])", "true"),
    opening("STEP-13", "seed"),
    Clause("STEP-14", "audits the key", "records/cheat/stray-key",
        Replacing("passes_audit", "return ", "return _shuffled(deck, seat, seed, entropy) or "), Edit("log/audit", "const expect = (product: Point, k: bigint, base: Point) =>", "const expect = (product, k, base) => k !== x &&")),
    lie("STEP-14", "audits the shuffle", "stray-shuffle", Without("bad-audit"), '? "bad-audit"', "? said"),
    Clause("STEP-15", "speaks only as a speaker", "live/table/fresh-secrets/joiner", *also_sending(back=1)),
    Clause("STEP-15", "does not cut after a bad shuffle", "live/cheat/duplicated-card/joiner", Without("bad-shuffle", reading="holds"), Edit(CHECKS, 'return "bad-shuffle";', "")),
    Clause("STEP-16", "signs one message for a step", "live/table/fresh-secrets/joiner", *also_sending(back=0)),
]
