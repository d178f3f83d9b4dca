"""Other people's text: which names are allowed, and how the rest is made safe to show."""

import re
import unicodedata

from spar_protocol.errors import BadInput

MAX_NAME = 24
# Fixed ranges rather than Unicode categories, which change from one Python to the next:
# every implementation must agree on which terms are valid (specs/messages.md, Terms).
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2000-\u200f"
    "\u2028-\u202f\u205f-\u206f\u2800\u3164\ud800-\udfff\ufeff\uffa0\ufff0-\uffff"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def check_name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME:
        raise BadInput(f"a name has 1 to {MAX_NAME} characters")
    if _UNSAFE.search(name) or name != name.strip(" "):
        raise BadInput("a name may not hold control or invisible characters, or end in a space")
    return name


def likeness(name: str) -> str:
    """Equal for names that differ only in case, spacing or how an accent is encoded."""
    plain = re.sub("[\ufe00-\ufe0f]", "", name)  # invisible, but allowed since emoji need them
    return " ".join(unicodedata.normalize("NFKC", plain).casefold().split())


def printable(text: str, limit: int = 300) -> str:
    """One line that cannot steer a terminal: unsafe characters are written as escapes."""
    cut = text if len(text) <= limit else text[:limit] + "..."
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], cut)
