"""secp256k1, through libsecp256k1. No other module touches the library.

A point is its 65 uncompressed bytes, which the library reads back without a square root. The
library cannot hold the identity and refuses the scalar 0, so both are handled here. Its C
functions are called directly: the Python wrappers round them would add a fifth to every deal.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import count, zip_longest
from typing import Any, NewType

from btclib_secp256k1 import ffi, lib
from btclib_secp256k1.context import ctx

from spar_protocol.crypto.hashing import Entropy, below, digest, each_below
from spar_protocol.encoding import binary
from spar_protocol.errors import Malformed

Point = NewType("Point", bytes)
PointSum = list[tuple[int, Point]]
"""A sum of multiples of points."""

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
_FIELD = 2**256 - 2**32 - 977
IDENTITY = Point(b"")
WEIGHT_BITS = 127
"""As strong as the curve. One bit more and the library splits the scalar, at a tenth more work."""
_LAMBDA = 0x5363AD4CC05C30E0A5261C028812645A122E22EA20816678DF02967C1B23BD72
"""The cube root of 1 by which the library splits every scalar into a + b·λ."""
_KEY, _BYTES, _SIZE = map(ffi.typeof, ("secp256k1_pubkey *", "unsigned char[65]", "size_t *"))
_UNCOMPRESSED = 2
_COPY_X_AND_Y = lib.btclib_secp256k1_ecdh_hash_function_xy


def _load(encoded: bytes) -> Any:
    key = ffi.new(_KEY)
    if not lib.secp256k1_ec_pubkey_parse(ctx, key, encoded, len(encoded)):
        raise Malformed(code="not-a-point-of-the-curve")
    return key


def _store(key: Any) -> Point:
    out = ffi.new(_BYTES)
    lib.secp256k1_ec_pubkey_serialize(ctx, out, ffi.new(_SIZE, 65), key, _UNCOMPRESSED)
    return Point(ffi.buffer(out)[:])


def _total(keys: list[Any]) -> Point:
    if len(keys) < 2:
        return _store(keys[0]) if keys else IDENTITY
    total = ffi.new(_KEY)
    # The one way that this fails is a sum which is the identity.
    return (
        _store(total) if lib.secp256k1_ec_pubkey_combine(ctx, total, keys, len(keys)) else IDENTITY
    )


def _done(status: int) -> None:
    if not status:
        raise RuntimeError("libsecp256k1 refused a scalar that is in range")


def _times_generator(scalar: int) -> Any:
    key = ffi.new(_KEY)
    _done(lib.secp256k1_ec_pubkey_create(ctx, key, scalar.to_bytes(32)))
    return key


G = _store(_times_generator(1))


def add(*points: Point) -> Point:
    return points[0] if len(points) == 1 else _total([_load(point) for point in points if point])


def negate(point: Point) -> Point:
    return point and Point(point[:33] + (_FIELD - int.from_bytes(point[33:])).to_bytes(32))


def secret_sum(terms: Iterable[tuple[int, Point]], plus: Point = IDENTITY) -> Point:
    """Multiplies in constant time: by the library's ECDH, or for G by its key generation."""
    keys = [_load(plus)] if plus else []
    product = ffi.new(_BYTES, b"\x04")
    for scalar, point in terms:
        scalar %= Q
        if scalar and point is G:
            keys.append(_times_generator(scalar))
        elif scalar and point:
            factor = scalar.to_bytes(32)
            _done(
                lib.secp256k1_ecdh(ctx, product + 1, _load(point), factor, _COPY_X_AND_Y, ffi.NULL)
            )
            keys.append(_load(product))
    return _total(keys)


def secret_times(scalar: int, point: Point) -> Point:
    return secret_sum([(scalar, point)])


def _public_product(scalar: int, point: Point) -> Any:
    if point == G:
        return _times_generator(scalar)
    key = _load(point)
    if scalar != 1:
        _done(lib.secp256k1_ec_pubkey_tweak_mul(ctx, key, scalar.to_bytes(32)))
    return key


