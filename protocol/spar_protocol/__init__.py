"""The rules of the Spar family, and the events of a table.

Only the names in `__all__` are public. None of them imports cryptography.
"""

from spar_protocol.errors import BadInput, IllegalPlay, Malformed, SparError
from spar_protocol.events import Dealt, Event, Played, Result, Scored, Seated, TrickWon
from spar_protocol.printing import printable
from spar_protocol.rules.cards import Card
from spar_protocol.rules.games import PRESETS, Rules
from spar_protocol.rules.hand import Hand
from spar_protocol.rules.scoring import Score
from spar_protocol.rules.view import Play, Trick, View

__all__ = [
    "PRESETS",
    "BadInput",
    "Card",
    "Dealt",
    "Event",
    "Hand",
    "IllegalPlay",
    "Malformed",
    "Play",
    "Played",
    "Result",
    "Rules",
    "Score",
    "Scored",
    "Seated",
    "SparError",
    "Trick",
    "TrickWon",
    "View",
    "printable",
]
