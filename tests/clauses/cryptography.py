"""The clauses of specs/cryptography.md."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Without, Wrapped, inside


def equations(target, keep):
    """A verifier that checks only `keep(equations)`."""
    return inside(target, "all_vanish", lambda real, sums, entropy: real(keep(sums), entropy))


def shuffle_without(equation):
    index = ("opens", "multiplies", "B", "U", "V").index(equation)
    return equations("Shuffle.holds", lambda sums: sums[:index] + sums[index + 1 :])


class EqualToAll(int):
    __hash__ = int.__hash__

    def __eq__(self, other):
        return True

    def __ne__(self, other):
        return False


def any_product(index):
    """One end of a shuffle's running products keeps its value, but passes every comparison."""

    def holds(real, shuffle, proof, entropy):
        p = list(proof.p)
        p[index] = EqualToAll(p[index])
        return real(shuffle, proof._replace(p=p), entropy)

    return Wrapped("Shuffle.holds", holds)


CLAUSES = [
    Clause(
        "CRYPTO-2",
        "key of order 8",
        "cryptography/key-of-order-8",
        python=Without("key-of-small-order"),
    ),
    Clause(
        "CRYPTO-2",
        "key not reduced",
        "cryptography/key-not-reduced",
        python=Without("key-not-canonical"),
    ),
    Clause("CRYPTO-5", "scalar q", "cryptography/scalar-q", python=Without("scalar-too-big")),
    Clause(
        "CRYPTO-9", "long", "proofs/key/long", python=Without("expected-an-array", within="array")
    ),
    Clause("CRYPTO-13", "scaled products", "proofs/shuffle/scaled-products", python=any_product(0)),
    Clause(
        "CRYPTO-13", "not a permutation", "proofs/shuffle/not-a-permutation", python=any_product(-1)
    ),
    Clause("CRYPTO-13", "other t", "proofs/shuffle/other-t", python=shuffle_without("opens")),
    Clause("CRYPTO-13", "other r", "proofs/shuffle/other-r", python=shuffle_without("multiplies")),
    Clause("CRYPTO-13", "other z s", "proofs/shuffle/other-z-s", python=shuffle_without("B")),
    Clause(
        "CRYPTO-14",
        "revoke cancelling",
        "records/cheat/revoke-cancelling",
        python=inside("all_vanish", "_folding_weight", lambda *_: 1),
    ),
    Clause(
        "CRYPTO-14",
        "revoke cancelling",
        "live/cheat-2/revoke-cancelling/portless",
        guest=Edit("crypto/equations", "toInteger(this.random(16))", "0n"),
    ),
]
