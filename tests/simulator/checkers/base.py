class Broken(Exception):
    def __init__(self, promise, how):
        super().__init__(f"{promise}: {how}")
        self.promise = promise


class Checker:
    """Hears only of what honest nodes do. It may look at anything, secrets included."""

    promise = ""

    def __init__(self, network):
        self.plan, self.actors, self.clock = network.plan, network.actors, network.clock

    def require(self, condition, how):
        if not condition:
            raise Broken(self.promise, how)

    @property
    def honest(self):
        return [actor for actor in self.actors if actor.honest]

    def is_honest(self, key):
        return any(actor.key == key for actor in self.honest)

    def tables(self):
        """For each table, what each honest node that sat there has of it."""
        found = {}
        for actor in self.honest:
            for table in actor.tables:
                if table.sitting:
                    found.setdefault(table.id, {})[actor] = table
        return found.values()

    def spoke(self, actor, message): ...
    def signed(self, actor, item): ...
    def stored(self, actor): ...
    def logged(self, actor, message): ...
    def told(self, actor, event): ...
    def answered(self, actor, about, answer): ...
    def moved(self, actor, successor): ...
    def guessed(self, actor): ...
    def dropped(self, actor, peer): ...
    def settled(self): ...
