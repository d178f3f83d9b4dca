"""What can stop a node, beyond bad input and a table out of reach."""

from spar_protocol import SparError


class StorageError(SparError):
    """A key or journal could not be read or written. Nothing unsaved has been sent."""

    code = "storage"
