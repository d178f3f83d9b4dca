"""Events as sentences: the one wording behind the printed account and the terminal table."""

from spar_clients.text import lobby
from spar_clients.text.catalogue import _
from spar_clients.text.endings import SHORT_ID, ending, result_has_changed
from spar_clients.text.events import notice_message
from spar_clients.text.phrases import game_title, names
from spar_clients.text.rules import goal
from spar_clients.text.scores import hand_scored, standing
from spar_clients.text.signs import Signs
from spar_clients.text.status import waiting
from spar_node import Lobby, Notice, Offer, Opened, PlayAgain, Waiting
from spar_protocol import Dealt, Event, Played, Result, Scored, Seated, TrickWon, printable


class Narrator:
    """Remembers just enough of a table to put a trick on one line and to explain a score."""

    def __init__(self, signs: Signs) -> None:
        self._signs = signs
        self._table: Seated | None = None
        self._plays: list[str] = []
        self._taken: list[TrickWon] = []
        self._ended: str | None = None
        """The id of the table whose result stands."""

    def tell(self, event: Event) -> list[str]:
        """The lines for one event; often none."""
        match event:
            case Seated():
                self._table, self._plays = event, []
                return self._seated(event)
            case Dealt():
                self._plays, self._taken = [], []
                return self._dealt(event)
            case Played():
                self._plays.append(self._played(event))
            case TrickWon():
                self._taken.append(event)
                plays, self._plays = ", ".join(self._plays), []
                line = _(
                    "Trick {number}: {plays}. {winner} takes it.",
                    number=event.number,
                    plays=plays,
                    winner=printable(event.winner),
                )
                return [f"  {line}"]
            case Scored():
                return self._scored(event)
            case Result():
                return self._result(event)
            case Opened():
                return lobby.invitation(event)
            case Lobby():
                return [lobby.seated_so_far(event)]
            case Offer():
                return lobby.terms(event, self._signs)
            case Waiting():
                return [_("{status}.", status=waiting(event))]
            case PlayAgain():
                return [lobby.proposal(event)]
            case Notice():
                if event.code == "stalled-table-carries-on":
                    self._ended = None
                return [printable(notice_message(event), 1000)]
        return []

    def _result(self, result: Result) -> list[str]:
        lines = [""] if self._table else []
        if self._ended == result.table:
            lines.append(result_has_changed())
        # The plays are kept, since a stalled trick may yet be finished.
        elif self._plays and self._table and self._table.table == result.table:
            lines.insert(0, "  " + _("On the table: {plays}.", plays=", ".join(self._plays)))
        self._ended = result.table
        return lines + ending(result, self._signs)

    def _seated(self, table: Seated) -> list[str]:
        lines = [
            _(
                "Table {table}: {players} play {game}, {goal}.",
                table=table.table[:SHORT_ID],
                players=names(table.players),
                game=game_title(table.rules),
                goal=goal(table.rules, table.stake, table.hands),
            ),
            _("Fingerprint, the same on every screen: {words}", words=printable(table.fingerprint)),
        ]
        if any(table.totals.values()):
            lines.append(standing(table.totals, table.stake, self._signs))
        return lines

    def _dealt(self, deal: Dealt) -> list[str]:
        lines = [
            "",
            _(
                "Hand {number}, dealt by {dealer}",
                number=deal.number,
                dealer=printable(deal.dealer),
            ),
        ]
        if deal.cards:
            cards = " ".join(map(self._signs.card, sorted(deal.cards)))
            lines.append("  " + _("Your cards: {cards}", cards=cards))
        return lines

    def _played(self, play: Played) -> str:
        if play.card is None:
            return _("{player} face down", player=printable(play.player))
        return f"{printable(play.player)} {self._signs.card(play.card)}"

    def _scored(self, score: Scored) -> list[str]:
        totals = standing(score.totals, self._table.stake if self._table else 0, self._signs)
        return [*hand_scored(self._table, self._taken, score), f"  {totals}"]
