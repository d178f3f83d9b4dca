"""The Bayer-Groth shuffle proof, with one row (specs/cryptography.md, Shuffle).

Lists run from 0 here and from 1 in the specification.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

from spar_protocol.crypto.cards import Pair, write_pairs
from spar_protocol.crypto.group import (
    G,
    Point,
    PointSum,
    Q,
    all_vanish,
    draw_scalar,
    draw_scalars,
    hash_to_point,
    read_point,
    read_scalar,
    secret_sum,
    write_point,
    write_points,
    write_scalar,
)
from spar_protocol.crypto.hashing import Entropy, derive, digest, permutation
from spar_protocol.crypto.sigma import Equation, Proof, Relation
from spar_protocol.encoding import array, exactly


class Mix(NamedTuple):
    """Card i of the new deck is card `order[i]` of the old, masked with `masks[i]`."""

    order: list[int]
    masks: list[int]

    @classmethod
    def from_seed(cls, seed: bytes, size: int) -> Self:
        return cls(permutation(size, seed, "permutation"), draw_scalars(seed, "mask", size))

    def apply(self, deck: list[Pair], Y: Point) -> list[Pair]:
        return [
            Pair(secret_sum([(rho, G)], deck[i].U), secret_sum([(rho, Y)], deck[i].V))
            for i, rho in zip(self.order, self.masks, strict=True)
        ]


class ShuffleProof(NamedTuple):
    A: Point
    B: Point
    P: list[Point]
    v: list[int]
    p: list[int]
    t: int
    r: int
    linear: Proof

    @classmethod
    def read(cls, value: object, N: int) -> Self:
        A, B, P, v, p, t, r, linear = array(value, 8)
        return cls(
            read_point(A),
            read_point(B),
            exactly(3, read_point, P),
            exactly(N, read_scalar, v),
            exactly(N, read_scalar, p),
            read_scalar(t),
            read_scalar(r),
            Proof.read(linear, 3, N + 2),
        )

    def write(self) -> list[Any]:
        return [
            write_point(self.A),
            write_point(self.B),
            write_points(self.P),
            [write_scalar(v) for v in self.v],
            [write_scalar(p) for p in self.p],
            write_scalar(self.t),
            write_scalar(self.r),
            self.linear.write(),
        ]


@cache
def _generators(size: int) -> tuple[Point, ...]:
    """G_1 to G_size, and then H."""
    return tuple(hash_to_point("generator", i) for i in (*range(1, size + 1), 0))


def _com(values: list[int], blind: int) -> PointSum:
    return list(zip([*values, blind], _generators(len(values)), strict=True))


def _running_products(values: list[int]) -> list[int]:
    return list(accumulate(values, lambda product, value: product * value % Q))


@dataclass(frozen=True)
class Shuffle:
    """The claim that `after` is `before`, permuted and masked again."""

    context: bytes
    Y: Point
    before: list[Pair]
    after: list[Pair]

    @cached_property
    def claim(self) -> bytes:
        decks = write_pairs(self.before), write_pairs(self.after)
        return digest("shuffle", self.context, write_point(self.Y), *decks)

    def powers(self, A: Point) -> list[int]:
        """w, w², ..."""
        w = draw_scalar(digest("shuffle-a", self.claim, write_point(A)), "w")
        return _running_products([w] * len(self.before))

    def y_and_z(self, A: Point, B: Point) -> tuple[int, int]:
        key = digest("shuffle-b", self.claim, write_points([A, B]))
        return draw_scalar(key, "y"), draw_scalar(key, "z")

    def relation(self, A: Point, B: Point, P: list[Point]) -> Relation:
        """The unknowns are b, then s, then ρ."""
        N, powers = len(self.before), self.powers(A)
        generators = [(j, (point,)) for j, point in enumerate(_generators(N))]
        equations = [Equation([(1, B)], generators)]
        for half, base in enumerate((G, self.Y)):
            left = [(w, pair[half]) for w, pair in zip(powers, self.before, strict=True)]
            right = [(j, (pair[half],)) for j, pair in enumerate(self.after)]
            equations.append(Equation(left, [*right, (N + 1, (base,))]))
        return Relation(digest("shuffle-p", self.claim, write_points([A, B, *P])), equations)

    def prove(self, mix: Mix, secret: bytes) -> ShuffleProof:
        N, key = len(self.before), derive(secret, "nonces", self.claim)
        r, s, r1, r2, r3 = draw_scalars(key, "blind", 5)
        a = self._positions(mix)
        A = secret_sum(_com(a, r))
        powers = self.powers(A)
        b = [powers[i] for i in mix.order]
        B = secret_sum(_com(b, s))
        y, z = self.y_and_z(A, B)

        v = [(y * a_i + b_i - z) % Q for a_i, b_i in zip(a, b, strict=True)]
        p = self._products(v, A, B)
        d = draw_scalars(key, "d", N)
        delta = [d[0], *draw_scalars(key, "delta", N - 1)[1:], 0]
        squares = [-delta[i] * d[i + 1] for i in range(N - 1)]
        crosses = [delta[i + 1] - v[i + 1] * delta[i] - p[i] * d[i + 1] for i in range(N - 1)]
        P = [secret_sum(_com(*pair)) for pair in ((d, r1), (squares, r2), (crosses, r3))]

        relation = self.relation(A, B, P)
        rho = -sum(mask * b_i for mask, b_i in zip(mix.masks, b, strict=True))
        linear = relation.prove([*b, s, rho], secret)
        e = relation.challenge(linear.T)
        return ShuffleProof(
            A,
            B,
            P,
            [(e * v_i + d_i) % Q for v_i, d_i in zip(v, d, strict=True)],
            [(e * p_i + delta_i) % Q for p_i, delta_i in zip(p, delta, strict=True)],
            (e * (y * r + s) + r1) % Q,
            (e * r3 + r2) % Q,
            linear,
        )

    # The conformance suite overrides these two, to forge proofs that fail one check alone.
    def _positions(self, mix: Mix) -> list[int]:
        return [i + 1 for i in mix.order]

    def _products(self, v: list[int], A: Point, B: Point) -> list[int]:
        return _running_products(v)

    def product(self, A: Point, B: Point) -> int:
        """What the v_i multiply to if A commits to a permutation, and B to its powers."""
        y, z = self.y_and_z(A, B)
        return _running_products([y * i + w - z for i, w in enumerate(self.powers(A), 1)])[-1]

    def holds(self, proof: ShuffleProof, entropy: Entropy) -> bool:
        starts_right, ends_right, sums = self.checks(proof)
        return starts_right and ends_right and all_vanish(sums, entropy)

    def checks(self, proof: ShuffleProof) -> tuple[bool, bool, list[PointSum]]:
        """Whether the first and the last running products are right, and what must vanish."""
        A, B, (P1, P2, P3), v, p, t, r, linear = proof
        y, z = self.y_and_z(A, B)
        relation = self.relation(A, B, proof.P)
        e = relation.challenge(linear.T)
        opens = [(1, P1), (e * y, A), (e, B), *_com([-e * z - v_i for v_i in v], -t)]
        steps = [p[i] * v[i + 1] - e * p[i + 1] for i in range(len(v) - 1)]
        multiplies = [(1, P2), (e, P3), *_com(steps, -r)]
        sums = [opens, multiplies, *relation.sums(linear, e)]
        return p[0] == v[0], p[-1] == e * self.product(A, B) % Q, sums
