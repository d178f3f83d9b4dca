"""How a bot can fail."""

from spar_protocol import SparError


class BotError(SparError):
    """The bot crashed, ran out of time or played an illegal card."""
