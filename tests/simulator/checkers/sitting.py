"""The promises that span tables: one result, each hand once, and consent."""

from dataclasses import replace
from itertools import combinations

from spar_protocol import Result
from spar_protocol.match.terms import Terms
from spar_protocol.notices import Notice, PlayAgain
from spar_protocol.wire.frames import Fork
from tests.simulator.checkers.base import Checker
from tests.simulator.plan import reach

IN_FLIGHT = 5
"""Seconds within which news crosses a table in fair weather."""


class OneResult(Checker):
    """Honest seats that are awake, and linked through honest seats, end with the same result."""

    promise = "one result"

    def __init__(self, network):
        super().__init__(network)
        self._counted = {}
        """By table and tally: when an honest seat first came to it."""

    def stored(self, actor):
        self._counted.setdefault((actor.table.id, actor.log.tally), self.clock.now)

    def settled(self):
        sleepers = {nap.sleeper for nap in self.plan.naps if nap.whole_node}
        sleepers |= {self.plan.death[0]} if self.plan.death else set()
        for seated in self.tables():
            told = {a.number: t for a, t in seated.items() if t.result and a.number not in sleepers}
            told = {n: t for n, t in told.items() if not _may_not_know(t)}
            stopped = min((table.stopped for table in told.values()), default=0)
            if self.plan.fair_weather or stopped > self.plan.calm + 2 * IN_FLIGHT:
                for one, other in combinations(told, 2):
                    if other in reach(one, told, self.plan.blocked):
                        self._compare(told[one], told[other], stopped)

    def _compare(self, one, other, stopped):
        def counted(table):
            return self._counted.get((table.id, table.sitting.log.tally), 0)

        behind, ahead = sorted((one, other), key=counted)
        # No rule can tell a seat that has given up waiting of a card that comes as it goes. Nor,
        # with two liars, can an ending be closed: one hands over the other's card at the door.
        open_ended = behind.result.status == "stalled" or len(self.plan.liars) > 1
        if open_ended and counted(ahead) > max(counted(behind), stopped - IN_FLIGHT):
            return
        ends = [(t.result.hands, t.result.totals, t.result.winner) for t in (one, other)]
        if one.result.agreed == other.result.agreed:
            self.require(ends[0] == ends[1], f"seats {one.seat} and {other.seat} end at {ends}")


def _may_not_know(table):
    """A seat that is out need not stay to see who is paid, and signs nothing that shows a fork."""
    log = table.sitting.log
    forked = log.fault and isinstance(log.fault.evidence, Fork) and table.result.void
    return table.seat in log.forfeited and (table.result.unsettled or forked)


class EachHandOnce(Checker):
    """A table that plays on starts from its parent's saved result, whoever's copy is read."""

    promise = "each hand once"

    def settled(self):
        children = {}
        for seated in self.tables():
            for actor, table in seated.items():
                if table.sitting.log.agreed and not table.is_first:
                    self._follows_its_parent(actor, table)
                    parent = actor, table.lineage.parent
                    twice = children.setdefault(parent, table) is not table
                    self.require(not twice, f"{actor.name} went on from one table twice")

    def _comes_back_with_its_total(self, actor, left, table):
        total, terms = left.result.totals[actor.name], table.terms
        # Its entry goes if the table that first seated it again never began.
        entries = {each.total for each in terms.parent.gone if each.key == actor.key}
        carried = terms.members[table.seat].opening in (total, 0)
        self.require(carried and entries <= {total}, f"{actor.name}'s total moved")

    def _follows_its_parent(self, actor, table):
        copies = {
            holder: each
            for holder in self.honest
            for each in holder.tables
            if each.id.hex() == table.lineage.parent and each.result
        }
        own = copies[actor]
        if getattr(own.sitting, "_comeback", None):  # it may have missed whole tables
            self._comes_back_with_its_total(actor, own, table)
            return
        if own.sitting.log.tally.decided:
            self.require(not any(m.opening for m in table.terms.members), "a rematch carries over")
            self.require(table.lineage.rematch, f"{actor.name} plays on at a decided match")
            return
        alone = len(table.keys) == len(own.keys) - 1 and not self.plan.liars
        for holder, copy in copies.items():
            left_out = alone and "others-played-on-without-you" in copy.notices
            if (holder.key in table.keys or left_out) and copy.result.agreed:
                carried = {m.name: m.opening for m in table.terms.members if m.key in copy.keys}
                self.require(
                    carried.items() <= copy.result.totals.items()
                    and table.terms.hands
                    == (copy.terms.hands and copy.terms.hands - copy.result.hands),
                    f"{holder.name} counts {copy.result.hands} hands and {copy.result.totals}, "
                    f"but the next table starts from {carried} with {table.terms.hands} to play",
                )


