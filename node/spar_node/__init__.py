"""A Spar node on trio: open, join or resume a table, with a `Player` of your own.

Only the names in `__all__` are public.
"""

from spar_node.errors import StorageError, Unreachable
from spar_node.events import Lobby, Notice, Offer, Opened, PlayAgain, Waiting
from spar_node.net.survey import Interface, OpenTable, check_network, find_tables
from spar_node.player import Player
from spar_node.seating import join_table, open_table, resume_table
from spar_node.store.home import Home, Saved

__all__ = [
    "Home",
    "Interface",
    "Lobby",
    "Notice",
    "Offer",
    "OpenTable",
    "Opened",
    "PlayAgain",
    "Player",
    "Saved",
    "StorageError",
    "Unreachable",
    "Waiting",
    "check_network",
    "find_tables",
    "join_table",
    "open_table",
    "resume_table",
]
