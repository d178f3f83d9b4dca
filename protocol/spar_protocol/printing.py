"""Making other people's text, and codes with their values, safe to show."""

import re
from collections.abc import Mapping

# Fixed ranges rather than Unicode categories, which change from one Python to the next:
# every implementation must agree on which names are valid (specs/messages.md, Terms).
UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2000-\u200f"
    "\u2028-\u202f\u205f-\u206f\u2800\u3164\ud800-\udfff\ufeff\uffa0\ufff0-\uffff"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def printable(text: str, limit: int = 300) -> str:
    """One line that cannot steer a terminal: unsafe characters are written as escapes."""
    cut = text if len(text) <= limit else text[:limit] + "..."
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], cut)


def spelled_out(code: str, values: Mapping[str, object]) -> str:
    """`no table answers (address: 10.0.0.7:4000)`, for callers with no sentences of their own."""

    def shown(value: object) -> str:
        return ", ".join(map(str, value)) if type(value) is tuple else str(value)

    details = "; ".join(f"{name}: {shown(v)}" for name, v in values.items() if v is not None)
    return printable(code.replace("-", " ") + (f" ({details})" if details else ""), 1000)
