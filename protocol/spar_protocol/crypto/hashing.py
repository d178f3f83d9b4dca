"""Labelled hashes, and values drawn from a key (specs/cryptography.md, Hashing)."""

import hashlib
import hmac
from collections.abc import Callable, Iterable
from functools import cache

from cryptography.hazmat.primitives.hashes import SHA512
from cryptography.hazmat.primitives.hmac import HMAC

from spar_protocol.encoding import pack

Entropy = Callable[[int], bytes]
"""Returns that many fresh random bytes, as `os.urandom` does."""


def digest(label: str, *fields: object) -> bytes:
    return hashlib.sha256(pack(["spar/1/" + label, *fields])).digest()


def derive(key: bytes, label: str, *fields: object) -> bytes:
    """64 bytes that say nothing of `key`, or of what any other label or fields give."""
    return hmac.digest(key, pack(["spar/1/" + label, *fields]), "sha512")


def below(bound: int, key: bytes, label: str, index: int = 0) -> int:
    """Reducing 512 bits leaves a bias under 2^-256 for any bound that we use."""
    return int.from_bytes(derive(key, label, index)) % bound


@cache
def _numbered(label: str, index: int) -> bytes:
    return pack(["spar/1/" + label, index])


def each_below(bounds: Iterable[int], key: bytes, label: str) -> list[int]:
    """`below` for the indices 0, 1, ... Setting the key up once saves a third of the time."""
    keyed, values = HMAC(key, SHA512()), []
    for index, bound in enumerate(bounds):
        mac = keyed.copy()
        mac.update(_numbered(label, index))
        values.append(int.from_bytes(mac.finalize()) % bound)
    return values


def permutation(size: int, key: bytes, label: str) -> list[int]:
    """Fisher-Yates."""
    order, picks = list(range(size)), each_below(range(1, size + 1), key, label)
    for i in range(size - 1, 0, -1):
        j = picks[i]
        order[i], order[j] = order[j], order[i]
    return order
