"""One seed from start to end: arrive, play, break things, go home, and check."""

from contextlib import ExitStack, contextmanager
from functools import cache
from random import Random
from unittest.mock import patch

from spar_protocol.crypto import group, shuffle, sigma, signing
from spar_protocol.match import audit, terms
from spar_protocol.table import play
from tests.simulator import liar
from tests.simulator.actor import Actor
from tests.simulator.calling import try_a_wrong_code
from tests.simulator.checkers import Broken, Checkers
from tests.simulator.liar import Liar
from tests.simulator.network import Network
from tests.simulator.records import check_records

LONGEST = 3000
"""Simulated seconds, within which every wait has run out many times."""


def simulate(plan):
    """Return the honest actors as they ended, or raise `Broken`."""
    rng = Random(f"run {plan.seed}")
    network = Network(plan, rng)
    clock, checkers = network.clock, Checkers(network)
    for number in range(plan.seats + plan.passer_by):
        kind = Liar if number in plan.liars else Actor
        network.actors.append(kind(network, number, 0, checkers))
    opener, *joiners = network.actors
    for number, when in enumerate(plan.latecomers, plan.seats + 1):
        network.actors.append(latecomer := Actor(network, number, 0, checkers))
        clock.after(when, latecomer.visits.type_the_code)
    honest = [actor for actor in network.actors if actor.honest]
    for side, actor in enumerate(honest):
        actor.side = side % 2
    with _checking_each_proof_once():
        opener.open()
        for joiner in joiners:
            clock.after(rng.uniform(0, 2), joiner.join, opener)
        for when in plan.wrong_codes:
            clock.after(when, try_a_wrong_code, network)
        network.dial()
        while not all(actor.gone for actor in honest):
            clock.tick()
            if clock.now > LONGEST:
                raise Broken("progress", "the sitting never came to an end")
        checkers.settled()
        check_records(network.actors, checkers.items, rng)
    return honest


@contextmanager
def _checking_each_proof_once():
    """Every seat asks the same question of the same arithmetic, which is most of a seed's time."""
    answers = {}

    def all_vanish(sums, entropy):
        key = tuple(map(tuple, sums))
        if key not in answers:
            answers[key] = group.all_vanish(sums, entropy)
        return answers[key]

    def with_weights_of_its_own(sums, _):
        return all_vanish(sums, Random(0).randbytes)

    with ExitStack() as stack:
        for module in (sigma, shuffle):
            stack.enter_context(patch.object(module, "all_vanish", all_vanish))
        stack.enter_context(patch.object(audit, "all_vanish", with_weights_of_its_own))
        stack.enter_context(patch.object(terms, "check_signature", cache(signing.check_signature)))
        read_frame = cache(play.read_frame)
        stack.enter_context(patch.object(play, "read_frame", read_frame))
        stack.enter_context(patch.object(liar, "read_frame", read_frame))
        yield
