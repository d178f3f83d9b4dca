import hashlib

import pytest
from spake2.ed25519_basic import L

from spar_protocol import Malformed
from spar_protocol.crypto.signing import Signer, check_signature

SEED, HASHED = b"s" * 32, b"h" * 32
KEY = Signer(SEED).key


def test_a_signature_whose_r_is_the_identity_is_taken_as_release_1_takes_it():
    """Its signer could otherwise split a table of both releases."""
    a = int.from_bytes(hashlib.sha512(SEED).digest()[:32], "little") & (2**254 - 8) | 2**254
    R = (1).to_bytes(32, "little")
    k = int.from_bytes(hashlib.sha512(R + KEY + HASHED).digest(), "little")
    signature = R + (k * a % L).to_bytes(32, "little")
    check_signature(KEY, HASHED, signature)
    with pytest.raises(Malformed):
        check_signature(KEY, bytes(32), signature)


@pytest.mark.parametrize("length", [0, 63, 65])
def test_a_signature_of_another_length_is_wrong(length):
    with pytest.raises(Malformed, match="wrong signature"):
        check_signature(KEY, HASHED, (Signer(SEED).sign(HASHED) + b"\0")[:length])
