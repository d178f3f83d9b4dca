"""Simulated time, and links that keep order as TCP does until they break."""

import heapq
from itertools import combinations, count

SILENCE = 15


class Clock:
    def __init__(self):
        self.now = 0.0
        self._due = []
        self._order = count()

    def at(self, when, action, *arguments):
        heapq.heappush(self._due, (when, next(self._order), action, arguments))

    def after(self, delay, action, *arguments):
        self.at(self.now + delay, action, *arguments)

    def tick(self):
        self.now, _, action, arguments = heapq.heappop(self._due)
        action(*arguments)


class Connection:
    """Between two nodes as they are now: it means nothing to one that has crashed or moved on."""

    def __init__(self, network, ends, listening=None):
        """Only the `listening` ends, by default both, are told what happens on it."""
        self.ends = ends
        self.made = network.clock.now
        self.open = True
        self._network = network
        self._losing = False
        self._lives = {end: end.life for end in listening or ends}
        self._last = dict.fromkeys(ends, 0.0)
        for end in ends:
            self._carry(end, end.link_up, self)

    def other(self, end):
        return self.ends[self.ends[0] is end]

    def _carry(self, end, action, *arguments, extra=0.0):
        network = self._network
        if end in self._lives:
            self._last[end] = max(self._last[end], network.clock.now + network.delay() + extra)
            network.clock.at(self._last[end], end.take, self._lives[end], action, *arguments)

    def send(self, sender, frame):
        network, end = self._network, self.other(sender)
        if self.open and (sender.table or network.plan.stormy_lobby):
            # The lobby's links are encrypted streams too, but only a table forgives a repeat.
            if sender.table and network.chance(network.plan.duplicates):
                self._carry(end, self._deliver, end, frame)
            self._carry(end, self._deliver, end, frame)
            if network.chance(network.plan.cuts):
                self.close(losing=True)
            if network.chance(network.plan.partitions):
                network.partition()
        elif self.open:
            self._carry(end, self._deliver, end, frame)

    def _deliver(self, end, frame):
        if not self._losing:
            end.hear(self, frame)

    def close(self, losing):
        """With `losing`, what is in flight is lost, and each end finds out in its own time."""
        if self.open:
            self.open, self._losing = False, losing
            for end in self.ends:
                self._carry(end, end.link_down, self, extra=losing * self._network.rng.random() * 3)


class Network:
    def __init__(self, plan, rng):
        self.plan, self.rng = plan, rng
        self.clock = Clock()
        self.actors = []
        self._connections = {}
        self._island, self._healed = set(), 0.0

    @property
    def stormy(self):
        return self.clock.now < self.plan.calm

    def chance(self, probability):
        return self.stormy and self.rng.random() < probability

    def delay(self):
        return min(self.rng.expovariate(1 / self.plan.delay), 2)

    def partition(self):
        people = range(self.plan.seats)
        self._island = set(self.rng.sample(people, self.rng.randint(1, len(people) - 1)))
        self._healed = self.clock.now + self.rng.uniform(0.5, 8)
        for pair, connection in self._connections.items():
            if all(end.table for end in pair) and not self.may_link(*pair):
                connection.close(losing=True)

    def may_link(self, a, b):
        parted = (a.number in self._island) != (b.number in self._island)
        if parted and self.stormy and self.clock.now < self._healed:
            return False
        forked = self.plan.fork and any(end.table and end.table.is_first for end in (a, b))
        one_world = a.side == b.side or not forked or (a.honest and b.honest)
        allowed = frozenset((a.number, b.number)) not in self.plan.blocked
        return a.number != b.number and one_world and allowed

    def connect(self, a, b, listening=None):
        self._connections[a, b] = connection = Connection(self, (a, b), listening)
        return connection

    def dial(self):
        seated = [actor for actor in self.actors if actor.table and actor.awake]
        for pair in combinations(seated, 2):
            old = self._connections.get(pair)
            if not (old and old.open) and self.may_link(*pair) and not self.chance(0.3):
                if pair[0].table.id == pair[1].table.id:
                    self.connect(*pair)
                elif self.rng.random() < 0.2:  # calls that fail come less and less often
                    self._call_another_table(*pair)
                    self._call_another_table(*reversed(pair))
        self.clock.after(0.25, self.dial)

    def _call_another_table(self, caller, called):
        known = caller.table and called.table and called.key in caller.table.keys
        if known and (past := called.called_for(caller.table.id)):
            called.answer_a_call(past, caller, Connection(self, (caller, called), [caller]))

    def unplug(self, actor, losing):
        for pair, connection in self._connections.items():
            if actor in pair:
                connection.close(losing)
