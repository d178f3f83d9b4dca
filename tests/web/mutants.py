"""Removes each check of the guest's node in turn, to show that a case of `spar conform` notices.

python -m tests.web.mutants [WORD]     all of them, or those whose row holds the word
"""

# ruff: noqa: E501

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.web.guests import WEB, program

CHEAT = "live/cheat-2/"
# File, the check, what replaces it, and the case or requirement that must then fail.
# fmt: off
MUTANTS = [
    ("wire/encoding", "!same(pack(value), bytes)", "false", "ENC-1"),
    ("wire/encoding", "bytes.length > MAX_BYTES", "false", "encoding"),
    ("wire/encoding", "count > MAX_ITEMS", "false", "encoding"),
    ("wire/encoding", "depth >= MAX_DEPTH", "false", "encoding"),
    ("wire/encoding", "!Number.isSafeInteger(value)", "false", "encoding"),
    ("wire/terms", "must(version === VERSION);", "", "TERMS-1"),
    ("wire/terms", "must(members.length >= 2);", "", "TERMS-1"),
    ("wire/terms", "runner !== seat", "true", "TERMS-1"),
    ("wire/terms", "distinct(members.map(({ name }) => name))", "true", "TERMS-2"),
    ("wire/terms", "distinct(members.map(({ key }) => hex(key)))", "true", "TERMS-2"),
    ("wire/terms", "must(names.join() === OPTIONS.join());", "", "TERMS-5"),
    ("wire/terms", "distinct(gone.map(({ key }) => hex(key)))", "true", "TERMS-6"),
    ("wire/signed", "version === VERSION", "true", "records-2/damaged/fold-of-version-1"),
    ("wire/signed", "same(bin32(table), terms.id)", "true", "records-2/damaged/fold-at-another-table"),
    ("wire/signed", "verifies(key, envelope.id, signature)", "true", "records-2/damaged/fold-unsigned"),
    ("crypto/signing", "y < P", "true", "CRYPTO-2"),
    ("crypto/signing", "!SMALL_ORDER.includes(y)", "true", "CRYPTO-2"),
    ("crypto/signing", "S >= Fn.ORDER", "false", "CRYPTO-3"),
    ("crypto/group", "must(read < Q);", "", "CRYPTO-5"),
    ("crypto/group", "must(bytes[0] === 2 || bytes[0] === 3);", "", "cryptography"),
    ("crypto/equations", "toInteger(this.random(16))", "0n", CHEAT + "revoke-cancelling"),
    ("crypto/shuffle", "at(p, 0) === at(v, 0)", "true", "proofs/shuffle"),
    ("crypto/shuffle", "at(p, N - 1) === product", "true", "proofs/shuffle"),
    ("crypto/shuffle", "checks.addZeroSum([[e * y", "void ([[e * y", "proofs/shuffle"),
    ("crypto/shuffle", "checks.addZeroSum([[-e", "void ([[-e", "proofs/shuffle"),
    ("crypto/relation", "checks.addZeroSum(", "void (", "proofs/key"),
    ("crypto/spake2", "!same(theirs, ours)", "true", "spake2"),
    ("crypto/spake2", "point.isTorsionFree()", "true", "spake2"),
    ("log/checks", "message.kind !== position.kind", "false", CHEAT + "wrong-kind"),
    ("log/checks", "return opens ?", "return true ?", CHEAT + "other-lot"),
    ("log/checks", 'return "bad-key";', "", CHEAT + "rogue-key"),
    ("log/checks", 'return "bad-shuffle";', "", CHEAT + "duplicated-card"),
    ("log/checks", '? "bad-share"', "? { shares }", CHEAT + "false-share"),
    ("log/checks", 'return "bad-slot";', ";", CHEAT + "spent-twice"),
    ("log/checks", 'return "wrong-face";', ";", CHEAT + "hidden-discard"),
    ("log/checks", 'return "not-held";', ";", CHEAT + "not-held"),
    ("log/checks", "must((card === null) === (proof === null));", "", CHEAT + "card-without-proof"),
    ("log/checks", "must(given === null);", ";", CHEAT + "needless-void"),
    ("log/checks", "return due !== null;", "return false;", CHEAT + "revoke-up-unproved"),
    ("log/checks", "holds(voidRelation(claim, W), proof, random)", "true", CHEAT + "revoke-up-invented"),
    ("log/checks", "this.hand.score ? LET_IN : GO_ON", "LET_IN", CHEAT + "call-too-early"),
    ("log/checks", "winner === expected[0]", "true", CHEAT + "false-winner"),
    ("log/checks", "same(state, expected[1])", "true", CHEAT + "false-score"),
    ("log/checks", '? "bad-audit"', "? said", CHEAT + "stray-shuffle"),
    ("log/log", "return this.prove(fork(other, message))", "{}", "records-2/cheat/two-cards"),
    ("log/log", 'return "unknown-prev";', ";", "live/table-2/unknown-prev"),
    ("log/log", '!step.speakers.includes(seat)', "false", "records-2/cheat/out-of-turn"),
    ("log/log", "!step.voters(target).includes(ballot.seat)", "false", "records-2/damaged/drop-by-*"),
    ("log/log", "!same(step.prev, ballot.prev)", "false", "records-2/damaged/drop-on-another-log"),
    ("log/log", "!step.voters(target).every(wentOn)", "true", "live/leaving-2/backdated-drop"),
    ("log/step", 'terms.absence === "wait"', "false", "records-2/damaged/drop-with-wait"),
    ("log/step", "this.number === 0", "false", "records-2/damaged/drop-in-step-0"),
    ("log/step", "people.size >= 2", "true", "records-2/damaged/drop-by-a-runner-and-its-bot"),
    ("log/verdict", "b.step >= a.first", "false", "records-2/cheat/word-after-fold"),
    ("log/verdict", "&& disowns(a, b)", "&& false", "records-2/cheat/disowned-drop"),
    ("log/verdict", "a.target !== b.target", "false", "records-2/cheat/two-drops"),
    ("log/verdict", "a.target === b.target", "false", "records-2/cheat/drop-and-keep"),
    ("log/verdict", '"fold" && !same(a.id, b.id)', '"fold" && false', "records-2/cheat/two-folds"),
    ("log/record", "log.verdict === null && ", "", "REC-3"),
    ("log/record", " && isInOrder(log, item)", "", "REC-4"),
    ("net/dialler", "same(result.key, this.key)", "true", "LINK-6"),
    ("net/call", 'must(verifies(key, digest("link"', 'must(true || verifies(key, digest("link"', "LINK-6"),
    ("lobby/proposal", "terms.parent === null", "true", "LOBBY-9"),
    ("lobby/proposal", "same(opener.key, openerKey)", "true", "live/lobby-2/other-opener"),
    ("lobby/proposal", "opening === 0", "true", "live/lobby-2/head-start"),
    ("lobby/proposal", " && same(m.nonce, nonce)", "", "live/lobby-2/other-nonce"),
    ("table/intake", "&& this.holdsBack(item)", "&& false", "live/leaving-2/released-by-a-keep"),
]
# fmt: on


def source_of(file):
    return (WEB / "node" / f"{file}.ts").read_text("utf-8")


def failures(case, folder):
    adapter = program(folder / "node" / "conformance" / "adapter.ts", folder)
    options = "--json", "--timeout", "10", "--protocol", "2", "--portless", "--case", case
    command = [sys.executable, "-m", "spar_clients", "conform", *options, "--", *adapter]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    return json.loads(lines[-1])["failed"]


def is_noticed(file, check, replacement, case, folder):
    """The case must also pass with the check in place, or a slow machine would notice them all."""
    changed = folder / "node" / f"{file}.ts"
    source = changed.read_text("utf-8")
    changed.write_text(source.replace(check, replacement), "utf-8")
    without_it = failures(case, folder)
    changed.write_text(source, "utf-8")
    return without_it > 0 and failures(case, folder) == 0


def main(word=""):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(WEB / "node", folder / "node")
        (folder / "node_modules").symlink_to(WEB / "node_modules")
        chosen = [row for row in MUTANTS if word in " ".join(row)]
        missed = [row for row in chosen if not is_noticed(*row, folder)]
    print(*missed, f"{len(chosen) - len(missed)} of {len(chosen)} noticed", sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
