"""`python -m tests.simulator --seeds 1000`, or `--seed 17` to replay one."""

import argparse
import sys
import time
import traceback
from collections import Counter
from contextlib import nullcontext
from pprint import pprint

from tests.simulator.checkers import Broken
from tests.simulator.plan import draw_plan
from tests.simulator.planted import BUGS
from tests.simulator.run import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator")
    parser.add_argument("--seeds", type=int, default=100, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the seed to start from")
    parser.add_argument("--seed", type=int, help="replay this one, and show its plan")
    parser.add_argument("--plant", choices=BUGS, help="run with a bug; the first catch ends it")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    if options.seed is not None:
        seeds = [options.seed]
        pprint(draw_plan(options.seed))
    passed, failed, seen = 0, 0, Counter()
    with BUGS[options.plant]() if options.plant else nullcontext():
        for seed in seeds:
            plan = draw_plan(seed)
            try:
                honest = simulate(plan)
            except Exception as error:
                if not isinstance(error, Broken):
                    traceback.print_exc()
                planted = f" --plant {options.plant}" if options.plant else ""
                print(f"{error}\n  python -m tests.simulator --seed {seed}{planted}", flush=True)
                failed += 1
                if options.plant:
                    break
                continue
            passed += 1
            log = honest[0].sitting.log
            seen[log.fault.kind if log.fault else log.status] += 1
            seen[f"{plan.seats} seats"] += 1
            seen["crashes"] += sum(actor.life - actor.gone for actor in honest)
    print(", ".join(f"{what}: {times}" for what, times in sorted(seen.items())))
    print(f"{time.process_time():.0f} CPU-seconds\n{passed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
