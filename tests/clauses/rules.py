"""The clauses of specs/rules.md."""

from tests.clauses.clause import Clause
from tests.clauses.mutating import skipped

CLAUSES = [
    Clause(
        "RULE-28",
        "points without a stake",
        "terms-2/points-without-a-stake",
        python=skipped("check_payout"),
    ),
]
