"""The group, hashes, signatures and proofs of specs/cryptography.md."""
