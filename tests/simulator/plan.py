"""What one seed picks: the game, the table, the weather and the liars."""

from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from spar_clients.conformance.cheats import CHEATS
from spar_clients.conformance.rehearsal import SMALL, SMALL_DOWN
from spar_protocol import PRESETS, View
from spar_protocol.match.terms import Terms
from spar_protocol.notices import PlayAgain
from spar_protocol.versions.v1 import V1

HABITS = ("selective", "withholding", "decoys", "replays", "false-heads", "junk", "goodbye")
LAST_TRICKS = ("card-and-fork", "two-proofs", "card-after-goodbye")
"""Ways to show some seats the end of a hand, and others the end of the table."""
LOBBY_TRICKS = ("head-start", "other-stake", "false-runner")
PATIENT = 120
"""A time limit that outlasts any storm."""


@dataclass(frozen=True)
class Scheme:
    """One liar's part."""

    cheat: str | None
    aside: bool
    """Whether the cheat goes only to `audience`, beside an honest message."""
    audience: frozenset[int]
    habits: frozenset[str]
    from_step: int
    last_trick: str | None
    lobby_trick: str | None


@dataclass(frozen=True)
class Nap:
    """A player who is slow over a question, or whose whole node stops there for a while."""

    sleeper: int
    at: int | str
    """The first card from this step on; or `last card`; or the `question` of playing again."""
    seconds: float
    whole_node: bool

    def is_due(self, about, log):
        if self.at == "question":
            return isinstance(about, PlayAgain)
        if self.at == "last card":
            return isinstance(about, View) and log.step in log.last_trick[-1:]
        return isinstance(about, View) and log.step >= self.at


@dataclass(frozen=True)
class Plan:
    """People are numbered from 0, the opener. Their seats follow from the lobby."""

    seed: int
    draft: Terms
    seats: int
    passer_by: bool
    """One more person comes to the lobby, and says no."""
    stormy_lobby: bool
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
    naps: tuple[Nap, ...]
    tables: int
    """After sitting at so many, a player says no."""
    eagerness: float
    """Before that, the chance of a yes."""
    dawdling: bool
    """Whether some questions get no answer."""
    resumes: int
    """How often a player comes back to a table that stalled."""

    @property
    def rules(self):
        return self.draft.rules

    @property
    def fair_weather(self):
        return not (self.cuts or self.partitions or self.crashes)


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
    lying = lying if rng.random() < 0.6 else []
    honest = [seat for seat in range(seats) if seat not in lying]
    forking = len(honest) > 1 and lying and rng.random() < 0.4
    blocked = set()
    for pair in map(frozenset, combinations(range(seats), 2)):
        wanted = seed % 3 == 0 and rng.random() < 0.5
        if wanted and len(reach(0, range(seats), blocked | {pair})) == seats:
            blocked.add(pair)
    storm = rng.random() < 0.6
    timeout = rng.choice((3, 3, 10) if lying or rng.random() < 0.6 else (PATIENT,))
    naps = () if timeout == PATIENT else _naps(rng, honest, steps, timeout)
    return Plan(
        seed,
        Terms(V1, rules, (), 5 if hands else 0, hands, timeout),
        seats,
        passer_by=rng.random() < 0.2,
        stormy_lobby=rng.random() < 0.1,
        delay=rng.choice((0.002, 0.03, 0.3 if timeout > 3 else 0.1)),
        duplicates=rng.choice((0, 0.02, 0.2)),
        cuts=storm * rng.choice((0, 0.003, 0.03)),
        partitions=storm * rng.choice((0, 0.002, 0.01)),
        crashes=storm * rng.choice((0, 0.01, 0.05)) * 3 / seats,
        calm=rng.uniform(5, 60),
        blocked=frozenset(blocked),
        liars={seat: _scheme(rng, rules, seats, steps, 0.2 if forking else 0.6) for seat in lying},
        fork=rng.choice(("card", "card", "deck", "seed")) if forking else None,
        leaver=(rng.choice(honest), rng.randrange(steps)) if rng.random() < 0.15 else None,
        naps=naps,
        tables=rng.choice((1, 2, 2, 3, 3)),
        eagerness=rng.choice((0.7, 1)),
        dawdling=rng.random() < 0.2,
        resumes=rng.choice((0, 2)),
    )


def _naps(rng, honest, steps, timeout):
    def nap():
        at = rng.choice(("last card", "last card", "question", rng.randrange(steps)))
        seconds = rng.choice((timeout + rng.uniform(0, 5), timeout + rng.uniform(0, 25), 90))
        return Nap(rng.choice(honest), at, seconds, whole_node=rng.random() < 0.6)

    return tuple(nap() for _ in range(rng.choice((0, 1, 1, 2, 3))))


def _game(rng):
    if rng.random() < 0.12:
        rules = rng.choice(list(PRESETS.values()))
        return rules, rng.randint(2, rules.max_seats), 1
    seats = rng.choice((2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7))
    rules = rng.choice((SMALL, SMALL_DOWN))
    if seats > rules.max_seats:
        return replace(rules, ranks=(6, 7, 8, 9), cards=2), seats, rng.choice((1, 1, 1, 2))
    return rules, seats, rng.choice((0, 1, 1, 2, 2))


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
        last_trick=rng.choice(LAST_TRICKS) if rng.random() < 0.4 else None,
        lobby_trick=rng.choice(LOBBY_TRICKS) if rng.random() < 0.15 else None,
    )
