"""The prompt: one open question at most, and commands that work whether there is one or not."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import trio

from spar_clients.terminal import answers
from spar_clients.terminal.drawing import Scene, turn_status
from spar_clients.terminal.keyboard import Keyboard, is_interactive
from spar_clients.terminal.screens import Screen
from spar_clients.terminal.state import State
from spar_clients.wording import card_name
from spar_node import Unreachable
from spar_protocol import BadInput, View

MAX_MISTAKES = 1000
"""At one question. Only a runaway script gets there, and its input then counts as ended."""

Answer = TypeVar("Answer")


@dataclass
class Question(Generic[Answer]):
    prompt: str
    read: Callable[[str], Answer]
    view: View | None = None
    """Set when the question is which card to play."""
    tip: str = ""
    if_quitting: Answer | None = None
    """The answer that `quit` gives, where it costs nothing."""
    answer: Answer | None = None
    mistakes: int = 0


class Dialogue:
    def __init__(self, screen: Screen, state: State) -> None:
        self.scripted = not is_interactive()
        self._screen, self._state = screen, state
        self._keyboard = Keyboard(editing=screen.in_place)
        self._question: Question[Any] | None = None
        self._hint_wanted = self._confirming = self._ended = False
        self._listening = trio.CancelScope()
        self._change = trio.Event()

    @property
    def asked(self) -> Question[Any] | None:
        """The question that still wants an answer."""
        question = self._question
        return (
            question if question and question.answer is None and not self._state.leaving else None
        )

    async def ask(self, question: Question[Answer]) -> Answer | None:
        """None if the input ends first."""
        if question.view is None or not self._confirming:
            self.withdraw()
        if question.view and self._hint_wanted:
            await self._hint(question.view)
        self._question = question
        try:
            self.changed()
            await self.until(
                lambda: question.answer is not None or (self._ended and not self._state.leaving)
            )
            return question.answer
        finally:
            self._question = None
            self.changed()

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._change.wait()

    def withdraw(self) -> None:
        """Drop a remark, or a question about quitting, that events have overtaken."""
        self._confirming = False
        self._screen.remark("")

    def changed(self) -> None:
        self._change.set()
        self._change = trio.Event()
        state, question = self._state, self.asked
        if question is None:
            status = state.awaited()
        elif question.view:
            status = turn_status(question.view)
        else:
            status = "" if state.since is None else "Waiting for your answer"
        prompt = question.prompt if question else ""
        scene = Scene(
            table=state.table,
            hand=state.hand,
            view=state.view,
            choosing=bool(question and question.view),
            status=status,
            since=state.since,
            limit=state.limit,
            tip=question.tip if question else "",
            prompt="Really quit? (y/n) " if self._confirming else prompt,
            typed=self._keyboard.typed,
        )
        self._screen.show(scene)

    async def listen(self) -> None:
        with self._listening:
            await self._keyboard.read(self._take, self.changed)
        self._ended, self._confirming = True, False
        if self._screen.in_place:
            self._screen.remark("Input has ended. Spar will stop when it next needs an answer.")
        self.changed()

    async def _take(self, line: str) -> None:
        command = answers.read_command(line)
        # A script's answer waits for its question. A person's must not: they chose it too early.
        if self.scripted:
            await self.until(lambda: self._is_due(command))
        self._screen.entered(line)
        if self._confirming:
            self._confirm(answers.is_yes(line))
        elif command:
            await self._obey(command)
        elif self.asked:
            await self._answer(self.asked, line)
        elif line.strip():
            wait = "It is not your turn" if self._state.in_play else "There is nothing to answer"
            self._screen.remark(f"{wait}. You can type help, rules, score, hint or quit.")
        self.changed()

    def _is_due(self, command: str | None) -> bool:
        if self._confirming or self.asked:
            return True
        if command == "quit":
            return self._state.in_play and not self._state.leaving
        return command is not None and self._state.table is not None

    async def _answer(self, question: Question[Any], line: str) -> None:
        try:
            if line.strip():
                question.answer = question.read(line)
        except BadInput as mistake:
            self._screen.remark(str(mistake))
        question.mistakes += question.answer is None
        if question.mistakes >= MAX_MISTAKES:
            self._listening.cancel()
            await trio.lowlevel.checkpoint()

    async def _obey(self, command: str) -> None:
        question = self.asked
        if command == "help":
            self._screen.write(["", *answers.HELP])
        elif command == "rules":
            self._screen.write(self._state.rules())
        elif command == "score":
            self._screen.write(self._state.score(self._screen.signs))
        elif command == "hint" and question and question.view:
            await self._hint(question.view)
        elif command == "hint":
            self._hint_wanted = True
            self._screen.remark("You will get a hint when it is your turn.")
        elif question and question.if_quitting is not None:
            question.answer = question.if_quitting
        else:
            self._confirming = True
            self._screen.remark(self._state.forfeit())

    def _confirm(self, yes: bool) -> None:
        self._confirming = False
        if not yes:
            self._screen.remark("You stay at the table.")
        elif self._state.in_play:
            self._state.leaving = True
        else:
            raise Unreachable("you left before the table began")

    async def _hint(self, view: View) -> None:
        from spar_clients.bots.search import suggest

        self._hint_wanted = False
        card = await trio.to_thread.run_sync(suggest, view, abandon_on_cancel=True)
        if view == self._state.view:
            number = view.legal.index(card) + 1
            self._screen.remark(f"Hint: play {card_name(card)} (type {number}).")
