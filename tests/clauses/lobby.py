"""The clauses of specs/lobby.md."""

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Assuming, Without, Wrapped

CLAUSES = [
    Clause(
        "LOBBY-2",
        "guesses in parallel",
        "live/lobby/guesses-in-parallel/opener",
        python=Wrapped("Opener.count_guess", lambda _, o: o.code),
    ),
    Clause(
        "LOBBY-6",
        "other nonce",
        "live/lobby/other-nonce/joiner",
        python=Without("terms-do-not-seat-you"),
    ),
    Clause(
        "LOBBY-6",
        "other opener",
        "live/lobby/other-opener/joiner",
        python=Without("terms-name-another-opener"),
    ),
    Clause(
        "LOBBY-6",
        "head start",
        "live/lobby/head-start/joiner",
        python=Without("terms-give-a-head-start"),
    ),
    Clause(
        "LOBBY-6",
        "other opener",
        "live/lobby-2/other-opener/joiner",
        guest=Edit("lobby/proposal", "same(opener.key, openerKey)", "true"),
    ),
    Clause(
        "LOBBY-6",
        "head start",
        "live/lobby-2/head-start/joiner",
        guest=Edit("lobby/proposal", "opening === 0", "true"),
    ),
    Clause(
        "LOBBY-6",
        "other nonce",
        "live/lobby-2/other-nonce/joiner",
        guest=Edit("lobby/proposal", " && same(m.nonce, nonce)", ""),
    ),
    Clause(
        "LOBBY-8",
        "too old for a portless seat",
        "live/lobby-2/too-old-for-a-portless-seat/opener",
        python=Assuming("_Guest.is_portless", "version", False),
    ),
    Clause(
        "LOBBY-9",
        "first terms with a parent",
        "live/lobby-2/first-terms-with-a-parent/joiner",
        python=Without("terms-follow-another-table"),
        guest=Edit("lobby/proposal", "terms.parent === null", "true"),
    ),
    Clause(
        "LOBBY-9",
        "terms above the link",
        "live/lobby-2/terms-above-the-link/joiner",
        python=Without("terms-of-another-version", "Joiner"),
    ),
]
