"""The clauses of specs/encoding.md."""

from tests.clauses.clause import Clause
from tests.clauses.mutating import Without

CLAUSES = [
    Clause(
        "ENC-1", "signed 128", "encoding/signed-128", python=Without("not-in-the-shortest-form")
    ),
    Clause("ENC-2", "true", "encoding/true", python=Without("type-not-allowed")),
    Clause("ENC-4", "nine deep", "encoding/nine-deep", python=Without("arrays-nested-too-deep")),
    Clause("ENC-4", "too long", "encoding/too-long", python=Without("value-too-long")),
    Clause(
        "ENC-4",
        "integer too big",
        "encoding/integer-too-big",
        python=Without("expected-an-integer"),
    ),
]
