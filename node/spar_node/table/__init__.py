"""Carries out a table on real links and a real journal, and then each table that follows."""
