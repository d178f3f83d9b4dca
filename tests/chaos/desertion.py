"""`kill -9` one of four in mid-hand. The rest vote and play on, and the fourth comes back."""

from contextlib import ExitStack, closing
from pathlib import Path

from spar_node import Home
from tests.chaos.processes import NAMES
from tests.released.copies import ROOT, Copy, Seat

REGULAR = Path(__file__).with_name("regular.py")
STAKE = 10


def lose_one_of_four(folder):
    with ExitStack() as running:

        def start(name, **way):
            seat = Seat(Copy(ROOT), REGULAR, name=name, home=str(folder / name), **way)
            return running.enter_context(closing(seat))

        ama = start("Ama", open={"players": 4, "stake": STAKE, "patience": 3})
        where = {"code": ama.expect("open")["code"], "at": ama.expect("open")["address"]}
        kofi, esi, yaw = (start(name, join=where) for name in NAMES[1:])
        yaw.expect("stuck")
        yaw.close()
        first = ama.expect("result")
        seats = ama, kofi, esi, yaw = ama, kofi, esi, start("Yaw", resume={})
        for seat in seats:
            seat.wait()
    assert (first["status"], first["hands"], first["totals"]["Yaw"]) == ("left", 1, -STAKE)
    assert yaw.expect("out") == ama.expect("out")
    histories = [Home(folder / name).history() for name in NAMES]
    for earliest, *_, last in histories:
        assert (earliest["totals"], earliest["out"]) == (first["totals"], {"Yaw": "voted"})
        assert (last["status"], last["acknowledged"]) == ("finished", {"Yaw": first["table"]})
        assert sum(last["totals"].values()) == 0
    assert len({Path(history[-1]["record"]).read_bytes() for history in histories}) == 1
    return {"tables": len(histories[0]), "hands": sum(each["hands"] for each in histories[0])}
