"""`spar open` and a bare `spar join CODE`, on hosts of which one has a dead-end interface."""

from tests.chaos.lan import Lan
from tests.chaos.processes import NAMES, Room, same_finish
from tests.released.copies import RELEASE_1, Copy


def find_and_play(folder, dead_end):
    with Lan() as lan, Room(folder) as room:
        hosts = lan.hosts(3, dead_ends=[dead_end])

        def start(seat, *arguments):
            options = ("--name", NAMES[seat], "--bot", "steady")
            return room.spar(NAMES[seat], *arguments, *options, inside=hosts[seat].inside)

        opener = start(0, "open", "--players", 3, "--target", 3)
        code = opener.expect("open")["code"]
        joiners = [start(seat, "join", code) for seat in (1, 2)]
        result = same_finish([opener, *joiners])
        return {
            "hands": result["hands"],
            "seconds from typing to the lobby": max(
                joiner.expect("lobby")["at"] - joiner.started for joiner in joiners
            ),
        }


def find_release_1(folder):
    """Each release lists the other's table, and joins it by the code alone."""
    old = ("env", f"PYTHONPATH={Copy.of_commit(RELEASE_1, folder / 'release-1').path}")
    with Lan() as lan, Room(folder) as room:
        hosts = lan.hosts(2, dead_ends=[0])
        places = {"ours": hosts[0].inside, "old": (*hosts[1].inside, *old)}

        def start(name, *arguments):
            return room.spar(name, *arguments, inside=places[name])

        def seconds_to_find(opening, joining):
            seat = ("--bot", "steady", "--name")
            opener = start(opening, "open", "--players", 2, "--target", 1, *seat, opening)
            code = opener.expect("open")["code"]
            assert code.startswith(f"{start(joining, 'tables').expect('table')['number']}-")
            joiner = start(joining, "join", code, *seat, joining)
            same_finish([opener, joiner])
            terms = {opening: opener.expect("terms"), joining: joiner.expect("terms")}
            assert terms["ours"]["protocol"] == 1
            assert "protocol" not in terms["old"]
            return joiner.expect("lobby")["at"] - joiner.started

        return {
            "seconds for it to find ours": seconds_to_find("ours", "old"),
            "seconds for us to find its": seconds_to_find("old", "ours"),
        }
