"""Spar for PettingZoo and OpenSpiel. Each module needs the extra of its name."""
