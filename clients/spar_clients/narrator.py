"""Events as sentences: the one wording behind the printed account and the terminal table."""

import re

from spar_clients.endings import SHORT_ID, ending, standing
from spar_clients.explain import goal, why
from spar_clients.wording import Signs, count, duration, listed, names
from spar_node import Lobby, Notice, Offer, Opened, PlayAgain, Waiting
from spar_protocol import Card, Dealt, Event, Played, Result, Scored, Seated, TrickWon, printable

_OWED = {
    "agree": "to sign the terms",
    "lot": "to draw lots",
    "commit": "to start the hand",
    "shuffle": "to shuffle",
    "cut": "to cut",
    "deal": "to help deal",
    "play": "to play",
    "ack": "to sign the trick",
    "open": "to show the shuffle",
    "end": "to confirm the result",
}


class Narrator:
    """Remembers just enough of a table to put a trick on one line and to explain a score."""

    def __init__(self, signs: Signs) -> None:
        self._signs = signs
        self._table: Seated | None = None
        self._plays: list[str] = []
        self._taken: list[TrickWon] = []

    def tell(self, event: Event) -> list[str]:
        """The lines for one event; often none."""
        match event:
            case Seated():
                self._table = event
                return self._seated(event)
            case Dealt():
                self._plays, self._taken = [], []
                return self._dealt(event)
            case Played():
                card = self._signs.card(event.card) if event.card else "face down"
                self._plays.append(f"{printable(event.player)} {card}")
            case TrickWon():
                self._taken.append(event)
                plays, self._plays = ", ".join(self._plays), []
                return [f"  Trick {event.number}: {plays}. {printable(event.winner)} takes it."]
            case Scored():
                return self._scored(event)
            case Result():
                plays, self._plays = ", ".join(self._plays), []
                cut_short = [f"  On the table: {plays}."] if plays else []
                return cut_short + ([""] if self._table else []) + ending(event, self._signs)
            case Opened():
                return _invitation(event)
            case Lobby():
                return [lobby(event)]
            case Offer():
                return self._terms(event)
            case Waiting():
                return [waiting(event) + "."]
            case PlayAgain():
                return [proposal(event)]
            case Notice():
                return [printable(event.message, 1000)]
        return []

    def _seated(self, table: Seated) -> list[str]:
        lines = [
            f"Table {table.table[:SHORT_ID]}: {names(table.players)} play {table.rules.title}, "
            f"{goal(table.rules, table.stake, table.hands)}.",
            f"Fingerprint, the same on every screen: {printable(table.fingerprint)}",
        ]
        if any(table.totals.values()):
            lines.append(standing(table.totals, table.stake, self._signs))
        return lines

    def _dealt(self, deal: Dealt) -> list[str]:
        lines = ["", f"Hand {deal.number}, dealt by {printable(deal.dealer)}"]
        if deal.cards:
            lines.append(f"  Your cards: {' '.join(map(self._signs.card, sorted(deal.cards)))}")
        return lines

    def _scored(self, score: Scored) -> list[str]:
        table, players = self._table, list(score.points)
        taken: list[tuple[int, Card]] = [(players.index(t.winner), t.card) for t in self._taken]
        lines = []
        for player in sorted(players, key=lambda player: -score.points[player]):
            if not score.points[player]:
                break
            if table and len(taken) == table.rules.cards:
                how = f"took {why(table.rules, taken, players.index(player))}"
            else:
                how = f"scores {count(score.points[player], 'point')}"
            lines.append(f"  {printable(player)} {how}.")
        stake = table.stake if table else 0
        if stake:
            level = list(score.points.values()).count(score.points[score.winner]) > 1
            tie = ", being level on points and having taken the later trick" if level else ""
            pot = stake * len(players)
            lines.append(f"  {printable(score.winner)} wins the pot of {pot}{tie}.")
        return [*lines, "  " + standing(score.totals, stake, self._signs)]

    def _terms(self, offer: Offer) -> list[str]:
        players = (printable(p) + (" (you)" if p == offer.you else "") for p in offer.players)
        dealer = "drawn by lot" if offer.dealer is None else printable(offer.dealer)
        lines = [
            f"Game: {offer.rules.title}, {goal(offer.rules, offer.stake, offer.hands)}.",
            f"Players: {listed(players)}.",
            f"First dealer: {dealer}. Time for a turn: {duration(offer.timeout)}.",
        ]
        if offer.stake:
            lines.append(f"The most you can lose here is {offer.stake * offer.hands}.")
        if any(offer.totals.values()):
            lines.append(standing(offer.totals, offer.stake, self._signs) + " (carried over)")
        for owner in dict.fromkeys(offer.run_by.values()):
            bots = [bot for bot, runner in offer.run_by.items() if runner == owner]
            which, their = ("the bot", "its") if len(bots) == 1 else ("the bots", "their")
            lines.append(
                f"{printable(owner)} runs {which} {names(bots)} and can see {their} cards."
            )
        lines += [
            f"Careful: {printable(player)} has a different key from last time. "
            "That is a new computer, or another person."
            for player in offer.new_keys
        ]
        return lines


def lobby(seated: Lobby) -> str:
    free = seated.seats - len(seated.players)
    text = f"Seated ({len(seated.players)} of {seated.seats}): {names(seated.players)}."
    if free > 0:
        return f"{text} Waiting for {count(free, 'more player')}."
    return f"{text} Waiting for {names(seated.deciding)} to accept." if seated.deciding else text


def waiting(wait: Waiting) -> str:
    text = f"Waiting for {names(wait.players)} {_OWED.get(wait.step, 'to answer')}"
    return f"{text} (no connection to {names(wait.offline)})" if wait.offline else text


def proposal(again: PlayAgain) -> str:
    if again.rematch:
        return f"{names(again.players)} can have a rematch, with no new code."
    return f"{names(again.players)} can play on at a new table, keeping their scores."


def _invitation(opened: Opened) -> list[str]:
    join = f"  spar join {_for_a_shell(opened.code)}"
    at = f"{join} --at {_for_a_shell(opened.address)}"
    lines = [f"The table is open. Its code is {printable(opened.code)}"]
    if opened.announced:
        lines += ["Friends on this network type:", join, "If that finds no table:", at]
    else:
        lines += ["Friends type:", at]
    if others := [address for address in opened.addresses if address != opened.address]:
        lines.append(f"Other addresses for --at: {', '.join(map(printable, others))}")
    return lines


def _for_a_shell(word: str) -> str:
    """zsh takes the brackets of an IPv6 address for a pattern. Double quotes suit cmd.exe too."""
    return word if re.fullmatch(r"[\w.:-]+", word) else f'"{printable(word)}"'
