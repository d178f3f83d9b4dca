"""`python -m tests.model [NUMBER ...]` searches the numbered tables, or all of them."""

import argparse
import gc
import sys
import time

from tests.model.search import search
from tests.model.tables import QUICK, SLOW

TABLES = dict(enumerate(QUICK + SLOW, start=1))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.model")
    parser.add_argument("numbers", nargs="*", type=int, help=f"from 1 to {len(TABLES)}")
    numbers = parser.parse_args().numbers or list(TABLES)
    if not set(numbers) <= set(TABLES):
        parser.error(f"the tables are numbered from 1 to {len(TABLES)}")
    gc.disable()  # States hold no cycles, and looking for some among millions is slow.
    for number in numbers:
        started = time.perf_counter()
        outcome = search(TABLES[number])
        seconds = time.perf_counter() - started
        print(
            f"{number:2} {outcome.states:9,} states {seconds:6.1f} s  {TABLES[number]}", flush=True
        )
        if outcome.broken_promise:
            sys.exit(f"Broken promise: {outcome.broken_promise}\n{outcome.trace}")


if __name__ == "__main__":
    main()
