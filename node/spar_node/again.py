"""Agreeing on a new table once one is over: a rematch, or playing on (specs/lobby.md)."""

import os
from collections.abc import Iterable

import trio

from spar_node import limits
from spar_node.events import Notice, PlayAgain
from spar_node.player import Player
from spar_node.table import Action, Table
from spar_protocol import Result
from spar_protocol.table.seat import nonce_of
from spar_protocol.wire.terms import Terms


def _company(terms: Terms, seats: Iterable[int]) -> list[int]:
    """A bot goes only where its runner does."""
    present = {None, *seats}
    return [s for s in terms.seats if s in present and terms.members[s].runner in present]


async def next_table(table: Table, player: Player, result: Result) -> tuple[Terms, bytes] | None:
    """The new terms and our secret for them, if we and at least one other say yes."""
    sitting, me = table.sitting, table.sitting.seat.index
    terms, standing = sitting.seat.terms, sitting.log.referee.standing
    out = sitting.forfeited | {s for s in terms.seats if terms.members[s].name in result.awaited}
    invited = _company(terms, set(terms.seats) - out)
    if me not in invited or len(invited) < 2 or (standing.decided and not sitting.ended):
        return None
    # The log can still move while people decide. What they are asked about must not.
    totals, played = None if standing.decided else standing.totals[:], standing.hands
    proposal = PlayAgain(terms.names(invited), standing.decided, limits.PLAY_AGAIN)
    secret, since = os.urandom(32), table.beats
    said: list[bool] = []

    async def answer() -> Action:
        yes = False
        with trio.move_on_after(limits.PLAY_AGAIN):
            yes = await player.play_again(proposal)

        def say() -> None:
            sitting.answer(nonce_of(secret) if yes else None)
            said.append(yes)

        return say

    async with trio.open_nursery() as nursery:
        nursery.start_soon(table.ask, answer)
        while True:
            await table.advance()
            answers = sitting.peers.answers
            nonces = {seat: nonce for seat in invited if (nonce := answers.get(seat))}
            # A little longer than the others may take, so that all see the same answers.
            in_time = (table.beats - since) * limits.HEARTBEAT < limits.PLAY_AGAIN + limits.LINGER
            undecided = [
                s for s in invited if s not in answers and sitting.peers.reaches(s) and in_time
            ]
            company = _company(terms, {me, *nonces, *undecided})
            hopeless = said == [False] or me not in company or len(company) < 2
            if hopeless or (said and not undecided):
                break
        nursery.cancel_scope.cancel()
    if hopeless or nonces.get(me) != nonce_of(secret):
        if said == [True]:
            player.notice(Notice("Nobody else is staying for another table."))
        return None
    return terms.successor({seat: nonces[seat] for seat in company}, totals, played), secret
