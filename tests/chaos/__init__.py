"""Real `spar` processes under kills, bad networks, hostile traffic and long tables (Linux)."""
