"""What the terminal has been told of the table, and the sentences that follow from it."""

from dataclasses import dataclass, field

import trio

from spar_clients.endings import standing
from spar_clients.explain import explain, goal
from spar_clients.narrator import lobby, waiting
from spar_clients.wording import Signs, balance
from spar_node import Lobby, Offer, Waiting
from spar_protocol import Dealt, Event, Played, Result, Scored, Seated, TrickWon, View, printable


@dataclass
class State:
    timed: bool = True
    offer: Offer | None = None
    lobby: Lobby | None = None
    table: Seated | None = None
    in_play: bool = False
    leaving: bool = False
    stalled: bool = False
    gathering: bool = False
    """Between a yes to playing again and the new table."""
    hand: int = 0
    view: View | None = None
    totals: dict[str, int] = field(default_factory=dict)
    last_score: list[str] = field(default_factory=list)
    waiting: Waiting | None = None
    since: float | None = None
    deadline: int = 0
    """Seconds allowed for the question of playing again, while it is open."""

    @property
    def limit(self) -> int:
        """Of the present wait."""
        terms = self.table or self.offer
        return self.deadline or (terms.timeout if terms else 0)

    def start_clock(self) -> None:
        self.since = trio.current_time() if self.timed else None

    def note(self, event: Event, told: list[str]) -> None:
        match event:
            case Lobby():
                self.lobby = event
            case Waiting():
                self.waiting = event if event.players else None
            case Seated():
                self.table, self.in_play, self.lobby = event, True, None
                self.totals, self.last_score = dict(event.totals), []
            case Dealt():
                self.hand = event.number
            case Scored():
                self.totals = dict(event.totals)
                self.last_score = [f"Hand {event.number}:", *told[:-1]]
            case Result():
                self.in_play = self.leaving = self.gathering = False
                self.stalled = event.status == "stalled"
                self.view = self.waiting = self.since = None
        if isinstance(event, Seated | Dealt | Played | TrickWon | Scored):
            self.waiting = None
            self.start_clock()

    def awaited(self) -> str:
        """Whom we wait for, when nothing is asked of us."""
        if self.leaving:
            return "Leaving the table"
        if self.waiting:
            return waiting(self.waiting)
        if not self.in_play:
            if self.lobby:
                return lobby(self.lobby)
            return "Waiting for the others to answer" if self.gathering else ""
        view = self.view
        if view is None or view.turn is None:
            return "Shuffling and dealing"
        if view.turn == view.seat:
            return "Checking with the others"
        verb = "play" if view.trick else "lead"
        return f"Waiting for {printable(view.players[view.turn])} to {verb}"

    def rules(self) -> list[str]:
        terms = self.table if self.in_play else self.offer or self.table
        if terms is None:
            return ["The rules are shown when every seat is taken, before you agree to them."]
        return [
            "",
            f"The rules of {terms.rules.title}",
            *explain(terms.rules, terms.stake, terms.hands),
        ]

    def score(self, signs: Signs) -> list[str]:
        if self.table is None:
            return ["There is no score yet: the table has not begun."]
        table = self.table
        totals = standing(self.totals, table.stake, signs)
        when = " before this hand" if self.in_play else ""
        aim = goal(table.rules, table.stake, table.hands)
        return [
            "",
            *self.last_score,
            f"{totals.replace(':', when + ':', 1)} ({aim})",
            f"Fingerprint: {printable(table.fingerprint)}",
        ]

    def forfeit(self) -> str:
        """What quitting costs."""
        if not self.in_play:
            return "No match is under way, so leaving forfeits nothing."
        text = "Quitting forfeits the match and ends this table."
        if self.table and self.table.stake and self.view:
            own = self.totals[self.view.players[self.view.seat]]
            text += f" Your balance stays at {balance(own)}."
        return f"{text} For a break, press Ctrl-C instead and come back with `spar resume`."
