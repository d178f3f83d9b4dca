"""How a bug is planted. Each lasts for one `with` block."""

from contextlib import contextmanager
from unittest.mock import patch

BUGS = {}


def bug(plant):
    BUGS[plant.__name__.replace("_", "-")] = contextmanager(plant)


def around(owner, name, wrapper):
    """Patch `name` with `wrapper(original, *arguments)`."""
    original = getattr(owner, name)
    return patch.object(owner, name, lambda *args, **more: wrapper(original, *args, **more))
