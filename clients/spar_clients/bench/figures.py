"""A measured figure, and the unit that makes figures comparable between machines."""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from btclib_secp256k1 import keys

from spar_protocol.crypto.group import draw_scalar, hash_to_point


class Figure(NamedTuple):
    name: str
    value: float | None
    """None where it cannot be measured here."""
    measure: str
    target: float | None = None
    more_is_better: bool = False
    ms: float | None = None
    """For a figure in units, the same in milliseconds."""

    @property
    def met(self) -> bool | None:
        if self.value is None or self.target is None:
            return None
        return self.value >= self.target if self.more_is_better else self.value <= self.target


def unit() -> float:
    """CPU seconds for one variable-time point multiplication in libsecp256k1."""
    points = [hash_to_point("bench", i) for i in range(100)]
    scalars = [draw_scalar(b"bench", "scalar", i) for i in range(100)]
    return median(cpu(lambda: keys.pubkey_tweak_mul_sum(points, scalars)) for _ in range(7)) / 100


def cpu(work: Callable[[], object]) -> float:
    before = time.process_time()
    work()
    return time.process_time() - before


def in_units(name: str, seconds: Callable[[], float], target: float, rounds: int) -> Figure:
    """The median round. The unit is timed on both sides of each, as machines change speed."""
    results = []
    for _ in range(rounds):
        before, spent = unit(), seconds()
        results.append((2 * spent / (before + unit()), spent))
    units, spent = sorted(results)[rounds // 2]
    return Figure(name, round(units), "units", target, ms=round(spent * 1000, 1))
