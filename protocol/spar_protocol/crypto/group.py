"""secp256k1, through libsecp256k1. No other module touches the library.

The library cannot hold the identity and refuses the scalar 0, so both are handled here. Its C
functions are called directly: the Python wrappers round them would add a fifth to every deal.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import count, zip_longest
from typing import Any, Self

from btclib_secp256k1 import ffi, lib
from btclib_secp256k1.context import ctx

from spar_protocol.crypto.hashing import Entropy, below, digest, each_below
from spar_protocol.encoding import binary
from spar_protocol.errors import Malformed

Q = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
WEIGHT_BITS = 127
"""As strong as the curve. One bit more and the library splits the scalar, at a tenth more work."""
_LAMBDA = 0x5363AD4CC05C30E0A5261C028812645A122E22EA20816678DF02967C1B23BD72
"""The cube root of 1 by which the library splits every scalar into a + b·λ."""
_KEY, _BYTES, _SIZE = map(ffi.typeof, ("secp256k1_pubkey *", "unsigned char[65]", "size_t *"))
_COMPRESSED = 258
_REFUSED = "libsecp256k1 refused a scalar that is in range"
_COPY_X_AND_Y = lib.btclib_secp256k1_ecdh_hash_function_xy


class Point:
    """A point of the curve, which never changes.

    It stays in the library's own form, and is written out only if it is sent, hashed or compared.
    """

    __slots__ = ("_written", "key")

    def __init__(self, key: Any, written: bytes = b"") -> None:
        self.key = key
        """None for the identity."""
        self._written = written

    def __bytes__(self) -> bytes:
        if not self._written:
            out = ffi.new(_BYTES)
            lib.secp256k1_ec_pubkey_serialize(ctx, out, ffi.new(_SIZE, 33), self.key, _COMPRESSED)
            self._written = ffi.buffer(out, 33)[:]
        return self._written

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __deepcopy__(self, _: object) -> Self:
        return self


IDENTITY = Point(None, bytes(33))
"""It is written only into hashes, never on the wire."""
PointSum = list[tuple[int, Point]]
"""A sum of multiples of points."""


def _parse(encoded: Any) -> Any:
    key = ffi.new(_KEY)
    if not lib.secp256k1_ec_pubkey_parse(ctx, key, encoded, len(encoded)):
        raise Malformed(code="not-a-point-of-the-curve")
    return key


def _total(keys: list[Any]) -> Point:
    if len(keys) < 2:
        return Point(keys[0]) if keys else IDENTITY
    total = ffi.new(_KEY)
    # The one way that this fails is a sum which is the identity.
    is_point = lib.secp256k1_ec_pubkey_combine(ctx, total, keys, len(keys))
    return Point(total) if is_point else IDENTITY


def _times_generator(scalar: int) -> Any:
    key = ffi.new(_KEY)
    if not lib.secp256k1_ec_pubkey_create(ctx, key, scalar.to_bytes(32)):
        raise RuntimeError(_REFUSED)
    return key


G = Point(_times_generator(1))


def add(*points: Point) -> Point:
    return points[0] if len(points) == 1 else _total([p.key for p in points if p.key])


def negate(point: Point) -> Point:
    if not point.key:
        return point
    key = ffi.new(_KEY, point.key[0])
    lib.secp256k1_ec_pubkey_negate(ctx, key)
    return Point(key)


def secret_sum(terms: Iterable[tuple[int, Point]], plus: Point = IDENTITY) -> Point:
    """Multiplies in constant time: by the library's ECDH, or for G by its key generation."""
    keys = [plus.key] if plus.key else []
    product = ffi.new(_BYTES, b"\x04")
    x_and_y = product + 1
    for scalar, point in terms:
        scalar %= Q
        if scalar and point is G:
            keys.append(_times_generator(scalar))
        elif scalar and point.key:
            factor = scalar.to_bytes(32)
            if not lib.secp256k1_ecdh(ctx, x_and_y, point.key, factor, _COPY_X_AND_Y, ffi.NULL):
                raise RuntimeError(_REFUSED)
            keys.append(_parse(product))
    return _total(keys)


def secret_times(scalar: int, point: Point) -> Point:
    return secret_sum([(scalar, point)])


def _public_product(scalar: int, point: Point) -> Any:
    if scalar == 1:
        return point.key
    if point is G:
        return _times_generator(scalar)
    key = ffi.new(_KEY, point.key[0])  # the library multiplies in place
    if not lib.secp256k1_ec_pubkey_tweak_mul(ctx, key, scalar.to_bytes(32)):
        raise RuntimeError(_REFUSED)
    return key


def public_times(scalar: int, point: Point, plus: Point = IDENTITY) -> Point:
    """In variable time: never for a secret scalar."""
    scalar %= Q
    if not scalar or not point.key:
        return plus
    key = _public_product(scalar, point)
    return _total([key, plus.key]) if plus.key else Point(key)


def public_sum(terms: Iterable[tuple[int, Point]]) -> Point:
    """In variable time: never for a secret scalar. A `Point` that repeats is multiplied once."""
    merged: dict[int, tuple[int, Point]] = {}
    for scalar, point in terms:
        if earlier := merged.get(id(point)):
            scalar += earlier[0]
        merged[id(point)] = scalar % Q, point
    return _total([_public_product(s, point) for s, point in merged.values() if s and point.key])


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
    weighted = zip(weights, sums, strict=True)
    return public_sum([(w * s, point) for w, terms in weighted for s, point in terms]) is IDENTITY


def _pair_off(first: PointSum, second: PointSum, weight: int) -> tuple[PointSum, PointSum]:
    """Leaves first + weight·second as it is, but with s·U + weight·s·V as s·(U + weight·V).

    That trades a full multiplication for one by the weight alone. G is cheaper left to merge.
    """
    paired: PointSum = []
    rest: PointSum = []
    for (s, U), (t, V) in zip_longest(first, second, fillvalue=(0, IDENTITY)):
        if s == t and U is not G:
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
    return bytes(point)


def write_points(points: Iterable[Point]) -> list[bytes]:
    return list(map(bytes, points))


def read_point(value: object) -> Point:
    written = binary(value, 33)
    return Point(_parse(written), written)


def write_scalar(scalar: int) -> bytes:
    return (scalar % Q).to_bytes(32)


def read_scalar(value: object) -> int:
    scalar = int.from_bytes(binary(value))
    if scalar >= Q:
        raise Malformed(code="scalar-too-big")
    return scalar
