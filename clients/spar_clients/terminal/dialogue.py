"""The prompt: typed lines become answers, or commands that work with or without a question."""

import math

import trio

from spar_clients.session.person import Person, Question
from spar_clients.terminal import answers
from spar_clients.terminal.drawing import Scene
from spar_clients.terminal.keyboard import Keyboard, is_interactive
from spar_clients.terminal.screens import Screen
from spar_clients.text import prompt, status, tips
from spar_clients.text.errors import describe
from spar_node import Silence
from spar_protocol import BadInput, Card

MAX_MISTAKES = 1000
"""At one question. Only a runaway script gets there, and its input then counts as ended."""
BELL_AFTER = 5
"""Seconds since the person's last line, after which they may have looked away."""


def _is_in_play(question: Question) -> bool:
    return bool(question.view) or isinstance(question.about, Silence)


class Dialogue:
    """Reads the keyboard for a `Person`, replies on the screen, and keeps its scene current."""

    def __init__(self, screen: Screen, person: Person) -> None:
        self._screen, self._person, self._state = screen, person, person.state
        self._scripted = not is_interactive()
        self._keyboard = Keyboard(editing=screen.in_place)
        self._confirming = False
        self._cost = ""
        """What we have last said that quitting costs."""
        self._mistakes = 0
        self._listening = trio.CancelScope()
        self._last_heard = math.inf

    def begin(self, question: Question) -> None:
        self._mistakes = 0
        if trio.current_time() - self._last_heard >= BELL_AFTER:
            self._screen.ring()
        # The answer to "Really quit?" must not be taken for a card or a vote.
        if not (self._confirming and _is_in_play(question)):
            self.withdraw()

    def withdraw(self) -> None:
        """Drop a remark, or a question about quitting, that events have overtaken."""
        self._confirming = False
        self._screen.remark("")

    def redraw(self) -> None:
        state, question = self._state, self._person.question
        asking = prompt.question(question.about) if question else ""
        tip = ""
        if self._confirming:
            asking = prompt.really_quit(bool(state.goes_on))
            self._say_the_cost()
        if question is None or isinstance(question.about, Silence):
            line = status.awaited(state.awaited)
        elif question.view:
            line = status.turn_status(question.view)
            tip = tips.tip(*question.lesson, question.view) if question.lesson else ""
        else:
            line = "" if state.since is None else status.your_answer()
        scene = Scene(
            table=state.table,
            hand=state.hand,
            view=state.view,
            choosing=bool(question and question.view),
            status=line,
            since=None if state.leaving else state.since,
            limit=state.limit,
            tip=tip,
            prompt=asking,
            typed=self._keyboard.typed,
        )
        self._screen.show(scene)

    def _say_the_cost(self) -> None:
        """Again whenever it changes, since play goes on while the person thinks."""
        state = self._state
        if terms := state.goes_on:
            cost = "\n".join(prompt.ways_to_leave(terms, state.holds_cards))
        elif state.in_play:
            cost = prompt.forfeit(state.own_balance)
        else:
            cost = prompt.remark("nothing-to-forfeit")
        if cost != self._cost:
            self._cost = cost
            self._screen.remark(cost)

    async def listen(self) -> None:
        self._last_heard = trio.current_time()
        with self._listening:
            await self._keyboard.read(self._take, self.redraw)
        self._confirming = False
        if self._screen.in_place:
            self._remark("input-ended")
        self._person.end_input()

    async def _take(self, line: str) -> None:
        command = answers.read_command(line)
        # A script's answer waits for its question. A person's must not: they chose it too early.
        if self._scripted:
            await self._until_due(line, command)
        self._last_heard = trio.current_time()
        self._screen.entered(line)
        if self._confirming:
            self._confirm(line)
        elif command:
            await self._obey(command)
        elif question := self._person.question:
            await self._answer(question, line)
        elif line.strip():
            self._remark("not-your-turn" if self._state.in_play else "no-question")
        self.redraw()

    async def _until_due(self, line: str, command: str | None) -> None:
        """A script cannot foresee a vote, so only a yes or no written after the question is one."""
        person, seen = self._person, self._person.question
        while True:
            await person.until(lambda: self._is_due(command))
            question = person.question
            is_vote = question and isinstance(question.about, Silence)
            is_meant = question is seen and answers.is_yes_or_no(line)
            if command or self._confirming or not is_vote or is_meant:
                return
            person.answer(False)

    def _is_due(self, command: str | None) -> bool:
        if self._confirming or self._person.question:
            return True
        if command == "quit":
            return self._state.in_play and not self._state.leaving
        return command is not None and self._state.table is not None

    async def _answer(self, question: Question, line: str) -> None:
        try:
            if line.strip():
                self._person.answer(self._read(question, line))
                return
        except BadInput as mistake:
            self._screen.remark(describe(mistake))
        self._mistakes += 1
        if self._mistakes >= MAX_MISTAKES:
            self._listening.cancel()
            await trio.lowlevel.checkpoint()

    def _read(self, question: Question, line: str) -> Card | bool:
        if question.view:
            return answers.read_play(question.view, self._screen.signs, line)
        # A script cannot know how long a match will be, so the lines it has left over mean no.
        if self._scripted and question.seconds:
            return answers.is_yes(line)
        return answers.read_yes_or_no(line)

    async def _obey(self, command: str) -> None:
        state, question = self._state, self._person.question
        if command == "help":
            lobby = prompt.lobby_commands(has_played=state.table is not None)
            self._screen.write(prompt.commands() if state.in_play else lobby)
        elif command == "rules":
            self._screen.write(prompt.rules(state.terms))
        elif command == "score":
            self._screen.write(self._score())
        elif command == "hint":
            await self._hint()
        elif question and not _is_in_play(question):
            self._person.answer(False)  # here quitting costs nothing
        else:
            self._confirming, self._cost = True, ""

    async def _hint(self) -> None:
        try:
            if not await self._person.ask_for_hint():
                self._remark("hint-later")
        except BadInput as refusal:
            self._screen.remark(describe(refusal))

    def _score(self) -> list[str]:
        state, signs = self._state, self._screen.signs
        if state.table is None:
            return [prompt.remark("no-score")]
        last = prompt.last_hand(state.table, *state.last_hand) if state.last_hand else []
        return ["", *last, *prompt.score(state.table, state.totals, state.in_play, signs)]

    def _confirm(self, line: str) -> None:
        self._confirming = False
        if answers.is_now(line):
            self._person.leave()
        elif answers.is_after(line) and self._state.goes_on:
            self._screen.write([prompt.remark("last-hand")])
            self._person.call_last_hand()
        else:
            self._remark("last-hand" if self._state.calling else "staying")

    def _remark(self, name: str) -> None:
        self._screen.remark(prompt.remark(name))
