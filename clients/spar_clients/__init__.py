"""Bots, the terminal table and the `spar` command."""
