"""Carries out the lobby on real links: finding a table, hosting one, and joining one."""
