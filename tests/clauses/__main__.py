"""Plants each mutant and runs its case: `python -m tests.clauses [WORD]...`.

A line such as `guest LINK-6 checks the signature (live/links/impostor/joiner)` names each. Only
those whose line matches every WORD, a regular expression, are run.
"""

import argparse
import re
import sys
from collections import Counter

from tests.clauses import clauses
from tests.clauses.clause import Covered, Unbound
from tests.clauses.trials import escape, run, trials


def count(words):
    table = [c for c in clauses() if all(re.search(word, f"{c} ({c.case})") for word in words)]
    names = {Unbound: "not bound", Covered: "covered by another check"}
    print(len(table), "clauses")
    for node in ("python", "guest"):
        kinds = Counter(names.get(type(getattr(each, node)), "mutants") for each in table)
        print(f"{node}:", ", ".join(f"{number} {kind}" for kind, number in kinds.most_common()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--jobs", type=int, default=4)
    parser.add_argument("--count", action="store_true", help="count the clauses, and run nothing")
    parser.add_argument("--verbose", "-v", action="store_true", help="show how each was caught")
    options = parser.parse_args()
    if options.count:
        return count(options.words)
    chosen = [each for each in trials() if all(re.search(w, str(each)) for w in options.words)]
    escaped = []

    def report(trial, verdict):
        if why := escape(verdict):
            escaped.append(trial)
            print(f"ESCAPED {trial}: {why}", flush=True)
        elif options.verbose:
            print(
                f"caught {trial}: {verdict.expected!s:.150} / {verdict.actual!s:.150}", flush=True
            )

    run(chosen, report, options.jobs)
    print(f"{len(chosen) - len(escaped)} of {len(chosen)} caught")
    return bool(escaped) or not chosen


if __name__ == "__main__":
    sys.exit(main())
