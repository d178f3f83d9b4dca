"""Hosting bots, ours and yours. Ours think in `strategies`."""
