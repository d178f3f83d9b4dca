"""What must hold in every state. Each check returns what is wrong, or None."""

from itertools import combinations

from tests.model.network import Network
from tests.model.statements import find_proof
from tests.model.table import OUT, extends, is_complete, show_log, speakers, voters, with_step
from tests.model.vote import LEFT, PLAYING, VOTED_OUT


def agreement(table, seats, moves):
    for one, other in combinations(seats, 2):
        for ours in one.certified:
            for theirs in other.certified:
                # Acks sign the prev of their step, so that is what they certify.
                if len(ours) != len(theirs) or ours[:-1] == theirs[:-1]:
                    continue
                if not (
                    table.liars
                    and was_voted_out(table, other.number, one, ours)
                    and was_voted_out(table, one.number, other, theirs)
                ):
                    return (
                        f"seat {one.number} certified {show_log(ours)} "
                        f"and seat {other.number} certified {show_log(theirs)}"
                    )
    return None


def innocence(table, seats, moves):
    for seat in seats:
        if proof := find_proof(table.rules, seat.signed):
            return f"an honest seat is convicted by {proof[0]} and {proof[1]}"
    return None


def finality(table, seats, moves):
    for seat in seats:
        for log in seat.certified:
            if extends(seat.log, log[:-1]):
                continue
            lost_a_voter = any(
                was_voted_out(table, voter, seat, log)
                for voter in voters(table, seat.log, seat.number)
            )
            if not (table.liars and seat.status == VOTED_OUT and lost_a_voter):
                return f"seat {seat.number} certified {show_log(log)} and then gave it up"
    return None


def progress(table, seats, moves):
    if table.liars or not is_at_rest(moves, pooled(seats)):
        return None
    for seat in seats:
        if seat.status == PLAYING and not is_complete(table, seat.log):
            return f"all is delivered, and seat {seat.number} is stuck at {show_log(seat.log)}"
    return None


def one_result(table, seats, moves):
    pool = pooled(seats)
    if not is_at_rest(moves, pool) or find_proof(table.rules, pool):
        return None
    network = Network(table, pool)
    results = {seat.number: result(table, seat, network) for seat in seats if seat.status != LEFT}
    if len(set(results.values())) <= 1:
        return None
    reports = ", ".join(f"seat {seat} reports {show_log(log)}" for seat, log in results.items())
    return f"all is delivered, there is no proof, and {reports}"


def one_vote_a_step(table, seats, moves):
    ousted = [seat for seat in seats if seat.status == VOTED_OUT]
    for one, other in combinations(ousted, 2):
        if one.log == other.log and not find_proof(table.rules, pooled(seats)):
            return f"seats {one.number} and {other.number} are both out, and there is no proof"
    return None


PROMISES = (agreement, innocence, finality, progress, one_result, one_vote_a_step)


def was_voted_out(table, target, witness, log):
    evidence = Network(table, witness.held)
    return any(
        step[target] == OUT and evidence.complete_drops(target, log[:index])
        for index, step in enumerate(log)
    )


def pooled(seats):
    """What every honest seat has once they have relayed all that they hold."""
    return frozenset().union(*(seat.signed for seat in seats), *(seat.held for seat in seats))


def is_at_rest(moves, pool):
    """Whether nothing more happens unless a player chooses to act or a liar signs something new."""
    return all(move.is_choice or not pool.issuperset(move.receives) for move in moves)


def result(table, seat, network):
    """The log that a seat reports: its own, and then as far as an onlooker could follow it."""
    log = seat.log
    if seat.status == PLAYING and not table.rules.waiting_voter_reads_on:
        return log
    while not is_complete(table, log):
        fillers = {speaker: network.fillers(speaker, log) for speaker in speakers(table, log)}
        if not all(fillers.values()):
            break
        # A complete drop comes first among the fillers, and so beats the message.
        log = with_step(table, log, {speaker: ways[0][0] for speaker, ways in fillers.items()})
    return log
