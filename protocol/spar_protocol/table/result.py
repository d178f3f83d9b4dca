"""How a table stands, going by its log alone (specs/faults.md, Endings)."""

from spar_protocol.events import Result
from spar_protocol.printing import spelled_out
from spar_protocol.table.log import Log


def result_of(log: Log) -> Result:
    terms, match, status = log.terms, log.match, log.status
    tally = match.tally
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
    return Result(
        status=status,
        table=terms.table.hex(),
        hands=tally.hands,
        totals=totals,
        winner=None if tally.winner is None else terms.members[tally.winner].name,
        stake=terms.stake,
        balances=totals if terms.stake else None,
        left=terms.names(sorted(log.goodbyes)) if cut_short else (),
        awaited=terms.names(sorted(log.referee.owing)) if status == "unfinished" else (),
        cheat=cheat,
        keys={member.name: member.key.hex() for member in terms.members},
        agreed=log.agreed,
        openings={member.name: member.opening for member in terms.members if member.opening},
        unaudited=terms.names(sorted(match.unaudited)),
    )
