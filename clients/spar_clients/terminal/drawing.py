"""The table as lines of rich text. Nothing is parsed as markup, so a name is only ever text."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from spar_clients.explain import goal
from spar_clients.wording import Signs, balance, duration, folded
from spar_protocol import Card, Play, Seated, View, printable
from spar_protocol.rules.cards import SUIT_NAMES
from spar_protocol.rules.scoring import awards

MAX_WIDTH = 79
_TRICK_COLUMNS = 32
_DEALER = ", dealer"
_CLOCK_FROM = 2
_OWN_CLOCK_FROM = 10


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Everything that is on show at one moment."""

    table: Seated | None = None
    hand: int = 0
    view: View | None = None
    choosing: bool = False
    """Whether the person is being asked for a card."""
    status: str = ""
    since: float | None = None
    """When the present wait began, if it is timed."""
    limit: int = 0
    tip: str = ""
    prompt: str = ""
    typed: str = ""


def turn_status(view: View) -> str:
    if view.led is None:
        return "Your turn: lead any card"
    suit = SUIT_NAMES[view.led]
    if view.legal[0].suit == view.led:
        return f"Your turn: follow {suit}"
    hidden = ", face down" if view.rules.discards == "down" else ""
    return f"Your turn: you have no {suit}, so play any card{hidden}"


def draw(scene: Scene, signs: Signs, columns: int, now: float, remark: str = "") -> list[Text]:
    """All but the prompt."""
    width = min(columns - 1, MAX_WIDTH)
    lines = []
    if scene.view:
        lines += [Text(), _heading(scene, scene.view, signs, width)]
        lines += _seats(scene.view, scene.choosing, signs, width)
        lines += _hand(scene.view, scene.choosing, signs)
    status = scene.status
    waited = 0 if scene.since is None else now - scene.since
    if status and waited >= (_OWN_CLOCK_FROM if scene.choosing else _CLOCK_FROM):
        status += f" ({_clock(waited, scene.limit)})"
    for text, style in (
        (scene.tip and f"Tip: {scene.tip}", "cyan"),
        (status, "bold green" if scene.choosing else "bold"),
        (remark, "bold magenta"),
    ):
        lines += [Text(line, style) for line in folded(text, width) if line]
    return lines


def _clock(waited: float, limit: int) -> str:
    if not limit:
        return duration(waited)
    return (
        f"{duration(waited)}{' of' if waited <= limit else ', past the limit of'} {duration(limit)}"
    )


def _heading(scene: Scene, view: View, signs: Signs, width: int) -> Text:
    rules, bar = view.rules, "─" if signs.fancy else "-"
    hands = scene.table.hands if scene.table else 0
    trick = min(len(view.tricks) + 1, rules.cards)
    left = f"{bar * 2} Hand {scene.hand}, trick {trick} of {rules.cards} "
    right = f" {rules.title}, {goal(rules, view.stake, hands)} {bar * 2}"
    if len(left + right) >= width:
        right = ""
    return Text.assemble((left, "bold"), (bar * (width - len(left + right)) + right, "dim"))


