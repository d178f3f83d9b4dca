"""Time at a table. It is always an argument: nothing here reads a clock."""

from spar_protocol import limits


class AwakeTime:
    """Seconds that this node has been running, so that we never wake to call others late."""

    def __init__(self) -> None:
        self.now = 0.0
        self._last: float | None = None

    def tick(self, now: float) -> None:
        if self._last is not None:
            # A longer gap means that the machine slept, or that the process was stopped.
            self.now += min(now - self._last, 2 * limits.TICK)
        self._last = now


class StallClock:
    """How long we have been waiting for the same thing (specs/faults.md, FAULT-9)."""

    def __init__(self) -> None:
        self._awaited: object = None
        self._since = 0.0

    def waited(self, awaited: object, now: float) -> float:
        """Starts again when `awaited` changes. It never errs on the long side."""
        if awaited != self._awaited:
            # `now` is the time of the last tick, so the change may be up to a tick later.
            self._awaited, self._since = awaited, now + limits.TICK
        return now - self._since


class Allowance:
    """How often others may make us do something: `most` at once, then once `every` so long."""

    def __init__(self, most: int, every: float) -> None:
        self._most, self._every = most, every
        self._left, self._when = float(most), 0.0

    def take(self, now: float) -> bool:
        self._left = min(self._most, self._left + (now - self._when) / self._every)
        self._when = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
