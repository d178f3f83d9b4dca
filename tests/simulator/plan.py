"""What one seed picks: the game, the table, the weather and the liars."""

from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from spar_clients.conformance.cheats import CHEATS
from spar_clients.conformance.rehearsal import SMALL, SMALL_DOWN
from spar_protocol import PRESETS, Rules

HABITS = ("selective", "withholding", "decoys", "replays", "false-heads", "junk", "goodbye")


@dataclass(frozen=True)
class Scheme:
    """One liar's part."""

    cheat: str | None
    aside: bool
    """Whether the cheat goes only to `audience`, beside an honest message."""
    audience: frozenset[int]
    habits: frozenset[str]
    from_step: int


@dataclass(frozen=True)
class Plan:
    seed: int
    rules: Rules
    seats: int
    hands: int
    """For a stake. 0 plays to the rules' target."""
    delay: float
    duplicates: float
    cuts: float
    partitions: float
    crashes: float
    calm: float
    """When the faults stop. Liars go on."""
    blocked: frozenset[frozenset[int]]
    """Pairs that never get a link. The table stays connected without them."""
    liars: dict[int, Scheme]
    fork: str | None
    """All liars run twice, showing each half of the table its own `card`, `deck` or `seed`."""
    leaver: tuple[int, int] | None
    """An honest seat that says goodbye, and at which step."""


def reach(start, seats, blocked):
    """The seats that `start` can get word to, through `seats` alone."""
    found = {start}
    for _ in seats:
        found |= {b for a in found for b in seats if frozenset((a, b)) not in blocked}
    return found


def draw_plan(seed):
    rng = Random(f"plan {seed}")
    rules, seats, hands = _game(rng)
    steps = 2 + max(hands, 1) * (4 + seats + rules.cards * (seats + 1))
    lying = rng.sample(range(seats), rng.choice((1, rng.randint(1, seats - 1))))
    lying = lying if rng.random() < 0.7 else []
    honest = [seat for seat in range(seats) if seat not in lying]
    forking = len(honest) > 1 and lying and rng.random() < 0.4
    blocked = set()
    for pair in map(frozenset, combinations(range(seats), 2)):
        wanted = seed % 3 == 0 and rng.random() < 0.5
        if wanted and len(reach(0, range(seats), blocked | {pair})) == seats:
            blocked.add(pair)
    return Plan(
        seed,
        rules,
        seats,
        hands,
        delay=rng.choice((0.002, 0.03, 0.3)),
        duplicates=rng.choice((0, 0.02, 0.2)),
        cuts=rng.choice((0, 0.003, 0.03)),
        partitions=rng.choice((0, 0.002, 0.01)),
        crashes=rng.choice((0, 0.01, 0.05)) * 3 / seats,
        calm=rng.uniform(5, 60),
        blocked=frozenset(blocked),
        liars={seat: _scheme(rng, rules, seats, steps, 0.2 if forking else 0.8) for seat in lying},
        fork=rng.choice(("card", "card", "deck", "seed")) if forking else None,
        leaver=(rng.choice(honest), rng.randrange(steps)) if rng.random() < 0.08 else None,
    )


def _game(rng):
    if rng.random() < 0.12:
        rules = rng.choice(list(PRESETS.values()))
        return rules, rng.randint(2, rules.max_seats), 1
    seats = rng.choice((2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7))
    rules = rng.choice((SMALL, SMALL_DOWN))
    if seats > rules.max_seats:
        return replace(rules, ranks=(6, 7, 8, 9), cards=2), seats, rng.choice((1, 1, 1, 2))
    return rules, seats, rng.choice((0, 1, 1, 1, 2))


def _scheme(rng, rules, seats, steps, cheating):
    # By fault first, or the many malformed payloads would crowd out the rest.
    fitting = [cheat for cheat in CHEATS.values() if cheat.rules.discards in ("up", rules.discards)]
    fault = rng.choice(sorted({cheat.fault for cheat in fitting}))
    cheat = rng.choice([cheat.name for cheat in fitting if cheat.fault == fault])
    return Scheme(
        cheat if rng.random() < cheating else None,
        aside=rng.random() < 0.5,
        audience=frozenset(rng.sample(range(seats), rng.randint(1, seats - 1))),
        habits=frozenset(habit for habit in HABITS if rng.random() < 0.2),
        from_step=rng.choice((0, 0, rng.randrange(steps))),
    )
