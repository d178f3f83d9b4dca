"""The clauses of specs/records.md."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Assuming, Without

CLAUSES = [
    Clause("REC-2", "message twice", "records/damaged/message-twice", python=Without("bad-item")),
    Clause(
        "REC-3",
        "after the verdict",
        "records/damaged/after-the-verdict",
        python=Without("item-after-the-proof-of-cheating"),
    ),
    Clause(
        "REC-3",
        "after the verdict",
        "records-2/damaged/after-the-verdict",
        guest=Edit("log/record", "log.verdict === null && ", ""),
    ),
    Clause(
        "REC-4",
        "magic of version 1",
        "records-2/damaged/magic-of-version-1",
        python=Without("terms-of-another-version", within="RecordReader"),
    ),
    Clause(
        "REC-4", "goodbye", "records-2/damaged/goodbye", python=Without("frame-of-another-version")
    ),
    Clause(
        "REC-4", "keep", "records-2/damaged/keep", python=Assuming("_is_in_place", "is_drop", True)
    ),
    Clause(
        "REC-4",
        "early fold",
        "records-2/damaged/early-fold",
        python=Assuming("_is_in_place", "Signed", True),
    ),
    Clause(
        "REC-4",
        "drop for a closed step",
        "records-2/damaged/drop-for-a-closed-step",
        python=Assuming("_is_in_place", "step ==", True),
    ),
    Clause(
        "REC-4",
        "drop on a seat that has spoken",
        "records-2/damaged/drop-on-a-seat-that-has-spoken",
        python=Assuming("_is_in_place", "awaited", True),
    ),
    Clause(
        "REC-4",
        "fold twice",
        "records-2/damaged/fold-twice",
        python=Assuming("VotingLog._add_fold", "is_same", False),
    ),
    Clause(
        "REC-4",
        "drop twice",
        "records-2/damaged/drop-twice",
        python=Assuming("VotingLog._add_ballot", "is_same", False),
    ),
]
