"""The vote on a silent seat, as an honest seat follows it, and what the search shows of it.

The rules
---------
T is the seat that may go out. A seat is *active* in a step if no earlier step marks it out. The
*voters* on T are all the other active seats, so the step's `prev` fixes who they are.

1. A step closes when each speaker's place is filled: by its message, by its goodbye, or by a
   *complete drop*, which is `drop(prev, T)` from every voter. With fewer than two voters there
   is no vote. A goodbye and a complete drop put the same mark, `out(T)`, into the next `prev`.
2. A seat may sign a drop at any moment at which T's place alone is empty, as far as it knows.
3. From then on it does not apply T's message, and so signs nothing on that message's branch,
   until it is *released*. It may still apply T's goodbye.
4. A voter that has seen a drop, holds T's message and has not voted to drop T signs a `keep`
   that contains the message. It does so even if it has since closed that step, or has voted to
   drop another seat in it. One keep releases everyone. A keep by T, or by a seat that is not
   active, counts for nothing.
5. A goodbye gives its seat's open step and whether the seat has spoken in it, and names the drops
   that the seat has signed. It stands in for the next message that the seat owes, on any branch
   from there. The seat then signs and certifies nothing more.
6. A voter's goodbye also releases, as a keep would, in every vote for which it names no drop,
   whatever step and branch it was signed at.
7. A complete drop beats T's message, even one that was applied, unless every voter has *followed*
   the message: acked in a later step of its branch, or gone out of that branch by goodbye. T,
   once beaten, signs nothing more.
8. These pairs, signed by one seat, are *proof* against it, and a seat that holds a proof stops:
   two messages at one `prev`; a drop and a keep for one `prev` and T; two drops at one `prev`;
   a goodbye and a message that it stands in for, or a later one; a goodbye and a drop that it
   does not name.
9. A seat's *result* is its log, read on as far as an onlooker could with all that the seat holds.
   So a voter that is never released signs nothing, but reports what the others report.

The promises (`promises.py`)
----------------------------
- agreement: two honest seats never certify a trick on different branches, unless each was voted
  out in the other's log and there is a liar.
- innocence: no honest seat signs a proof against itself.
- finality: no honest seat gives up a trick that it has certified, unless there is a liar, the
  seat is T in rule 7, and one of its voters was voted out on the branch that it gives up.
- progress: with no liars and everything delivered, each seat has finished, left or been voted out.
- one_result: once the honest seats have relayed all that they hold, those that have not left have
  one result, or a proof.
- one_vote_a_step: no step votes out two honest seats without leaving a proof.

Why so few states are enough
----------------------------
- A signature can be delivered to anyone at any later time, so a state holds no queues. A seat
  receives a statement in the move that acts on it. To receive it sooner could only forbid a vote
  or stop the seat, and a seat is always free not to vote and to be slow.
- Liars have no state: whatever they could sign is on offer to each seat at every moment. Their
  goodbye is dated at the step where it stands in, and names every drop. Any other would fill the
  same place and be part of more proofs, or release a voter as their keep does already.
- A keep is signed only while an honest voter lacks an honest release. No other changes what anyone
  can do, and a keep that is put off can be signed later, or is replaced by its seat's goodbye.
- A seat that owes a message moves before the others. Signing sooner takes no move from anyone,
  since delivery can be as late as before.
- Honest seats with no card to play are alike in every rule and promise, so of the states that
  differ by renumbering them, one is explored.

The last two can be turned off, and a test compares the states reached with and without them.

What is left out
----------------
Cryptography, invalid messages, scores and stakes, crashes, windows and other limits on what is
stored, bots that share a vote, and successor tables. A `deal` is taken to behave as an `ack`. The
turn of a seat that is out is skipped. Progress says that nobody is stuck, not how long it takes.

Reading a trace
---------------
`[a.. ++x]` is a log of two steps, with a mark for each seat: seat 0 played card `a`, and then seats
0 and 1 acked (`+`) and seat 2 went out (`x`). A dot is a seat with nothing to say.
"""

from itertools import product
from typing import NamedTuple

from tests.model.statements import DROP, GOODBYE, KEEP, MESSAGE, Statement, find_proof
from tests.model.table import (
    ACK,
    CARD,
    FOLDED,
    OUT,
    Log,
    extends,
    honest_seats,
    is_ack_step,
    is_complete,
    speakers,
    voters,
    with_step,
)

PLAYING = "playing"
LEFT = "left"
VOTED_OUT = "voted out"


class Seat(NamedTuple):
    """All that an honest seat remembers."""

    number: int
    log: Log = ()
    status: str = PLAYING
    signed: frozenset[Statement] = frozenset()
    held: frozenset[Statement] = frozenset()  # What it has acted on.
    certified: tuple[Log, ...] = ()  # Its log as each ack step closed, even if since undone.


class Move(NamedTuple):
    after: Seat
    receives: tuple[Statement, ...] = ()
    is_choice: bool = False  # A player need never vote or leave. All else a node does unasked.


def moves(table, seat, network):
    if seat.status == LEFT:
        return []
    found = list(overturn(table, seat, network))
    if seat.status == PLAYING:
        for action in (speak, vote, keep, close, leave):
            found.extend(action(table, seat, network))
    # A seat that holds a proof stops, which to the others is no different from being slow.
    return [move for move in found if not find_proof(table.rules, move.after.held)]


def owes_message(table, seat):
    return (
        seat.status == PLAYING and seat.number in speakers(table, seat.log) and not has_spoken(seat)
    )


def speak(table, seat, network):
    if owes_message(table, seat):
        mark = ACK if is_ack_step(table, seat.log) else CARD
        yield Move(signing(seat, Statement(MESSAGE, seat.number, seat.log, mark=mark)))


