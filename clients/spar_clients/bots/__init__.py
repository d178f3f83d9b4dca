"""Bots: ours, and ways to load yours."""
