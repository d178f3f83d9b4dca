"""Which names players may have (specs/messages.md, Terms)."""

import re
import unicodedata

from spar_protocol.errors import BadInput
from spar_protocol.printing import UNSAFE

MAX_NAME = 24


def check_name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME:
        raise BadInput(code="name-empty-or-too-long", most=MAX_NAME)
    if UNSAFE.search(name) or name != name.strip(" "):
        raise BadInput(code="name-has-unsafe-characters")
    return name


def likeness(name: str) -> str:
    """Equal for names that differ only in case, spacing or how an accent is encoded."""
    plain = re.sub("[\ufe00-\ufe0f]", "", name)  # invisible, but allowed since emoji need them
    return " ".join(unicodedata.normalize("NFKC", plain).casefold().split())
