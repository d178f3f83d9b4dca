"""How a table stands, going by its log alone (specs/faults.md, Endings)."""

from dataclasses import replace

from spar_protocol.events import Result
from spar_protocol.printing import spelled_out
from spar_protocol.table.log import Log
from spar_protocol.table.voting.log import VotingLog


def result_of(log: Log) -> Result:
    terms, match, status = log.terms, log.match, log.status
    tally = log.tally
    # Anyone can write terms. Until all have signed them, their openings bind nobody.
    totals = match.by_name(tally.totals if log.agreed else [0] * len(terms.members))
    cheat = None
    if log.fault:
        member = terms.members[log.fault.message.seat]
        cheat = {
            "player": member.name,
            "key": member.key.hex(),
            "step": log.fault.message.step,
            "fault": log.fault.kind,
            "reason": spelled_out(log.fault.kind, {}),
        }
    cut_short = log.referee.step is not None and not log.fault
    result = Result(
        status=status,
        table=terms.table.hex(),
        hands=tally.hands,
        totals=totals,
        winner=None if tally.winner is None else terms.members[tally.winner].name,
        stake=terms.stake,
        balances=totals if terms.stake else None,
        left=terms.names(sorted(log.goodbyes)) if cut_short else (),
        awaited=terms.names(sorted(log.awaited)) if status == "unfinished" else (),
        cheat=cheat,
        keys={member.name: member.key.hex() for member in terms.members},
        agreed=log.agreed,
        openings={member.name: member.opening for member in terms.members if member.opening},
        unaudited=terms.names(sorted(match.unaudited)),
        protocol=terms.version.number,
    )
    return _with_absences(result, log) if isinstance(log, VotingLog) else result


def _with_absences(result: Result, log: VotingLog) -> Result:
    terms, gone, members = log.terms, log.gone, log.terms.members
    earlier = terms.parent.gone if terms.parent else ()
    seated = {member.key: member.name for member in members}
    back = {seated[each.key]: each for each in earlier if each.key in seated and log.agreed}
    return replace(
        result,
        left=terms.names(sorted({*gone, *log.callers})),
        awaited=() if log.ended else terms.names(sorted(log.awaited)),
        parent=terms.parent.table.hex() if terms.parent else None,
        departed={e.name: e.total for e in earlier if e.carried and e.key not in seated},
        out={members[seat].name: how for seat, how in gone.items()},
        voters={members[s].name: terms.names(by) for s in gone if (by := log.voted_out_by(s))},
        forfeits=dict.fromkeys(terms.names(sorted(log.forfeits)), terms.most_cost),
        void=log.void,
        unsettled=terms.stake if log.unsettled else 0,
        acknowledged={name: each.table.hex() for name, each in back.items()},
        acknowledged_totals={name: each.total for name, each in back.items()},
    )
