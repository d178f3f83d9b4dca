"""A deterministic simulator of whole sittings: lobby, table, stall, playing on and rematch.

The real machines and journals run on an imitation network, disk and player. One seed picks the
game, the faults and the schedule. The checkers stand apart from the code that they check.
"""