def vote(table, seat, network):
    log = seat.log
    if len(log) >= table.voting_steps:
        return
    for target in speakers(table, log):
        if seat.number not in voters(table, log, target):
            continue
        if has_voted(seat, log, target) or holds_message(seat, log, target):
            continue
        drop = Statement(DROP, seat.number, log, target)
        others = [speaker for speaker in speakers(table, log) if speaker != target]
        for _, received in ways_to_fill(seat, others, network):
            yield Move(signing(holding(seat, received), drop), received, is_choice=True)


def keep(table, seat, network):
    rules = table.rules
    for prev in prevs(seat.log) if rules.keeps_for_closed_steps else [seat.log]:
        for target in speakers(table, prev):
            if not may_keep(table, seat, prev, target):
                continue
            drops = (Statement(DROP, voter, prev, target) for voter in honest_seats(table))
            if network.signed.isdisjoint(drops):
                continue
            for message in network.messages(target, prev):
                if network.signed.isdisjoint(network.releases(message)):
                    ballot = Statement(KEEP, seat.number, prev, target, message.mark)
                    yield Move(signing(holding(seat, [message]), ballot), (message,))


def may_keep(table, seat, prev, target):
    rules = table.rules
    if rules.target_cannot_keep and target == seat.number:
        return False
    if rules.voter_cannot_keep and has_voted(seat, prev, target):
        return False
    return rules.voter_keeps_other_targets or not any(
        has_voted(seat, prev, other) for other in range(table.seats)
    )


def close(table, seat, network):
    log = seat.log
    if is_complete(table, log):
        return
    for marks, received in ways_to_fill(seat, speakers(table, log), network):
        after = with_log(table, holding(seat, received), with_step(table, log, marks))
        barred = [
            each for each in received if each.kind == MESSAGE and has_voted(seat, log, each.seat)
        ]
        if not table.rules.voter_waits:
            barred = []
        for releases in product(*map(network.releases, barred)):
            # Which honest seat released it never matters again, and would multiply the states.
            evidence = [each for each in releases if each.seat in table.liars]
            yield Move(holding(after, evidence), received + releases)


def leave(table, seat, network):
    if is_complete(table, seat.log) or len(network.goodbyes) >= table.goodbyes:
        return
    rules = table.rules
    drops = sorted((each.prev, each.target) for each in seat.signed if each.kind == DROP)
    goodbye = Statement(
        GOODBYE,
        seat.number,
        seat.log,
        spoken=rules.goodbye_says_if_spoken and has_spoken(seat),
        named_drops=tuple(drops) if rules.goodbye_names_drops else (),
    )
    yield Move(signing(seat, goodbye)._replace(status=LEFT), is_choice=True)


def overturn(table, seat, network):
    """Take a complete drop against the seat itself, or against a message that it has applied."""
    if seat.status == PLAYING and seat.number in speakers(table, seat.log):
        for drops in network.complete_drops(seat.number, seat.log):
            yield Move(holding(seat, drops)._replace(status=VOTED_OUT), drops)
    if not table.rules.drop_beats_late_message:
        return
    for index, step in enumerate(seat.log):
        prev = seat.log[:index]
        for target in speakers(table, prev):
            if step[target] in (OUT, FOLDED):
                continue
            for drops in network.complete_drops(target, prev):
                if branch_stands(table, seat, index, target):
                    continue
                after = holding(seat, drops)
                if target == seat.number:
                    yield Move(after._replace(log=prev, status=VOTED_OUT), drops)
                else:
                    marks = {**dict(enumerate(step)), target: OUT}
                    yield Move(after._replace(log=with_step(table, prev, marks)), drops)


def branch_stands(table, seat, index, target):
    """Whether every voter has followed the branch on which the target spoke in step `index`."""
    rules = table.rules
    branch = seat.log[: index + 1 if rules.only_later_steps_follow else index]
    followers = {
        each.seat
        for each in seat.held | seat.signed
        if ((each.kind, each.mark) == (MESSAGE, ACK) and extends(each.prev, branch))
        or (each.kind == GOODBYE and rules.goodbye_follows)
    }
    electorate = voters(table, seat.log[:index], target)
    return rules.followed_branch_stands and followers.issuperset(electorate)


def ways_to_fill(seat, places, network):
    """Each way to fill these places of the open step, short of the seat's own going out."""
    if seat.number in places and not has_spoken(seat):
        return
    for fillers in product(*(network.fillers(place, seat.log) for place in places)):
        marks = {place: mark for place, (mark, _) in zip(places, fillers, strict=True)}
        if marks.get(seat.number) != OUT:
            yield marks, tuple(each for _, statements in fillers for each in statements)


def prevs(log):
    return [log[:length] for length in range(len(log) + 1)]


def has_spoken(seat):
    return any(each.kind == MESSAGE and each.prev == seat.log for each in seat.signed)


def has_voted(seat, prev, target):
    return Statement(DROP, seat.number, prev, target) in seat.signed


def holds_message(seat, prev, author):
    """Whether it holds the author's message at `prev`, or a goodbye that it took for one."""
    return any(
        each.seat == author and (each.kind == GOODBYE or (each.kind, each.prev) == (MESSAGE, prev))
        for each in seat.held
    )


def signing(seat, statement):
    return seat._replace(signed=seat.signed | {statement})


def holding(seat, statements):
    return seat._replace(held=seat.held.union(statements))


def with_log(table, seat, log):
    certified = (*seat.certified, log) if is_ack_step(table, log[:-1]) else seat.certified
    return seat._replace(log=log, certified=certified)
