from spar_node.errors import StorageError, Unreachable
from spar_node.events import Lobby, Notice, Offer, Opened, PlayAgain, Waiting
from spar_node.player import Player

__all__ = [
    "Lobby",
    "Notice",
    "Offer",
    "Opened",
    "PlayAgain",
    "Player",
    "StorageError",
    "Unreachable",
    "Waiting",
]