class Consent(Checker):
    """Whoever signs terms has said yes to them, or to a question that describes them."""

    promise = "consent"

    def __init__(self, network):
        super().__init__(network)
        self._accepted, self._offered, self._told = set(), {}, {}

    def told(self, actor, event):
        if isinstance(event, Result):
            self._told[actor] = event

    def answered(self, actor, about, answer):
        if isinstance(about, Terms) and answer:
            self._accepted.add((actor, about.table))
        elif isinstance(about, PlayAgain) and answer:
            self._offered[actor] = self._described(actor, about)

    def _described(self, actor, question):
        """The terms that a player takes the question to mean, with no nonces."""
        terms, told = actor.table.terms, self._told.get(actor)
        totals = {member.name: member.opening for member in terms.members}
        if actor.log.agreed and question.rematch:
            terms, totals = actor.tables[0].terms, {}
        elif actor.log.agreed:
            terms, totals = (
                replace(terms, hands=terms.hands and terms.hands - told.hands),
                told.totals,
            )
        gone = terms.parent.gone if terms.parent and totals else ()
        totals = {each.name: each.total * each.carried for each in gone} | totals
        return _gist(terms, {name: totals.get(name, 0) for name in question.players})

    def spoke(self, actor, message):
        terms = actor.table.terms
        if message.step == 0 and (actor, terms.table) not in self._accepted:
            openings = {member.name: member.opening for member in terms.members}
            gist, offered = _gist(terms, openings), self._offered.get(actor)
            self.require(gist == offered, f"{actor.name} said yes to {offered}, and signed {gist}")
        if message.step == 0 and actor.table.is_first:
            fair = not any(member.opening for member in terms.members)
            self.require(fair and terms.members[0].runner is None, f"{actor.name} was duped")


def _gist(terms, openings):
    return terms.rules.name, terms.stake, terms.hands, openings


class NobodyStranded(Checker):
    """A table is made only from live answers. Among connected honest seats it begins, and whoever
    is left out is told."""

    promise = "nobody stranded"

    def __init__(self, network):
        super().__init__(network)
        self._stopped_at, self._moved = {}, []
        self._given_up_on = set()

    def told(self, actor, event):
        if isinstance(event, Result):
            self._stopped_at.setdefault((actor, actor.life), actor.log.step)
            if event.status == "stalled":
                self._given_up_on |= set(event.awaited)
        elif isinstance(event, Notice) and event.code == "stalled-table-carries-on":
            del self._stopped_at[actor, actor.life]

    def moved(self, actor, successor):
        self._moved.append((self.clock.now, actor.table.id, successor.terms))
        if actor.log.fault or not actor.log.agreed:
            return
        for answer in actor.machine._answers.latest.values():
            used = answer.nonce in [member.nonce for member in successor.terms.members]
            stale = answer.step < self._stopped_at[actor, actor.life] and not actor.log.ended
            self.require(not (used and stale), f"{actor.name} used an answer from an earlier stop")

    def settled(self):
        plan = self.plan
        # One who takes longer than the time limit over a question is absent too.
        late = len(self._given_up_on) if plan.draft.version.goes_on else 0
        absences = max(len(plan.naps) + bool(plan.death), late)
        if plan.liars or plan.blocked or not plan.fair_weather or absences > 1:
            return
        sleepers = [nap.sleeper for nap in plan.naps if nap.whole_node]
        for seated in self.tables():
            for actor, table in seated.items():
                log = table.sitting.log
                for when, parent, terms in self._moved:
                    left_out = parent == table.id and actor.name not in terms.names()
                    still_there = table.sat < when < table.closed - IN_FLIGHT
                    if left_out and still_there and actor.number not in sleepers:
                        told = log.ended or "others-played-on-without-you" in table.notices
                        self.require(told, f"{actor.name} was not told of being left out")
                if (
                    not table.is_first
                    and actor.number not in sleepers
                    and not log.agreed
                    and not any(each.sitting.log.goodbyes for each in seated.values())
                ):
                    self.require(len(seated) == len(table.keys), f"{actor.name} waited in vain")


CHECKERS = OneResult, EachHandOnce, Consent, NobodyStranded
