"""Ed25519, with the keys refused that the libraries would let through."""

from functools import cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from spar_protocol.encoding import binary
from spar_protocol.errors import Malformed

_P = 2**255 - 19
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
# Under a key of small order one signature fits every message. These are their y coordinates.
_SMALL_ORDER = {0, 1, _P - 1, _ORDER_8, _P - _ORDER_8}
# The base point's signature of nothing, with an R that is out by the point of order 2.
_BASE_POINT = bytes.fromhex("58" + 31 * "66")
_NEEDS_THE_COFACTOR = bytes.fromhex(
    "9599999999999999999999999999999999999999999999999999999999999999"
    "cb88090fe116309da75e53b628dfe8dc7ba29364f7510b2fbd7888bc0987c501"
)


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._private = SigningKey(seed)
        self.key = bytes(self._private.verify_key)

    def sign(self, hashed: bytes) -> bytes:
        return self._private.sign(hashed).signature


def read_key(value: object) -> bytes:
    key = binary(value)
    y = int.from_bytes(key, "little") % 2**255
    if y >= _P:
        raise Malformed(code="key-not-canonical")
    if y in _SMALL_ORDER:
        raise Malformed(code="key-of-small-order")
    return key


def _libsodium_accepts(key: bytes, hashed: bytes, signature: bytes) -> bool:
    try:
        VerifyKey(key).verify(hashed, signature)
    except CryptoError:
        return False
    return True


@cache
def _libsodium_is_strict() -> bool:
    """Some of its versions check with the cofactor, and so accept what CRYPTO-3 refuses."""
    return not _libsodium_accepts(_BASE_POINT, b"", _NEEDS_THE_COFACTOR)


def check_signature(key: bytes, hashed: bytes, signature: bytes) -> None:
    """libsodium takes half OpenSSL's time, but refuses an R of small order, which CRYPTO-3 allows.

    A strict one accepts nothing that OpenSSL refuses, so OpenSSL is asked only about the rest.
    """
    if _libsodium_is_strict() and _libsodium_accepts(key, hashed, signature):
        return
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, hashed)
    except InvalidSignature:
        raise Malformed(code="wrong-signature") from None
