"""What can stop a node, beyond bad input and a table out of reach."""

from collections.abc import Callable

from spar_protocol import SparError

Skip = Callable[[SparError], object]
"""Is told of each file that cannot be used."""


class StorageError(SparError):
    """A key or journal could not be read or written. Nothing unsaved has been sent."""

    code = "storage"
