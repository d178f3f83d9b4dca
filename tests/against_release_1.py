"""A four-seat hand's CPU, as a share of release 1's: `python -m tests.against_release_1`.

A benchmark, not a test. Each version plays a table of four node processes, at the same time and on
the same core, so that both meet the same noise. It needs Linux and the git history.
"""

import argparse
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from spar_clients.bench.table import cpu_per_hand
from tests.released.copies import RELEASE_1, ROOT, Copy


def measure(copy: Copy, hands: int) -> float:
    return cpu_per_hand(hands, {**os.environ, "PYTHONPATH": copy.path})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--hands", type=int, default=20, help="measured in each round")
    parser.add_argument("--commit", default=RELEASE_1, help="to compare with, if not release 1")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the nodes inherit it
    ratios = []
    with tempfile.TemporaryDirectory(prefix="spar-release-") as old, ThreadPoolExecutor() as pool:
        copies = Copy.of_commit(options.commit, Path(old)), Copy(ROOT)
        for _ in range(options.rounds):
            then, now = pool.map(measure, copies, [options.hands] * 2)
            ratios.append(now / then)
            print(f"{1000 * now:.0f} ms against {1000 * then:.0f} ms: {now / then:.3f}", flush=True)
    print(f"ratio {median(ratios):.3f} (median; from {min(ratios):.3f} to {max(ratios):.3f})")


if __name__ == "__main__":
    main()