def _seats(view: View, choosing: bool, signs: Signs, width: int) -> list[Text]:
    """A row for each player, in the order of play, with our own row last and next to our cards."""
    order = [(view.seat + view.rules.step * turn) % view.seats for turn in range(1, view.seats + 1)]
    bar = Text("│ " if signs.fancy else "| ", "dim")
    scores = _scores(view, signs)
    if max(map(len, scores)) > width - 50:  # stones would crowd out the names
        scores = _scores(view, Signs(signs.fancy))
    scoring = "Balance" if view.stake else "Score"
    score_width = max(map(len, (*scores, scoring))) + 2
    players = [printable(player) for player in view.players]
    roles = [" (you)" if seat == view.seat else "" for seat in range(view.seats)]
    # With room for anyone to deal, the columns stay put from hand to hand.
    wanted = max(cell_len(p + role + _DEALER) for p, role in zip(players, roles, strict=True))
    roles[view.dealer] += _DEALER
    name_width = max(min(wanted + 2, width - score_width - _TRICK_COLUMNS), 8)

    def row(mark: str, name: Text, score: Text, last: Text, current: Text) -> Text:
        for cell, room in ((name, name_width), (score, score_width), (last, 12)):
            cell.truncate(room, overflow="crop", pad=True)
        line = Text.assemble((mark, "bold green"), name, score, last, bar, current)
        line.rstrip()
        return line

    titles = (Text(scoring, "dim"), Text("Last trick", "dim"), Text("THIS TRICK", "bold"))
    rows = [row("  ", Text(), *titles)]
    for seat in order:
        name = Text(players[seat], "bold" if seat == view.turn else "")
        name.truncate(max(name_width - 1 - len(roles[seat]), 4), overflow="crop")
        name.append(roles[seat], "dim")
        mark = "> " if seat == view.turn else "  "
        last, current = _last(view, seat, signs), _current(view, seat, choosing, signs)
        rows.append(row(mark, name, Text(scores[seat]), last, current))
    return rows


def _scores(view: View, signs: Signs) -> list[str]:
    """The totals, and where every trick scores, what this hand has brought so far."""
    gained = [0] * view.seats
    if view.rules.scoring == "every-trick":
        taken = [
            (won, card) for plays, won in view.tricks for s, card in plays if s == won and card
        ]
        for (seat, _), worth in zip(taken, awards(view.rules, taken), strict=True):
            gained[seat] += worth
    if view.stake:
        return [
            balance(total) + (f" ({points} pt)" if points else "")
            for total, points in zip(view.totals, gained, strict=True)
        ]
    return [signs.score(total + points) for total, points in zip(view.totals, gained, strict=True)]


def _last(view: View, seat: int, signs: Signs) -> Text:
    if not view.tricks:
        return Text()
    plays, winner = view.tricks[-1]
    card = next(card for player, card in plays if player == seat)
    return Text(f"{signs.card(card):>3}{' won' if seat == winner else ''}", "dim")


def _current(view: View, seat: int, choosing: bool, signs: Signs) -> Text:
    if seat == view.turn:
        return Text("your turn" if choosing else "to play", "green")
    following = [play for play in view.trick if play.card and play.card.suit == view.led]
    for play in view.trick:
        if play.seat == seat:
            notes = ["led"] if play == view.trick[0] else []
            if len(view.trick) > 1 and play == max(following, key=_height):
                notes.append("winning")
            face = Text(f"{signs.card(play.card):>3}", f"bold {_colour(play.card)}")
            return Text.assemble(face, " " + ", ".join(notes) if notes else "")
    return Text()


def _height(play: Play) -> int:
    return play.card or 0


def _hand(view: View, choosing: bool, signs: Signs) -> list[Text]:
    if not view.cards:
        return []
    top, side, bottom = ("╭───╮", "│", "╰───╯") if signs.fancy else ("+---+", "|", "+---+")
    labels = ("", "  Your hand", "", "  Type" if choosing else "")
    lines = [Text(f"{label:<13}") for label in labels]
    for card in view.cards:
        allowed = card in view.legal or not choosing
        frame = "" if allowed else "dim"
        face = (f"{signs.card(card):>3}", f"{'bold' if allowed else 'dim'} {_colour(card)}")
        number = f"[{view.legal.index(card) + 1}]" if choosing and allowed else ""
        lines[0].append(top + " ", frame)
        lines[1].append(Text.assemble((side, frame), face, (side + " ", frame)))
        lines[2].append(bottom + " ", frame)
        lines[3].append(f" {number:<5}", "bold green")
    for line in lines:
        line.rstrip()
    return lines


def _colour(card: Card | None) -> str:
    if card is None:
        return "blue"
    return "red" if card.suit in "DH" else "default"