def public_times(scalar: int, point: Point, plus: Point = IDENTITY) -> Point:
    """In variable time: never for a secret scalar."""
    scalar %= Q
    if not scalar or not point:
        return plus
    key = _public_product(scalar, point)
    return _total([key, _load(plus)]) if plus else _store(key)


def public_sum(terms: Iterable[tuple[int, Point]]) -> Point:
    """In variable time: never for a secret scalar. Repeated points are multiplied once."""
    merged: dict[Point, int] = {}
    for scalar, point in terms:
        merged[point] = merged.get(point, 0) + scalar
    return _total([_public_product(s % Q, point) for point, s in merged.items() if point and s % Q])


def draw_weight(random: bytes) -> int:
    return 1 + int.from_bytes(random) % (1 << WEIGHT_BITS)


def _folding_weight(random: bytes) -> int:
    """a + b·λ for a and b of 64 bits, which costs half the doublings of any other such weight.

    All 2^128 differ, since a + b·λ = 0 (mod Q) needs a² - ab + b² to be a multiple of Q.
    """
    return 1 + int.from_bytes(random[8:]) + int.from_bytes(random[:8]) * _LAMBDA


def all_vanish(sums: list[PointSum], entropy: Entropy) -> bool:
    """Whether every sum is the identity, but for a chance of 2^-127.

    The weights must be our own fresh randomness. A prover who can foresee them, as when they
    are hashed from the challenge, can make two false equations cancel.
    """
    random = entropy(16 * len(sums))
    weights = [1] + [_folding_weight(random[i : i + 16]) for i in range(16, len(random), 16)]
    sums = sums[-2:] + sums[:-2]  # a shuffle's last two, for U and V, have the same scalars
    if len(sums) > 2:
        sums[:2] = _pair_off(sums[0], sums[1], weights[1])
    return not public_sum(
        (weight * scalar, point)
        for weight, terms in zip(weights, sums, strict=True)
        for scalar, point in terms
    )


def _pair_off(first: PointSum, second: PointSum, weight: int) -> tuple[PointSum, PointSum]:
    """Leaves first + weight·second as it is, but with s·U + weight·s·V as s·(U + weight·V).

    That trades a full multiplication for one by the weight alone. G is cheaper left to merge.
    """
    paired: PointSum = []
    rest: PointSum = []
    for (s, U), (t, V) in zip_longest(first, second, fillvalue=(0, IDENTITY)):
        if s == t and U != G:
            paired.append((s, public_times(weight, V, U)))
        else:
            paired.append((s, U))
            rest.append((t, V))
    return paired, rest


def draw_scalar(key: bytes, label: str, index: int = 0) -> int:
    return 1 + below(Q - 1, key, label, index)


def draw_scalars(key: bytes, label: str, how_many: int) -> list[int]:
    return [1 + value for value in each_below([Q - 1] * how_many, key, label)]


@cache
def hash_to_point(label: str, index: int) -> Point:
    """Try and increment: the input is public, so its timing tells nothing."""
    for attempt in count():
        with suppress(Malformed):
            return read_point(b"\x02" + digest("point", label, index, attempt))
    raise AssertionError


def write_point(point: Point) -> bytes:
    """The identity is written only into hashes, never on the wire."""
    return (b"\x03" if point[64] & 1 else b"\x02") + point[1:33] if point else bytes(33)


def write_points(points: Iterable[Point]) -> list[bytes]:
    return [write_point(point) for point in points]


def read_point(value: object) -> Point:
    return _store(_load(binary(value, 33)))


def write_scalar(scalar: int) -> bytes:
    return (scalar % Q).to_bytes(32)


def read_scalar(value: object) -> int:
    scalar = int.from_bytes(binary(value))
    if scalar >= Q:
        raise Malformed(code="scalar-too-big")
    return scalar
