"""A node with no seat: typing the code, and knocking."""

from spar_protocol.lobby.booking import Applicant, Lead
from spar_protocol.lobby.caller import Caller
from spar_protocol.wire.evening import GUESS_SIZE, Knock

HOPE = 150
"""How long a player waits for a seat, where a liar could keep them waiting for an hour."""


def _doorkeepers(network):
    seated = [actor for actor in network.actors if actor.table and actor.awake]
    return [actor for actor in seated if actor.table.lineage.code and actor.evening.stays]


def try_a_wrong_code(network):
    if keepers := [each for each in _doorkeepers(network) if not each.evening.door_is_closed]:
        keeper = network.rng.choice(keepers)
        keeper.checkers.guessed(keeper)
        keeper.evening.count([network.rng.randbytes(GUESS_SIZE)])
        keeper.do(keeper.machine.tick, network.clock.now)


class Visits:
    """An actor's calls at other people's doors."""

    def __init__(self, actor):
        self._actor, self._network = actor, actor.network
        self._tries, self._second_thoughts = 8, 1

    def type_the_code(self):
        actor, keepers = self._actor, _doorkeepers(self._network)
        self._tries -= 1
        if keepers := [each for each in keepers if not each.evening.door_is_closed]:
            self._call(self._lead(actor.rng.choice(keepers).table, total=None), wanting=True)
        elif self._tries > 0:
            actor.clock.after(1, self.type_the_code)
        else:
            actor.gone = True

    def think_again(self):
        """Someone who has left may be back."""
        actor = self._actor
        if self._second_thoughts and actor.plan.whims and actor.number != actor.plan.hosted:
            self._second_thoughts, actor.gone = 0, False
            actor.clock.after(actor.rng.uniform(0, 8), self.type_the_code)

    def after(self, table):
        self._call(self._lead(table, table.sitting.parting_total), wanting=False)

    def _lead(self, table, total):
        return Lead(table.terms, {}, bytes(32), table.lineage.code, table.lineage.seats, total)

    def _call(self, lead, wanting):
        actor = self._actor
        me = Applicant(actor.name, actor.key, actor.addresses)
        actor.run(Caller(me, lead, wanting, actor.rng.randbytes))
        actor.later(HOPE, actor.go_home)
        actor.tick()

    def make(self, visit):
        actor, network = self._actor, self._network
        called = next(each for each in network.actors if each.key == visit.key)
        if called.table and network.may_link(actor, called) and not network.chance(0.1):
            called.later(network.delay(), called.do, self._be_heard, called, actor.life, visit)

    def _be_heard(self, called, life, visit):
        actor = self._actor
        answer = called.machine.knock(actor.key, Knock.read(visit.frame), called.addresses)
        if life == actor.life:
            heard = actor.machine.receive, called.key, visit.frame, answer.frame
            actor.later(self._network.delay(), actor.do, *heard)
