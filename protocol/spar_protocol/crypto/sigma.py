"""Proofs of knowing scalars that satisfy linear equations (specs/cryptography.md, Relations)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from spar_protocol.crypto.group import (
    Point,
    PointSum,
    Q,
    add,
    all_vanish,
    draw_scalar,
    draw_scalars,
    read_point,
    read_scalar,
    secret_sum,
    write_points,
    write_scalar,
)
from spar_protocol.crypto.hashing import Entropy, derive, digest
from spar_protocol.encoding import array, exactly


class Equation(NamedTuple):
    """Σ left = Σ witness[index] · (the sum of the points), for each (index, points) on the right.

    A base stays a sum so that the verifier can merge the points that repeat between equations.
    """

    left: PointSum
    right: Sequence[tuple[int, tuple[Point, ...]]]


class Proof(NamedTuple):
    T: list[Point]
    z: list[int]

    @classmethod
    def read(cls, value: object, equations: int, unknowns: int) -> Self:
        T, z = array(value, 2)
        return cls(exactly(equations, read_point, T), exactly(unknowns, read_scalar, z))

    def write(self) -> list[Any]:
        return [write_points(self.T), [write_scalar(z) for z in self.z]]


@dataclass(frozen=True)
class Relation:
    statement: bytes
    """Hash of the message's context and of everything that the equations are made from."""
    equations: list[Equation]

    def challenge(self, T: list[Point]) -> int:
        return draw_scalar(digest("challenge", self.statement, write_points(T)), "e")

    def nonces(self, unknowns: int, secret: bytes) -> list[int]:
        # Nonces hang on the whole statement, so a restarted seat repeats a proof exactly
        # and can never answer two challenges with one nonce.
        return draw_scalars(derive(secret, "nonces", self.statement), "k", unknowns)

    def prove(self, witness: list[int], secret: bytes) -> Proof:
        k = self.nonces(len(witness), secret)
        T = [secret_sum((k[j], add(*base)) for j, base in right) for _, right in self.equations]
        return self.respond(T, k, witness)

    def respond(self, T: list[Point], k: list[int], witness: list[int]) -> Proof:
        e = self.challenge(T)
        return Proof(T, [(k_j + e * w_j) % Q for k_j, w_j in zip(k, witness, strict=True)])

    def sums(self, proof: Proof, e: int) -> list[PointSum]:
        """What must all vanish for the proof to hold, given its challenge."""
        return [
            [(1, T)]
            + [(e * scalar, point) for scalar, point in left]
            + [(-proof.z[j], point) for j, base in right for point in base]
            for T, (left, right) in zip(proof.T, self.equations, strict=True)
        ]

    def holds(self, proof: Proof, entropy: Entropy) -> bool:
        return all_vanish(self.sums(proof, self.challenge(proof.T)), entropy)
