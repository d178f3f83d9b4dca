"""Simulated time, and links that keep order as TCP does until they break."""

import heapq
from itertools import combinations, count


class Clock:
    def __init__(self):
        self.now = 0.0
        self._due = []
        self._order = count()

    def at(self, when, action, *arguments):
        heapq.heappush(self._due, (when, next(self._order), action, arguments))

    def tick(self):
        self.now, _, action, arguments = heapq.heappop(self._due)
        action(*arguments)


class Connection:
    def __init__(self, network, ends):
        self.ends = ends
        self.made = network.clock.now
        self.open = True
        self._network = network
        self._losing = False
        self._lives = {end: end.life for end in ends}
        self._last = dict.fromkeys(ends, 0.0)
        for end in ends:
            self._carry(end, end.link_up, self)

    def other(self, end):
        return self.ends[self.ends[0] is end]

    def _carry(self, end, action, *arguments, extra=0.0):
        network = self._network
        self._last[end] = max(self._last[end], network.clock.now + network.delay() + extra)
        network.clock.at(self._last[end], self._arrive, end, action, arguments)

    def _arrive(self, end, action, arguments):
        if end.life == self._lives[end] and end.running:
            action(*arguments)

    def send(self, sender, frame):
        network, end = self._network, self.other(sender)
        if self.open:
            for _ in range(1 + network.chance(network.plan.duplicates)):
                self._carry(end, self._deliver, end, frame)
            if network.chance(network.plan.cuts):
                self.close(losing=True)
            if network.chance(network.plan.partitions):
                network.partition()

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
        self.stormy = True
        self.actors = []
        self._connections = {}
        self._island, self._healed = set(), 0.0

    def chance(self, probability):
        return self.stormy and self.rng.random() < probability

    def delay(self):
        return min(self.rng.expovariate(1 / self.plan.delay), 2)

    def partition(self):
        seats = range(self.plan.seats)
        self._island = set(self.rng.sample(seats, self.rng.randint(1, len(seats) - 1)))
        self._healed = self.clock.now + self.rng.uniform(0.5, 8)
        for pair, connection in self._connections.items():
            if not self._may_link(*pair):
                connection.close(losing=True)

    def _may_link(self, a, b):
        parted = (a.index in self._island) != (b.index in self._island)
        if parted and self.stormy and self.clock.now < self._healed:
            return False
        one_world = a.side == b.side or not self.plan.fork or (a.honest and b.honest)
        allowed = frozenset((a.index, b.index)) not in self.plan.blocked
        return a.running and b.running and a.index != b.index and one_world and allowed

    def dial(self):
        for pair in combinations(self.actors, 2):
            old = self._connections.get(pair)
            if not (old and old.open) and self._may_link(*pair) and not self.chance(0.3):
                self._connections[pair] = Connection(self, pair)
        self.clock.at(self.clock.now + 0.25, self.dial)

    def unplug(self, actor, losing):
        for pair, connection in self._connections.items():
            if actor in pair:
                connection.close(losing)
