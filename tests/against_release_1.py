"""A four-seat hand's CPU, as a share of release 1's: `python -m tests.against_release_1`.

A benchmark, not a test. Each version plays a table of four node processes, at the same time and on
the same core, so that both meet the same noise. It needs Linux and the git history.
"""

import argparse
import io
import os
import subprocess
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from spar_clients.bench.table import cpu_per_hand

RELEASE_1 = "d0bb2fc"
ROOT = Path(__file__).parent.parent
FOLDERS = ("protocol", "node", "clients")


def unpack(commit: str, into: Path) -> None:
    command = ["git", "archive", "--format=zip", commit, *FOLDERS]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(into)


def measure(root: Path, hands: int) -> float:
    path = os.pathsep.join(str(root / folder) for folder in FOLDERS)
    return cpu_per_hand(hands, {**os.environ, "PYTHONPATH": path})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--hands", type=int, default=20, help="measured in each round")
    parser.add_argument("--commit", default=RELEASE_1, help="to compare with, if not release 1")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the nodes inherit it
    ratios = []
    with tempfile.TemporaryDirectory(prefix="spar-release-") as old, ThreadPoolExecutor() as pool:
        unpack(options.commit, Path(old))
        for _ in range(options.rounds):
            then, now = pool.map(measure, (Path(old), ROOT), [options.hands] * 2)
            ratios.append(now / then)
            print(f"{1000 * now:.0f} ms against {1000 * then:.0f} ms: {now / then:.3f}", flush=True)
    print(f"ratio {median(ratios):.3f} (median; from {min(ratios):.3f} to {max(ratios):.3f})")


if __name__ == "__main__":
    main()
