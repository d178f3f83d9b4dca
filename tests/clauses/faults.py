"""The clauses of specs/faults.md."""

from dataclasses import replace

from tests.clauses.clause import Clause, Edit
from tests.clauses.mutating import Without, Wrapped, trusting


def no_rival(real, log, message):
    rival = real(log, message)
    return rival if rival and rival.body == message.body else None


def all_spoke_earlier(real, log, step):
    return tuple(log.terms.seats) if step < log.step else real(log, step)


def goodbye_anywhere(real, log, goodbye):
    return real(log, replace(goodbye, step=log.step, prev=log.prev))


CLAUSES = [
    Clause(
        "FAULT-1", "two cards", "records/cheat/two-cards", python=Wrapped("Log._rival", no_rival)
    ),
    Clause(
        "FAULT-1",
        "two cards",
        "records-2/cheat/two-cards",
        guest=Edit("log/log", "return this.prove(fork(other, message))", "{}"),
    ),
    Clause(
        "FAULT-3",
        "unknown prev",
        "records/damaged/unknown-prev",
        python=Wrapped("Log.has_opened", lambda _, log, n, __: n <= log.step),
    ),
    Clause(
        "FAULT-3",
        "unknown prev",
        "live/table-2/unknown-prev/joiner",
        guest=Edit("log/log", 'return "unknown-prev";', ";"),
    ),
    Clause(
        "FAULT-4",
        "out of turn earlier",
        "records/cheat/out-of-turn-earlier",
        python=Wrapped("Log.speakers_in", all_spoke_earlier),
    ),
    Clause(
        "FAULT-4",
        "out of turn",
        "records-2/cheat/out-of-turn",
        guest=Edit("log/log", "!step.speakers.includes(seat)", "false"),
    ),
    Clause(
        "FAULT-5",
        "fork of two logs",
        "records/damaged/fork-of-two-logs",
        python=Without("fork-of-two-places"),
    ),
    Clause(
        "FAULT-5",
        "fork of one message",
        "records/damaged/fork-of-one-message",
        python=Without("fork-of-one-message"),
    ),
    Clause(
        "FAULT-5",
        "fork half signed",
        "records/damaged/fork-half-signed",
        python=trusting("Log._add_fork", lambda fork: fork.second),
    ),
    Clause(
        "FAULT-5",
        "fork other half signed",
        "records/damaged/fork-other-half-signed",
        python=trusting("Log._add_fork", lambda fork: fork.first),
    ),
    Clause(
        "FAULT-6",
        "goodbye on another log",
        "records/damaged/goodbye-on-another-log",
        python=Wrapped("Log._add_goodbye", goodbye_anywhere),
    ),
]
