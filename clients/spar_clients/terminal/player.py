"""A person's seat: the node's events go to the screen, and its questions to the prompt."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import Self

import trio

from spar_clients.narrator import Narrator
from spar_clients.terminal import answers
from spar_clients.terminal.coach import Coach, welcome
from spar_clients.terminal.dialogue import Dialogue, Question
from spar_clients.terminal.screens import screen_for
from spar_clients.terminal.state import State
from spar_node import Lobby, Offer, Opened, PlayAgain, Player, Unreachable, Waiting
from spar_protocol import Card, Dealt, Event, Result, Seated, View


class TerminalPlayer(Player):
    """Use as `async with TerminalPlayer() as player:`.

    `teach` is for a table of one's own bots: it gives tips, and has no lobby and no clock.
    With `json` it draws on standard error, and standard output is the caller's.
    """

    def __init__(self, stones: bool = False, teach: bool = False, json: bool = False) -> None:
        self._screen = screen_for(sys.stderr if json else sys.stdout, stones)
        self._state = State(timed=not teach)
        self._dialogue = Dialogue(self._screen, self._state)
        self._narrator = Narrator(self._screen.signs)
        self._coach = Coach() if teach else None
        self._session = self._open()

    async def __aenter__(self) -> Self:
        await self._session.__aenter__()
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        tb: TracebackType | None,
    ) -> bool | None:
        return await self._session.__aexit__(kind, error, tb)

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[None]:
        try:
            async with trio.open_nursery() as nursery:
                with self._screen.opened(nursery):
                    nursery.start_soon(self._dialogue.listen)
                    yield
                    nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            if self._state.in_play and group.subgroup(KeyboardInterrupt):
                self._screen.write(["", "Your seat is kept. To take it again: spar resume"])
            if len(group.exceptions) > 1:
                raise
            lone = group.exceptions[0]  # the caller did not ask for a nursery
            raise lone from lone.__cause__

    def notice(self, event: Event) -> None:
        if isinstance(event, Offer | PlayAgain):
            return  # shown with their questions
        if self._coach and isinstance(event, Opened | Lobby):
            return
        in_place = self._screen.in_place
        shown = replace(event, cards=()) if in_place and isinstance(event, Dealt) else event
        lines = self._narrator.tell(shown)
        if isinstance(event, Seated) and self._state.table is None:
            lines += [welcome(event.rules)] if self._coach else []
            lines.append("At any time you can type help, rules, score, hint or quit.")
        if isinstance(event, Seated):
            lines.insert(0, "")
        if isinstance(event, Result):
            self._dialogue.withdraw()
        self._state.note(event, lines)
        passing = isinstance(event, Lobby | Waiting)
        if not (passing and (in_place or self._dialogue.asked)):
            self._screen.write(lines)
        self._dialogue.changed()

    def see(self, view: View) -> None:
        self._state.view = view
        self._dialogue.changed()

    async def choose(self, view: View) -> Card:
        self._state.view = view
        read = partial(answers.read_play, view, self._screen.signs)
        tip = self._coach.tip(view) if self._coach else ""
        card = await self._dialogue.ask(Question("Your card: ", read, view, tip))
        if card is None:
            raise Unreachable(
                "input ended on your turn; your seat is kept, and `spar resume` takes it again"
            )
        return card

    async def accept(self, offer: Offer) -> bool:
        self._state.offer = offer
        if self._coach:
            return True
        self._screen.write([*self._state.rules(), "", *self._narrator.tell(offer)])
        prompt = "Play on these terms? (y/n) "
        yes = await self._dialogue.ask(Question(prompt, answers.read_yes_or_no, if_quitting=False))
        if yes is None:
            raise Unreachable("input ended before you accepted the terms, so nothing was signed")
        return yes

    async def play_again(self, proposal: PlayAgain) -> bool:
        self._screen.write(["", *self._narrator.tell(proposal)])
        if self._state.stalled and not proposal.rematch:
            self._screen.write(["To resume the stalled table instead, answer n."])
        prompt = "Play again? (y/n) " if proposal.rematch else "Play on? (y/n) "
        # A script cannot know how long a match will be, so the lines it has left over mean no.
        read = answers.is_yes if self._dialogue.scripted else answers.read_yes_or_no
        self._state.start_clock()
        self._state.deadline = int(proposal.seconds)
        try:
            yes = bool(await self._dialogue.ask(Question(prompt, read, if_quitting=False)))
        finally:
            self._state.since, self._state.deadline = None, 0
        self._state.gathering = yes
        self._dialogue.changed()
        return yes

    async def until_leaving(self) -> None:
        self._state.in_play = True
        self._dialogue.changed()
        await self._dialogue.until(lambda: self._state.leaving)
