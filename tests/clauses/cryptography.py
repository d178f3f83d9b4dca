"""The clauses of specs/cryptography.md."""

from contextlib import suppress
from hashlib import sha512

from spake2 import ed25519_basic as ed

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Replacing, Without, Wrapped, equations, inside

SHUFFLE = ("opens", "multiplies", "B", "U", "V")
CONTEXT = '"context", terms.id, step, seat, prev'
FIELD = 2**256 - 2**32 - 977
ON_THE_CURVE = b"\x02" + (1).to_bytes(32)


def shuffle_without(equation):
    index = SHUFFLE.index(equation)
    return equations("Shuffle.holds", lambda sums: sums[:index] + sums[index + 1 :])


def without_equation(index):
    return (
        equations("Relation.holds", lambda sums: sums[:index] + sums[index + 1 :] or [[]]),
        Edit("crypto/relation", "checks.addZeroSum(", f"if (m !== {index}) checks.addZeroSum("),
    )


def allowing_y(python, guest):
    return (
        Replacing("read_key", "y in _SMALL_ORDER", f"y in _SMALL_ORDER - {{{python}}}"),
        Edit("crypto/signing", "!SMALL_ORDER.includes(y)", f"(y === {guest} || !SMALL_ORDER.includes(y))"),
    )  # fmt: skip


def reducing_s(real, key, hashed, signature):
    s = int.from_bytes(signature[32:], "little") % ed.L
    return real(key, hashed, signature[:32] + s.to_bytes(32, "little"))


def with_the_cofactor(real, key, hashed, signature):
    R, A = (ed.bytes_to_unknown_group_element(point) for point in (signature[:32], key))
    k = int.from_bytes(sha512(signature[:32] + key + hashed).digest(), "little") % ed.L
    signed = ed.Base.scalarmult(8 * int.from_bytes(signature[32:], "little"))
    if signed.to_bytes() != R.add(A.scalarmult(k)).scalarmult(8).to_bytes():
        real(key, hashed, signature)


def mending_points(mend):
    return Wrapped("read_point", lambda real, value: real(mend(value)))


def with_any_x(real, value):
    with suppress(Exception):
        return real(value)
    return real(ON_THE_CURVE)


