"""What can stop a node, beyond bad input."""

from spar_protocol import SparError


class Unreachable(SparError):
    """The table could not be found, or would not seat us."""


class StorageError(SparError):
    """A key or journal could not be read or written. Nothing unsaved has been sent."""
