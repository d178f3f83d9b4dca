"""A person's seat, whatever the screen: the node's calls become state and one open question."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass

import trio

from spar_clients.session.coach import Coach, Lesson
from spar_clients.session.state import TableState
from spar_clients.text.errors import bad_input, failure
from spar_node import (
    ComeBack,
    Lobby,
    Offer,
    Opened,
    PlayAgain,
    Player,
    Returning,
    Silence,
    Unreachable,
)
from spar_protocol import Card, Event, View

COMING_BACK = 60
"""Seconds for each question on the way back to a table."""


@dataclass
class Question:
    """Which card to play in a view, or yes or no to anything else."""

    about: View | Offer | PlayAgain | Silence | ComeBack
    lesson: Lesson | None = None
    answer: Card | bool | None = None
    after: PlayAgain | None = None
    """For terms: the proposal that we said yes to, and that they differ from."""
    returning: bool = False
    """For terms: whether we come back by them, and so acknowledge how we left."""

    @property
    def seconds(self) -> int:
        """The time allowed for a question between two tables. 0 for any other."""
        if self.returning or isinstance(self.about, ComeBack):
            return COMING_BACK
        proposal = self.about if isinstance(self.about, PlayAgain) else self.after
        return int(proposal.seconds) if proposal else 0

    @property
    def view(self) -> View | None:
        return self.about if isinstance(self.about, View) else None


class Person(Player):
    """The player behind any screen.

    A screen subclasses it, writes the four `on_` methods, and draws `state` and `question`. It
    passes on what the person does with `answer`, `ask_for_hint`, `call_last_hand`, `leave` and
    `end_input`.

    `teach` is for a table of one's own bots: it gives lessons, and has no lobby and no clock.
    `own_bots` are the names of the bots that this person runs.
    """

    understands = ("points", "open-ended")

    def __init__(self, teach: bool = False, own_bots: Collection[str] = ()) -> None:
        self.teach, self._own_bots = teach, own_bots
        self.state = TableState(timed=not teach)
        self._coach = Coach()
        self._question: Question | None = None
        self._agreed_to: PlayAgain | None = None
        self._hint_wanted = self._input_ended = False
        self._change = trio.Event()

    @abstractmethod
    def on_event(self, event: Event) -> None:
        """Something happened, and `state` already shows it."""

    @abstractmethod
    def on_question(self, question: Question) -> None:
        """This question is about to be open."""

    @abstractmethod
    def on_hint(self, view: View, card: Card) -> None:
        """The hint that was asked for is ready."""

    @abstractmethod
    def on_change(self) -> None:
        """`state` or `question` may be different."""

    @property
    def question(self) -> Question | None:
        """The one that still wants an answer."""
        question = self._question
        return question if question and question.answer is None and not self.state.leaving else None

    def answer(self, answer: Card | bool) -> None:
        """Raises `BadInput` unless it fits the open question."""
        question = self.question
        if question and question.view:
            fits = isinstance(answer, Card) and answer in question.view.legal
        else:
            fits = isinstance(answer, bool)
        if question is None or not fits:
            raise bad_input("answer-does-not-fit")
        question.answer = answer
        self.changed()

    @property
    def may_hint(self) -> bool:
        """Not where it would win other people's stakes."""
        terms = self.state.terms
        if self.teach or not terms or not terms.stake:
            return True
        return sum(name not in self._own_bots for name in terms.players) == 1

    async def ask_for_hint(self) -> bool:
        """False if it is not our turn; it then comes when it is. `BadInput` unless `may_hint`."""
        if not self.may_hint:
            raise bad_input("hint-is-off")
        view = self.question.view if self.question else None
        if view is None:
            self._hint_wanted = True
            return False
        await self._hint(view)
        return True

    def call_last_hand(self) -> None:
        """Leave after this hand. It does nothing unless `state.goes_on`."""
        self.state.calling = bool(self.state.goes_on)
        self.changed()

    def leave(self) -> None:
        """Leave now. With no table in play this raises `Unreachable`, to end the session."""
        if not self.state.in_play:
            raise failure(Unreachable, "left-the-lobby")
        self.state.leaving = True
        self.changed()

    def end_input(self) -> None:
        """No more answers will come. The next one that is needed stops the node."""
        self._input_ended = True
        self.changed()

    def changed(self) -> None:
        self._change.set()
        self._change = trio.Event()
        self.on_change()

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._change.wait()

    def notice(self, event: Event) -> None:
        if isinstance(event, Offer | PlayAgain):
            return  # they come with their questions
        if self.teach and isinstance(event, Opened | Lobby):
            return
        self.state.note(event)
        self.on_event(event)
        self.changed()

    def see(self, view: View) -> None:
        self.state.view = view
        self.changed()

    async def choose(self, view: View) -> Card:
        self.state.view = view
        card = await self._ask(Question(view, self._coach.lesson(view) if self.teach else None))
        if not isinstance(card, Card):
            raise failure(Unreachable, "input-ended-on-turn")
        return card

    async def accept(self, offer: Offer) -> bool:
        self.state.offer = offer
        if self.teach:
            return True
        self.state.stop()
        returning, self.state.returning = self.state.returning, False
        question = Question(offer, after=self._agreed_to, returning=returning)
        yes = await self._ask(question)
        if yes is None and not question.seconds:
            raise failure(Unreachable, "input-ended-at-terms")
        return bool(yes)

    async def play_again(self, proposal: PlayAgain) -> bool:
        yes = bool(await self._ask(Question(proposal)))
        self._agreed_to, self.state.gathering = proposal if yes else None, yes
        self.changed()
        return yes

    async def until_leaving(self) -> None:
        self.state.in_play = True
        self.changed()
        await self.until(lambda: self.state.leaving)

    async def until_last_hand(self) -> None:
        await self.until(lambda: self.state.calling)

    async def vote_out(self, silence: Silence) -> bool:
        return not self._input_ended and bool(await self._ask(Question(silence)))

    async def come_back(self, offer: ComeBack) -> bool:
        self._agreed_to = None
        self.state.returning = bool(await self._ask(Question(offer)))
        self.changed()
        return self.state.returning

    async def admit(self, request: Returning) -> bool:
        """Nothing is signed by this: the person is still asked whether to sit at the next table."""
        self.notice(request)
        return True

    async def _ask(self, question: Question) -> Card | bool | None:
        """None if the input ends first."""
        self.on_question(question)
        if question.view and self._hint_wanted and self.may_hint:
            await self._hint(question.view)
        self._question, self.state.deadline = question, question.seconds
        if question.seconds:
            self.state.start_clock()
        try:
            self.changed()
            await self.until(
                lambda: (
                    question.answer is not None or (self._input_ended and not self.state.leaving)
                )
            )
            return question.answer
        finally:
            # A cancelled question may end after the one that replaces it has begun.
            if self._question is question:
                self._question = None
                if question.seconds:
                    self.state.since, self.state.deadline = None, 0
            self.changed()

    async def _hint(self, view: View) -> None:
        from spar_clients.bots.strategies.search import suggest

        self._hint_wanted = False
        card = await trio.to_thread.run_sync(suggest, view, abandon_on_cancel=True)
        if view == self.state.view:
            self.on_hint(view, card)
