"""A table as one of an evening's: who may come in, and what is played next (specs/evening.md)."""
