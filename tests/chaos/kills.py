"""`kill -9` at random moments, each followed by `spar resume`."""

import time
from pathlib import Path
from random import Random

from spar_node import Home
from tests.chaos.processes import Room


def kill_and_resume(folder, kills, hands=12, seed=0):
    rng, tally = Random(seed), {"kills": 0, "of the opener": 0, "of all at once": 0, "matches": 0}
    while tally["kills"] < kills:
        tally["matches"] += 1
        with Room(folder / str(tally["matches"])) as room:
            _match(room, rng, tally, kills, hands)
    return tally


def _match(room, rng, tally, kills, hands):
    game = rng.choice(("spar", "sipa"))
    seats = room.table(3, "--rules", game, "--stake", 1, "--hands", hands)
    lives = list(seats)
    for process in seats:
        process.expect("seated")
    while tally["kills"] < kills and any(process.running for process in seats):
        time.sleep(rng.uniform(0, 1))
        chosen = range(3) if rng.random() < 0.15 else [rng.randrange(3)]
        victims = [seat for seat in chosen if seats[seat].running]
        for seat in victims:
            seats[seat].kill()
        for seat in victims:
            seats[seat] = room.spar(seats[seat].home.name, "resume")
            lives.append(seats[seat])
        tally["kills"] += len(victims)
        tally["of the opener"] += 0 in victims
        tally["of all at once"] += len(victims) == 3
        # Mostly let them get going again, or every kill would land in Python's start-up.
        for seat in victims if rng.random() < 0.8 else ():
            while seats[seat].running and not seats[seat].events:
                time.sleep(0.01)
    _check(room, seats, lives, hands)


def _check(room, seats, lives, hands):
    records = set()
    for process in seats:
        status, home = process.wait(), Home(process.home)
        # Killed after it had put everything away, a seat has nothing to resume.
        assert status == 0 or "no unfinished table" in "".join(process.noise), process
        [result] = home.history()
        assert (result["status"], result["hands"]) == ("finished", hands)
        records.add(Path(result["record"]).read_bytes())
    assert len(records) == 1
    assert room.spar("onlooker", "verify", result["record"]).wait() == 0
    cards = {}
    for life in lives:
        for hand in life.all("hand"):
            assert cards.setdefault((life.home, hand["number"]), hand["cards"]) == hand["cards"]
