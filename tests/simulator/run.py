"""One seed from start to end: break things, heal them, wait for quiet, and check."""

from random import Random

from spar_clients.conformance.rehearsal import Rehearsal
from tests.simulator.actor import Actor
from tests.simulator.checkers import Broken, Checkers
from tests.simulator.liar import Liar
from tests.simulator.network import Network
from tests.simulator.records import check_records

QUIET = 20
"""Simulated seconds without faults or a new journal entry, after which nothing more will come."""
LONGEST = 3600


def simulate(plan):
    """Return the honest actors as they ended, or raise `Broken`."""
    rng = Random(f"run {plan.seed}")
    network = Network(plan, rng)
    clock, actors = network.clock, network.actors
    checkers = Checkers(plan, actors)
    table = Rehearsal(plan.rules, plan.seats, plan.seed, int(plan.hands > 0), plan.hands)
    honest = [
        Actor(network, seat, number % 2, checkers)
        for number, seat in enumerate(s for s in table.seats if s.index not in plan.liars)
    ]
    sides = (0, 1) if plan.fork else (0,)
    actors += honest
    actors += [Liar(network, table.seats[s], side, checkers) for s in plan.liars for side in sides]
    for actor in actors:
        actor.boot()
    network.dial()
    calmed = plan.calm
    while not all(actor.gone for actor in honest):
        clock.tick()
        idle = clock.now - max(actor.written for actor in actors)
        if network.stormy and (clock.now > plan.calm or idle > QUIET / 2):
            network.stormy, calmed = False, clock.now
        if min(idle, clock.now - calmed) > QUIET:
            break
        if clock.now > LONGEST:
            raise Broken("progress", "the table never came to rest")
    checkers.settled()
    check_records(actors, checkers.signed, rng)
    return honest
