"""Every MUST of specs/, clause by clause, with mutants that lack only that clause.

There is one table for each page. A clause that no case can observe stands in specs/conformance.md
instead. A table must not import our own packages at its top, since they load anew for each mutant.
"""

from importlib import import_module

PAGES = ("rules", "encoding", "cryptography", "messages", "faults", "records")
PAGES += ("handshake", "links", "mesh", "lobby", "leaving", "votes", "verdicts", "evening")


def clauses():
    return [each for page in PAGES for each in import_module(f"{__name__}.{page}").CLAUSES]
