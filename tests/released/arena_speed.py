"""A trivial file's speed in the arena against release 1's: `python -m tests.released.arena_speed`.

A benchmark, not a test. It times whole commands by turns, and checks that their results agree.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.released.copies import RELEASE_1, ROOT, Copy


def measure(copy, bot, hands):
    """Seconds on the clock, seconds of CPU in all its processes, and the `result` line."""
    arguments = ("arena", bot, "random", "--hands", hands, "--jobs", 1, "--json")
    clock, cpu = time.perf_counter(), sum(os.times()[2:4])
    with copy.python("-m", "spar_clients", *arguments, PYTHONDONTWRITEBYTECODE="") as process:
        *_, result = process.stdout
    return time.perf_counter() - clock, sum(os.times()[2:4]) - cpu, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--hands", type=int, default=6000)
    options = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory(prefix="spar-release-") as folder:
        copies = Copy.of_commit(RELEASE_1, Path(folder)), Copy(ROOT)
        (bot := Path(folder) / "bot.py").write_text("def choose(view):\n    return view.legal[0]\n")
        for copy in copies:
            measure(copy, bot, 2)  # compiles it
        for _ in range(options.rounds):
            then, now = (measure(copy, bot, options.hands) for copy in copies)
            assert then[2] == now[2]
            ratios.append((then[0] / now[0], then[1] / now[1]))
            print(f"clock {then[0]:.2f} s to {now[0]:.2f} s, CPU {then[1]:.2f} s to {now[1]:.2f} s")
    clock, cpu = map(median, zip(*ratios, strict=True))
    print(f"{clock:.1f} times as fast on the clock, and {cpu:.1f} times in CPU (medians)")


if __name__ == "__main__":
    main()
