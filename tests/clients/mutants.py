"""Our adapter with one check taken out: `python mutants.py CASE`. The files are not touched."""

import sys
from importlib.machinery import PathFinder, SourceFileLoader

DECK, LOG, REFEREE = (f"spar_protocol.table.{name}" for name in ("deck", "log", "referee"))
SHUFFLE, SITTING = "spar_protocol.crypto.shuffle", "spar_protocol.table.sitting"
ENCODING, SIGNED = "spar_protocol.encoding", "spar_protocol.wire.signed"
TERMS = "spar_protocol.match.terms"

# (the case meant for it, module, the check, what is left)
MUTANTS = [
    ("encoding/signed-128", ENCODING, "if pack(value) != data:", "if False:"),
    ("encoding/true", ENCODING, "elif kind is not bytes and", "elif False and"),
    ("encoding/nine-deep", ENCODING, "if not depth:", "if False:"),
    ("encoding/too-long", ENCODING, "if len(data) > MAX_BYTES:", "if False:"),
    ("cryptography/key-of-order-8", "spar_protocol.crypto.signing", " or y in _SMALL_ORDER", ""),
    ("cryptography/key-not-reduced", "spar_protocol.crypto.signing", "y >= _P or ", ""),
    ("cryptography/scalar-q", "spar_protocol.crypto.group", "if scalar >= Q:", "if False:"),
    (
        "records/cheat/uncompressed-point",
        "spar_protocol.crypto.group",
        "binary(value, 33)",
        "value",
    ),
    ("terms/key-twice", TERMS, " or len({m.key for m in seated}) <= last", ""),
    ("terms/name-twice", TERMS, "len({m.name for m in seated}) <= last or ", ""),
    ("terms/already-won", TERMS, "integer(member.opening, low, high)", "pass"),
    ("proofs/shuffle/scaled-products", SHUFFLE, "p[0] == v[0]", "True"),
    ("proofs/shuffle/not-a-permutation", SHUFFLE, "p[-1] == e * self.product(A, B) % Q", "True"),
    ("proofs/shuffle/other-t", SHUFFLE, "[opens, multiplies,", "[multiplies,"),
    ("proofs/shuffle/other-r", SHUFFLE, "[opens, multiplies,", "[opens,"),
    ("proofs/shuffle/other-z-s", SHUFFLE, "sums(linear, e)", "sums(linear, e)[1:]"),
    ("records/cheat/replaced-card", SHUFFLE, "sums(linear, e)", "sums(linear, e)[:2]"),
    ("records/cheat/ruined-card", SHUFFLE, "sums(linear, e)", "sums(linear, e)[::2]"),
    ("records/cheat/revoke-cancelling", "spar_protocol.crypto.group", "weight * scalar", "scalar"),
    (
        "records/cheat/revoke-up-invented",
        "spar_protocol.crypto.sigma",
        "(proof.T)), entropy",
        "(proof.T))[1::2] or [[]], entropy",
    ),
    (
        "records/cheat/revoke-down-free",
        "spar_protocol.crypto.sigma",
        "(proof.T)), entropy",
        "(proof.T))[::2], entropy",
    ),
    (
        "records/cheat/shares-of-another-key",
        "spar_protocol.crypto.sigma",
        "(proof.T)), entropy",
        "(proof.T))[-1:], entropy",
    ),
    (
        "records/cheat/rogue-key",
        DECK,
        "key_relation(message.context, X).holds(proof, entropy)",
        "1",
    ),
    ("records/cheat/keys-that-cancel", DECK, "require(self.Y,", "require(1,"),
    ("records/cheat/other-cut", DECK, "require(opens,", "require(1,"),
    ("records/cheat/false-share", DECK, 'relation.holds(proof, entropy), "bad-share"', '1, ""'),
    ("records/cheat/spent-twice", DECK, "slot in self.unspent(seat)", "self.owners[slot] == seat"),
    ("records/cheat/others-slot", DECK, "slot in self.unspent(seat)", "slot not in self.spent"),
    ("records/cheat/shown-discard", DECK, "require((card is None) ==", "require(1 or"),
    ("records/cheat/not-held", DECK, 'relation.holds(proof, entropy), "not-held"', '1, ""'),
    ("records/cheat/needless-void", DECK, "if void is not None:", "if False:"),
    ("records/cheat/face-down-with-proof", DECK, "elif proof is not None:", "elif False:"),
    (
        "records/cheat/revoke-up-unproved",
        DECK,
        'require(void is not None, "revoke")',
        "entropy = void and entropy",
    ),
    ("records/cheat/wrong-kind", REFEREE, "message.kind == self.kind", "1"),
    ("records/cheat/other-lot", REFEREE, "opened == self._lot_commitments[seat]", "1"),
    (
        "records/cheat/false-score",
        REFEREE,
        "binary(state)] == self.ack()",
        "binary(state)][0] == self.ack()[0]",
    ),
    (
        "records/cheat/false-winner",
        REFEREE,
        "binary(state)] == self.ack()",
        "binary(state)][1] == self.ack()[1]",
    ),
    ("records/cheat/stray-shuffle", REFEREE, "not entropy or passes_audit", "1 or passes_audit"),
    ("records/cheat/two-cards", LOG, "if rival and rival.prev == message.prev:", "if False:"),
    (
        "records/cheat/out-of-turn-earlier",
        LOG,
        "elif not self._chain[",
        "elif False and self._chain[",
    ),
    ("records/damaged/unknown-prev", LOG, "message.prev != self.prev_at(message.step)", "False"),
    ("records/damaged/fork-of-two-logs", LOG, "first.context != second.context or ", ""),
    ("records/damaged/fork-of-one-message", LOG, " or first.body == second.body", ""),
    ("records/damaged/fork-half-signed", LOG, "second.authenticate(self.terms)", "pass"),
    ("records/damaged/fork-other-half-signed", LOG, "first.authenticate(self.terms)", "pass"),
    ("records/damaged/goodbye-signed-as-message", LOG, "goodbye.authenticate(self.terms)", "pass"),
    (
        "records/damaged/goodbye-on-a-log-cut-short",
        LOG,
        " or goodbye.prev != self.prev_at(goodbye.step)",
        "",
    ),
    ("records/damaged/bad-signature", SIGNED, "check_signature(terms.", "(terms."),
    ("records/damaged/other-table", SIGNED, "if self.table != terms.table:", "if False:"),
    ("records/damaged/message-version-2", SIGNED, "if version != VERSION:", "if False:"),
    ("records/damaged/body-too-big", SIGNED, "blob(body, MAX_BODY)", "blob(body)"),
    (
        "records/damaged/after-the-verdict",
        "spar_protocol.table.record",
        "    if log.fault:\n",
        "    if False:\n",
    ),
    ("spake2/trailing-byte", "spar_node.net.handshake", "if len(theirs) != 33:", "if False:"),
    ("live/cheat/duplicated-card/joiner", DECK, "claim.holds(proof, entropy)", "1"),
    ("live/cheat/hidden-follow/joiner", DECK, 'relation.holds(proof, entropy), "revoke"', '1, ""'),
    (
        "live/links/impostor/joiner",
        "spar_protocol.wire.greeting",
        "check_signature(read_key(key),",
        "(key,",
    ),
    (
        "live/lobby/newer-version-only/opener",
        "spar_node.net.door",
        "if not hello.lowest <=",
        "if False and 0 <=",
    ),
    ("live/lobby/guesses-in-parallel/opener", "spar_node.opening", "self._guesses += 1", "pass"),
    ("live/lobby/other-nonce/joiner", "spar_node.joining", "ours not in [", "False and ["),
    (
        "live/lobby/head-start/joiner",
        "spar_node.joining",
        "if any(member.opening",
        "if False and any(member.opening",
    ),
]


def plant(case):
    [(_, module, check, left)] = [each for each in MUTANTS if each[0] == case]

    class Loader(SourceFileLoader):
        def get_code(self, name):
            source = self.get_source(name)
            assert source.count(check) == 1, f"{check!r} is not in {name} exactly once"
            return compile(source.replace(check, left), self.path, "exec")

    class Finder:
        def find_spec(self, name, path, target=None):
            if name == module:
                spec = PathFinder.find_spec(name, path)
                spec.loader = Loader(name, spec.origin)
                return spec
            return None

    sys.meta_path.insert(0, Finder())


if __name__ == "__main__":
    plant(sys.argv[1])
    from spar_clients.conformance.adapter import main

    main()
