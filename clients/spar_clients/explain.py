"""Rules and scores in plain words. Every sentence is derived from the options, not the name."""

from collections import Counter
from collections.abc import Sequence

from spar_clients.wording import (
    a_rank,
    card_name,
    count,
    listed,
    rank_sign,
    several_of,
    spelled,
)
from spar_protocol import Card, Rules
from spar_protocol.rules.games import PACKETS
from spar_protocol.rules.scoring import awards

ORIGINS = {
    "ghana": "Ghana",
    "jeu-de-carte": "Benin",
    "sipa": "Togo",
    "agram": "Niger",
    "sink-sink": "Niger",
    "agram-mali": "Mali",
    "fapfap": "Cameroon",
}


def explain(rules: Rules, stake: int = 0, hands: int = 0) -> list[str]:
    """The whole game, a paragraph to a topic."""
    return [
        f"Cards: {_pack(rules)}",
        f"Deal: {_deal(rules)}",
        f"Play: {play(rules)}",
        f"Score: {scoring(rules)}",
        f"Match: {_match(rules, stake, hands)}",
    ]


def catalogue(games: Sequence[Rules]) -> list[str]:
    """A table that sets games side by side."""
    rows = [("game", "from", "players", "pack", "hand", "what scores", "target")]
    for rules in games:
        scores = "every trick" if rules.scoring == "every-trick" else "last trick"
        if rules.scoring == "last-trick" and rules.bonus and rules.run > 1:
            scores = f"last {rules.run} tricks"
        scores += "".join(f", {rank_sign(rank)}={points}" for rank, points in rules.bonus)
        sizes = (f"2-{rules.max_seats}", str(len(rules.pack)), str(rules.cards))
        rows.append((rules.name, ORIGINS.get(rules.name, ""), *sizes, scores, str(rules.target)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def goal(rules: Rules, stake: int = 0, hands: int = 0) -> str:
    """What the table plays for, in a few words."""
    if stake:
        return f"{count(hands, 'hand')} at a stake of {stake}"
    return "one hand decides" if rules.target == 1 else f"first to {rules.target} points"


def play(rules: Rules) -> str:
    hidden = ", face down" if rules.discards == "down" else ""
    return (
        f"Turns go {rules.direction}. The player after the dealer leads any card. Follow its suit "
        f"if you can; if not, play any card{hidden}. The highest card of the suit led takes the "
        "trick and leads next. There are no trumps, and you never have to beat a card."
    )


def scoring(rules: Rules) -> str:
    bonuses = listed(f"{points} if won with {a_rank(rank)}" for rank, points in rules.bonus)
    worth = f"1 point, but {bonuses}" if rules.bonus else "1 point"
    if rules.scoring == "every-trick":
        return f"Each trick is worth {worth}."
    text = f"Only the last trick scores. It is worth {worth}."
    if rules.bonus and rules.run > 1:
        cards = listed((several_of(rank) for rank, _ in rules.bonus), "or")
        rank, points = rules.bonus[0]
        text += (
            f" Win up to {spelled(rules.run)} closing tricks in a row with {cards} and they add "
            f"up: two {several_of(rank)} make {2 * points}."
        )
    return text


def why(rules: Rules, taken: Sequence[tuple[int, Card]], seat: int) -> str:
    """How a seat came by its points in a finished hand, to follow "Ama took"."""
    worths = [n for (s, _), n in zip(taken, awards(rules, taken), strict=True) if s == seat]
    points, bonus = count(sum(worths), "point"), dict(rules.bonus)
    if rules.scoring == "every-trick":
        special = Counter(card.rank for s, card in taken if s == seat and card.rank in bonus)
        if len(worths) == 1:
            return f"one trick{''.join(f' with {a_rank(rank)}' for rank in special)}: {points}"
        tricks = f"{spelled(len(worths))} tricks"
        if not special:
            return f"{tricks}: {points}"
        among = listed(
            f"{spelled(n)} with {a_rank(rank) if n == 1 else several_of(rank)}"
            for rank, n in special.items()
        )
        return f"{tricks}, {among}: {' + '.join(map(str, worths))} = {points}"
    run: list[int] = []
    for winner, card in reversed(taken[-rules.run :]):
        if winner != seat or card.rank not in bonus:
            break
        run.insert(0, card.rank)
    if len(run) < 2:
        return f"the last trick{''.join(f' with {a_rank(rank)}' for rank in run)}: {points}"
    cards = several_of(run[0]) if len(set(run)) == 1 else listed(map(a_rank, run))
    return f"the last {spelled(len(run))} tricks with {cards}: {points}"


def _pack(rules: Rules) -> str:
    ranks = " ".join(map(rank_sign, rules.ranks))
    without = f", without {listed(map(card_name, rules.without))}" if rules.without else ""
    seats = "2" if rules.max_seats == 2 else f"2 to {rules.max_seats}"
    return f"{ranks} (low to high){without}: {len(rules.pack)} cards, for {seats} players."


def _deal(rules: Rules) -> str:
    packets = PACKETS[rules.cards]
    split = f" ({'+'.join(map(str, packets))})" if len(packets) > 1 else ""
    first = "the dealer" if rules.first_card == "dealer" else "the player after the dealer"
    then = "The deal goes round" if rules.next_dealer == "rotate" else "A hand's winner deals next"
    return f"{count(rules.cards, 'card')} each{split}, starting with {first}. {then}."


def _match(rules: Rules, stake: int, hands: int) -> str:
    every = rules.scoring == "every-trick"
    if stake:
        best = "most points in the hand (if level, the later trick)" if every else "the last trick"
        return (
            f"Everyone puts up {stake} before each hand, and whoever has {best} takes the pot. "
            f"After {count(hands, 'hand')} the highest balance wins. Spar moves no money."
        )
    if rules.target == 1 and not every:
        return "One hand decides it."
    if not every:
        return f"The first to reach {rules.target} points wins."
    return (
        f"When a hand ends with someone on {count(rules.target, 'point')} or more, the highest "
        "total wins; if level, whoever got there first."
    )
