"""A deterministic simulator: real Sittings and journals, on an imitation network and disk."""
