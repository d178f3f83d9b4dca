"""What a Python bot returned or raised. It imports little, since every host loads it."""

import operator
import os
import traceback
from typing import Any

from spar_protocol import Card
from spar_protocol.rules.cards import CARDS

_OUR_FOLDER = os.path.dirname(__file__)


def as_card(answer: Any) -> object:
    """A card's number, of any integer type, becomes that card. NumPy turns cards into numbers."""
    if isinstance(answer, Card | str | bool):
        return answer
    try:
        number = operator.index(answer)
    except TypeError:
        return answer
    return CARDS[number] if 0 <= number < len(CARDS) else number


def own_traceback(error: BaseException) -> list[str]:
    """Where a bot raised and what, without our own frames."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen")
        and os.path.dirname(frame.filename) != _OUR_FOLDER
    ]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return "".join(lines).splitlines()
