"""Sitting down (specs/lobby.md), with no I/O: an `Opener` and its `Joiner`s settle the terms."""
