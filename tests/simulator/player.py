"""An imitation player: how long it takes over each question, and what it says."""

from spar_protocol import View
from spar_protocol.effects import LastHand, Leaving
from spar_protocol.match.terms import Terms
from spar_protocol.notices import ComeBack, Returning, Silence

NEVER = float("inf")


def consider(actor, about):
    """The delay, and the answer."""
    plan, rng = actor.plan, actor.rng
    if isinstance(about, View):
        # Chosen afresh after a crash, as a person might.
        return rng.choice((0, 0, 0.3)), rng.choice(about.legal)
    if isinstance(about, Leaving | LastHand):
        return NEVER, True  # the plan says at which step
    if isinstance(about, Silence):
        return rng.choice((0, 0, 0.3, 2)), rng.random() < plan.willingness
    if isinstance(about, ComeBack | Returning):
        return rng.choice((0, 1)), rng.random() < 0.9
    if isinstance(about, Terms) and not actor.table:
        return rng.choice((0, 0.5, 3)), actor.number < plan.seats  # the passer-by says no
    delay = rng.choice((0, 0, 0.5, 0.5, 2, 2, 6, 20, NEVER if plan.dawdling else 1))
    has_time = len(actor.tables) < plan.tables + bool(plan.death) or isinstance(about, Terms)
    return delay, has_time and rng.random() < plan.eagerness
