"""The table as a person sees it."""

from spar_clients.terminal.player import TerminalPlayer

__all__ = ["TerminalPlayer"]