# fmt: off
CLAUSES = [
    Clause("CRYPTO-1", "computes digest", "cryptography/digest-mixed",
        Replacing("digest", "*fields])", "fields])"), Edit("crypto/hashing", "sha256(pack([PREFIX + label, ...fields]))", "sha256(pack([PREFIX + label, fields]))")),
    Clause("CRYPTO-1", "computes below from all 64 bytes", "cryptography/below-35",
        Replacing("below", "index))", "index)[:32])"), Edit("crypto/hashing", "derive(key, label, index))", "derive(key, label, index).slice(0, 32))")),
    Clause("CRYPTO-1", "computes permutation", "cryptography/permutation-35",
        Replacing("permutation", "range(size - 1, 0, -1)", "range(1, size)"), Edit("crypto/hashing", "pick(i + 1,", "pick(i,")),
    Clause("CRYPTO-2", "refuses y of p or more", "cryptography/key-not-reduced", Without("key-not-canonical"), Edit("crypto/signing", "y < P", "true")),
    Clause("CRYPTO-2", "refuses y = 0", "cryptography/key-of-order-4", *allowing_y("0", "0n")),
    Clause("CRYPTO-2", "refuses y = 1", "cryptography/key-identity", *allowing_y("1", "1n")),
    Clause("CRYPTO-2", "refuses y = p - 1", "cryptography/key-of-order-2", *allowing_y("_P - 1", "P - 1n")),
    Clause("CRYPTO-2", "refuses y = y8", "cryptography/key-of-order-8", Without("key-of-small-order"), allowing_y("", "Y8")[1]),
    Clause("CRYPTO-2", "refuses y = p - y8", "cryptography/key-of-order-8-other", *allowing_y("_P - _ORDER_8", "P - Y8")),
    Clause("CRYPTO-2", "leaves the top bit out of y", "cryptography/key-of-order-8-negated",
        Replacing("read_key", "y in _SMALL_ORDER", "y in _SMALL_ORDER and key[31] < 128"),
        Edit("crypto/signing", "!SMALL_ORDER.includes(y)", "!SMALL_ORDER.includes(bytesToNumberLE(key))")),
    Clause("CRYPTO-2", "takes a key that is off the curve", "cryptography/key-off-the-curve",
        Replacing("read_key", "y >= _P", "y >= _P or pow((y * y - 1) * 121666 * (121666 - 121665 * y * y), _P // 2, _P) != 1"),
        Edit("crypto/signing", "y < P", "y < P && keyPoint(key) !== null")),
    Clause("CRYPTO-3", "refuses S of L or more", "cryptography/signature-with-s-plus-l",
        Wrapped("check_signature", reducing_s),
        [Edit("crypto/signing", "S >= Fn.ORDER", "false"), Edit("crypto/signing", "multiplyUnsafe(S)", "multiplyUnsafe(S % Fn.ORDER)")]),
    Clause("CRYPTO-3", "checks the equation", "cryptography/signature-of-something-else",
        Without("wrong-signature"), Edit("crypto/signing", "return same(BASE", "return true || same(BASE")),
    Clause("CRYPTO-3", "checks it without the cofactor", "cryptography/signature-only-with-cofactor",
        Wrapped("check_signature", with_the_cofactor), Edit("crypto/signing", "return same(BASE", "return ed25519.verify(signature, message, key) || same(BASE")),
    Clause("CRYPTO-4", "refuses another length", "cryptography/point-long",
        mending_points(lambda value: value[:33]), Edit("crypto/group", "bin(value, 33)", "bin(value).subarray(0, 33)")),
    Clause("CRYPTO-4", "refuses another first byte", "cryptography/point-first-byte-4",
        mending_points(lambda value: bytes([2 + value[0] % 2]) + value[1:]),
        Edit("crypto/group", "must(bytes[0] === 2 || bytes[0] === 3);", "bytes[0] = 2 + (bytes[0] & 1);")),
    Clause("CRYPTO-4", "refuses an x beyond the field", "cryptography/point-not-reduced",
        mending_points(lambda value: value[:1] + (int.from_bytes(value[1:]) % FIELD).to_bytes(32)),
        Edit("crypto/group", "const inner = new mcl.G1();", f"bytes.set(fromInteger(toInteger(bytes.subarray(1)) % {FIELD}n, 32), 1); const inner = new mcl.G1();")),
    Clause("CRYPTO-4", "refuses an x off the curve", "cryptography/point-off-the-curve", Wrapped("read_point", with_any_x), Edit("crypto/group", "must(false);", "")),
    Clause("CRYPTO-5", "refuses q or more", "cryptography/scalar-q", Without("scalar-too-big"), Edit("crypto/group", "must(read < Q);", "")),
    Clause("CRYPTO-5", "refuses another length", "cryptography/scalar-short",
        Replacing("read_scalar", "binary(value)", "value"), Edit("crypto/group", "toInteger(bin32(value))", "toInteger(bin(value))")),
    Clause("CRYPTO-5", "takes 0", "cryptography/scalar-zero",
        Replacing("read_scalar", "scalar >= Q", "not 0 < scalar < Q"), Edit("crypto/group", "must(read < Q);", "must(read > 0n && read < Q);")),
    Clause("CRYPTO-6", "goes through O inside a sum", "cryptography/sum-through-the-identity",
        Wrapped("public_sum", lambda real, terms: real([(k or 1, point) for k, point in terms])),
        Edit("crypto/group", "terms.map(([k]) => toFr(k))", "terms.map(([k]) => toFr(k || 1n))")),
    Clause("CRYPTO-6", "writes O as 33 zeros", "cryptography/sum-to-the-identity",
        Wrapped("write_point", lambda real, point: real(point).replace(bytes(33), bytes(1))),
        Edit("crypto/group", "new Uint8Array(33)", "new Uint8Array(1)")),
    Clause("CRYPTO-7", "tries from attempt 0", "cryptography/generator-0",
        Replacing("hash_to_point", "count()", "count(1)"), Edit("crypto/group", "let attempt = 0", "let attempt = 1")),
    Clause("CRYPTO-7", "takes the point with even y", "cryptography/card-0",
        Replacing("hash_to_point", "x02", "x03"), Edit("crypto/group", "Uint8Array.of(2)", "Uint8Array.of(3)")),
    *(
        Clause("CRYPTO-8", f"has {field} in the context", "records/order/highest-seat-first",
            Replacing("Header.context", f", self.{field}", ""),
            Edit("log/position", CONTEXT, CONTEXT.replace(", terms.id" if field == "table" else f", {field}", "")))
        for field in ("table", "step", "seat", "prev")
    ),
    Clause("CRYPTO-9", "hashes the context", "proofs/key/sound",
        Replacing("key_relation", "'key', context,", "'key',"), Edit("crypto/proofs", '"key", context,', '"key",')),
    Clause("CRYPTO-9", "refuses another shape", "proofs/key/long",
        Replacing("Proof.read", "read_scalar, z)", "read_scalar, z[:unknowns])"), Edit("crypto/relation", "vector(z, unknowns,", "vector(z.slice(0, unknowns), unknowns,")),
    Clause("CRYPTO-9", "checks the equation", "proofs/key/only-equation-0", *without_equation(0)),
    Clause("CRYPTO-10", "hashes the context", "proofs/shares/sound",
        inside("shares_relation", "digest", lambda real, label, *fields: real(label, *fields[label == "shares" :])),
        Edit("crypto/proofs", '"shares", context,', '"shares",')),
    Clause("CRYPTO-10", "checks X = xG", "proofs/shares/only-equation-0", *without_equation(0)),
    Clause("CRYPTO-10", "checks the sum of the shares", "proofs/shares/only-equation-1", *without_equation(1)),
    Clause("CRYPTO-10", "weights the shares", "proofs/shares/sound",
        Wrapped("share_weights", lambda _, statement, count: [1] * count), Edit("crypto/proofs", "BigInt.asUintN(127,", "BigInt.asUintN(0,")),
    Clause("CRYPTO-11", "hashes the context", "proofs/play/sound",
        Replacing("play_relation", "'play', context,", "'play',"), Edit("crypto/proofs", '"play", context,', '"play",')),
    Clause("CRYPTO-11", "checks X = xG", "proofs/play/only-equation-0", *without_equation(0)),
    Clause("CRYPTO-11", "checks the card", "proofs/play/only-equation-1", *without_equation(1)),
    Clause("CRYPTO-12", "hashes the context", "proofs/void/sound",
        Replacing("void_claim", "'void', context,", "'void',"), Edit("crypto/proofs", '"void", context,', '"void",')),
    *(Clause("CRYPTO-12", f"checks equation {m} of 8", f"proofs/void/only-equation-{m}", *without_equation(m)) for m in (0, 1, 6, 7)),
    Clause("CRYPTO-12", "refuses a W that is O", "records/cheat/revoke-identity",
        Replacing("read_point", "    written = ", "    if not any(value): return IDENTITY\n    written = "),
        Edit("crypto/proofs", "vector(W, cases, Point.read)", "vector(W, cases, (w) => (w[0] ? Point.read(w) : Point.zero()))")),
    Clause("CRYPTO-13", "hashes the context", "proofs/shuffle/sound",
        Replacing("Shuffle.claim", "self.context, ", ""), Edit("crypto/shuffle", '"shuffle", context,', '"shuffle",')),
    *(
        Clause("CRYPTO-13", f"checks the equation for {name}", f"proofs/shuffle/only-equation-{m}", shuffle_without(name), without_equation(m)[1])
        for m, name in enumerate("BUV")
    ),
    Clause("CRYPTO-13", "checks that v opens", "proofs/shuffle/other-t",
        shuffle_without("opens"), Edit("crypto/shuffle", "checks.addZeroSum([[e * y", "void ([[e * y")),
    Clause("CRYPTO-13", "checks each product", "proofs/shuffle/other-r",
        shuffle_without("multiplies"), Edit("crypto/shuffle", "checks.addZeroSum([[-e", "void ([[-e")),
    Clause("CRYPTO-13", "checks the first product", "proofs/shuffle/scaled-products",
        Replacing("Shuffle.holds", "starts_right and ", ""), Edit("crypto/shuffle", "at(p, 0) === at(v, 0)", "true")),
    Clause("CRYPTO-13", "checks the last product", "proofs/shuffle/not-a-permutation",
        Replacing("Shuffle.holds", "ends_right and ", ""), Edit("crypto/shuffle", "at(p, N - 1) === product", "true")),
    Clause("CRYPTO-14", "folds with weights that differ", "records/cheat/revoke-cancelling",
        inside("all_vanish", "_folding_weight", lambda *_: 1), Edit("crypto/equations", "toInteger(this.random(16))", "0n")),
    Clause("CRYPTO-15", "has a new seed for each hand", "live/table/fresh-secrets/joiner",
        Replacing("Secrets.value", "table, hand)", "table, 0 if purpose == 'seed' else hand)"),
        Edit("table/secrets", "this.terms.id, hand)", 'this.terms.id, purpose === "seed" ? 0 : hand)')),
    Clause("CRYPTO-15", "has a new cut nonce for each hand", "live/table/fresh-secrets/joiner",
        Replacing("Secrets.value", "table, hand)", "table, 0 if purpose == 'cut' else hand)"),
        Edit("table/secrets", "this.terms.id, hand)", 'this.terms.id, purpose === "cut" ? 0 : hand)')),
    Clause("CRYPTO-15", "does not cut with its seed", "live/table/fresh-secrets/joiner",
        Replacing("Secrets.value", "secret, purpose,", "secret, 'seed',"), Edit("table/secrets", "this.#secret, purpose,", 'this.#secret, "seed",')),
    Clause("CRYPTO-15", "uses a nonce for one challenge", "live/table/fresh-secrets/joiner",
        Replacing("Relation.nonces", ", self.statement", ""), Edit("crypto/relation", '"nonces", relation.statement', '"nonces"')),
]
