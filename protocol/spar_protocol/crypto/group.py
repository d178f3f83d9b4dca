"""secp256k1, through libsecp256k1. No other module touches the library.

A point is its 65 uncompressed bytes, which the library reads back without a square root. The
library cannot hold the identity and refuses the scalar 0, so both are handled here.
"""

from collections.abc import Iterable
from functools import cache
from itertools import count
from typing import NewType

from btclib_secp256k1 import ecdh, keys

from spar_protocol.crypto.hashing import Entropy, below, digest
from spar_protocol.errors import Malformed
from spar_protocol.wire.encoding import binary

Point = NewType("Point", bytes)
Terms = list[tuple[int, Point]]
"""A sum of multiples of points."""

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
_FIELD = 2**256 - 2**32 - 977
IDENTITY = Point(b"")
G = Point(keys.pubkey_from_prvkey(1, compressed=False))


def add(*points: Point) -> Point:
    present = [point for point in points if point]
    if len(present) < 2:
        return present[0] if present else IDENTITY
    return Point(keys.pubkey_sum(present, compressed=False) or IDENTITY)


def negate(point: Point) -> Point:
    return point and Point(point[:33] + (_FIELD - int.from_bytes(point[33:])).to_bytes(32))


def secret_times(scalar: int, point: Point) -> Point:
    """In constant time. Both calls are; the one for G is three times as fast."""
    scalar %= Q
    if not scalar or not point:
        return IDENTITY
    if point is G:
        return Point(keys.pubkey_from_prvkey(scalar, compressed=False))
    return Point(ecdh.shared_point(point, scalar, compressed=False))


def secret_sum(terms: Iterable[tuple[int, Point]]) -> Point:
    return add(*(secret_times(scalar, point) for scalar, point in terms))


def public_sum(terms: Iterable[tuple[int, Point]]) -> Point:
    """In variable time: never for a secret scalar. Repeated points are multiplied once."""
    merged: dict[Point, int] = {}
    for scalar, point in terms:
        merged[point] = merged.get(point, 0) + scalar
    parts = [secret_times(merged.pop(G, 0), G)]
    points, scalars = [], []
    for point, scalar in merged.items():
        scalar %= Q
        if scalar == 1:
            parts.append(point)
        elif scalar and point:
            points.append(point)
            scalars.append(scalar)
    if points:
        parts.append(Point(keys.pubkey_tweak_mul_sum(points, scalars, False) or IDENTITY))
    return add(*parts)


def all_vanish(sums: list[Terms], entropy: Entropy) -> bool:
    """Whether every sum is the identity, but for a chance of 2^-128.

    The weights must be our own fresh randomness. A prover who can foresee them, as when they
    are hashed from the challenge, can make two false equations cancel.
    """
    random = entropy(16 * len(sums))
    weights = [1] + [int.from_bytes(random[i : i + 16]) + 1 for i in range(16, len(random), 16)]
    return not public_sum(
        (weight * scalar, point)
        for weight, terms in zip(weights, sums, strict=True)
        for scalar, point in terms
    )


def draw_scalar(key: bytes, label: str, index: int = 0) -> int:
    return 1 + below(Q - 1, key, label, index)


@cache
def hash_to_point(label: str, index: int) -> Point:
    """Try and increment: the input is public, so its timing tells nothing."""
    candidates = (b"\x02" + digest("point", label, index, attempt) for attempt in count())
    return read_point(next(filter(keys.pubkey_verify, candidates)))


def write_point(point: Point) -> bytes:
    """The identity is written only into hashes, never on the wire."""
    return bytes([2 + (point[64] & 1)]) + point[1:33] if point else bytes(33)


def write_points(points: Iterable[Point]) -> list[bytes]:
    return [write_point(point) for point in points]


def read_point(value: object) -> Point:
    try:
        return Point(keys.serialize(keys.parse(binary(value, 33)), compressed=False))
    except ValueError:
        raise Malformed("not a point of the curve") from None


def write_scalar(scalar: int) -> bytes:
    return (scalar % Q).to_bytes(32)


def read_scalar(value: object) -> int:
    scalar = int.from_bytes(binary(value))
    if scalar >= Q:
        raise Malformed("a scalar is not below the group's order")
    return scalar
