"""Cards as ElGamal pairs, and what is proved about them (specs/cryptography.md, Cards)."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from spar_protocol.crypto.group import (
    G,
    Point,
    PointSum,
    add,
    draw_scalars,
    draw_weight,
    hash_to_point,
    negate,
    public_sum,
    secret_sum,
    secret_times,
    write_point,
    write_points,
)
from spar_protocol.crypto.hashing import derive, digest
from spar_protocol.crypto.sigma import Equation, Proof, Relation


class Pair(NamedTuple):
    """An encrypted card. Once the others' shares are taken off, the specification calls V `Z`."""

    U: Point
    V: Point


def card_point(card: int) -> Point:
    return hash_to_point("card", int(card))


def starting_deck(pack: Iterable[int], Y: Point) -> list[Pair]:
    return [Pair(G, add(card_point(card), Y)) for card in pack]


def write_pairs(pairs: Iterable[Pair]) -> list[list[bytes]]:
    return [write_points(pair) for pair in pairs]


def decrypt(slot: Pair, x: int) -> Point:
    return add(slot.V, negate(secret_times(x, slot.U)))


def _same_logarithm(statement: bytes, X: Point, U: Point, S: PointSum) -> Relation:
    return Relation(statement, [Equation([(1, X)], [(0, (G,))]), Equation(S, [(0, (U,))])])


def key_relation(context: bytes, X: Point) -> Relation:
    """X = xG. Without this a seat could pick X to cancel the others' keys."""
    return Relation(digest("key", context, write_point(X)), [Equation([(1, X)], [(0, (G,))])])


def share_weights(statement: bytes, count: int) -> list[int]:
    return [draw_weight(digest("weight", statement, i)) for i in range(count)]


def _mixed(
    context: bytes, X: Point, U: Sequence[Point], S: Sequence[Point]
) -> tuple[bytes, list[int], Point]:
    statement = digest("shares", context, write_point(X), write_points(U), write_points(S))
    k = share_weights(statement, len(U))
    return statement, k, public_sum(zip(k, U, strict=True))


def shares_relation(context: bytes, X: Point, U: Sequence[Point], S: Sequence[Point]) -> Relation:
    """Every S_i = xU_i, shown for one combination whose weights are hashed from all of them."""
    statement, k, mixed = _mixed(context, X, U, S)
    return _same_logarithm(statement, X, mixed, [(1, public_sum(zip(k, S, strict=True)))])


def prove_shares(
    context: bytes, X: Point, U: Sequence[Point], S: Sequence[Point], x: int, secret: bytes
) -> Proof:
    """As `shares_relation` would, but a prover has no need to add up the shares."""
    statement, k, mixed = _mixed(context, X, U, S)
    return _same_logarithm(statement, X, mixed, list(zip(k, S, strict=True))).prove([x], secret)


def play_relation(context: bytes, X: Point, slot: Pair, card: int) -> Relation:
    """The slot opens to the card."""
    statement = digest("play", context, write_point(X), write_points(slot), int(card))
    return _same_logarithm(statement, X, slot.U, [(1, add(slot.V, negate(card_point(card))))])


def void_claim(context: bytes, X: Point, slots: Sequence[Pair], cards: Sequence[int]) -> bytes:
    return digest("void", context, write_point(X), write_pairs(slots), [int(c) for c in cards])


def void_relation(
    context: bytes, X: Point, slots: Sequence[Pair], cards: Sequence[int], W: Sequence[Point]
) -> Relation:
    """No slot opens to any of the cards, given that no W is the identity."""
    equations: list[Equation] = []
    cases = product(slots, [negate(card_point(card)) for card in cards])
    for ((U, Z), minus_M), W_j in zip(cases, W, strict=True):
        alpha, beta = len(equations), len(equations) + 1
        equations.append(Equation([(1, W_j)], [(alpha, (U,)), (beta, (Z, minus_M))]))
        equations.append(Equation([], [(alpha, (G,)), (beta, (X,))]))
    statement = digest("void-points", void_claim(context, X, slots, cards), write_points(W))
    return Relation(statement, equations)


def prove_void(
    context: bytes, X: Point, slots: Sequence[Pair], cards: Sequence[int], x: int, secret: bytes
) -> tuple[list[Point], Proof]:
    key = derive(secret, "nonces", void_claim(context, X, slots, cards))
    opened = [(slot.U, negate(decrypt(slot, x))) for slot in slots]
    cases = [(U, add(card_point(card), minus_M)) for U, minus_M in opened for card in cards]
    r = draw_scalars(key, "r", len(cases))
    W = [secret_times(r_j, gap) for r_j, (_, gap) in zip(r, cases, strict=True)]
    relation = void_relation(context, X, slots, cards, W)
    k = relation.nonces(2 * len(cases), secret)
    # The T of `Relation.prove`, for less: we know that X = xG, and that Z - M_c = xU - gap.
    T = []
    for (U, gap), alpha, beta in zip(cases, k[::2], k[1::2], strict=True):
        both = alpha + beta * x
        T += [secret_sum([(both, U), (-beta, gap)]), secret_times(both, G)]
    return W, relation.respond(T, k, [w for r_j in r for w in (r_j * x, -r_j)])
