"""The public course of a hand: all that a referee or an onlooker knows."""

from collections.abc import Sequence

from spar_protocol.rules.cards import CARDS, SUIT_MASKS, SUIT_SIZE, Card
from spar_protocol.rules.games import Rules
from spar_protocol.rules.scoring import Score, score_hand

SUIT_OF = tuple(SUIT_MASKS[card // SUIT_SIZE] for card in CARDS)

Plays = Sequence[tuple[int, Card | None]]
"""(seat, card) in order of play, starting with a lead. None is a card that we may not see."""


def off_suit(led: int, card: Card | None) -> bool:
    """Whether this play shows its seat to lack the suit whose mask is `led` (0 for a lead)."""
    return bool(led) and (card is None or SUIT_OF[card] != led)


def goes_face_down(rules: Rules, led: int, card: Card | None) -> bool:
    return rules.discards == "down" and off_suit(led, card)


def suits_led(plays: Plays, seats: int) -> list[int]:
    """For each play, the mask of the suit that it had to follow; 0 for a lead."""
    leads = (plays[at - at % seats][1] if at % seats else None for at in range(len(plays)))
    return [0 if lead is None else SUIT_OF[lead] for lead in leads]


def voids(plays: Plays, seats: int) -> tuple[list[int], list[int]]:
    """Masks of the suits that play has shown a seat to lack.

    First by seat, as things stand now. Then by play, for its seat just after it: a face-down
    card can be of a suit that its seat ran out of later.
    """
    by_seat, by_play = [0] * seats, []
    for (seat, card), led in zip(plays, suits_led(plays, seats), strict=True):
        if off_suit(led, card):
            by_seat[seat] |= led
        by_play.append(by_seat[seat])
    return by_seat, by_play


def winning_play(rules: Rules, seats: int, trick: Plays) -> tuple[int, Card] | None:
    """The seat and card that are winning one trick so far; None before its lead."""
    if not trick:
        return None
    course = Tricks(rules, seats, dealer=trick[0][0] - rules.step)
    for _, card in trick:
        course.lay(card)
    return course._winning, course._best


class Tricks:
    """Whose turn it is and who took what. It does not know what anyone holds."""

    __slots__ = (
        "_best",
        "_left",
        "_winning",
        "dealer",
        "led",
        "over",
        "plays",
        "rules",
        "seats",
        "taken",
        "turn",
    )

    def __init__(self, rules: Rules, seats: int, dealer: int) -> None:
        self.rules = rules
        self.seats = seats
        self.dealer = dealer
        self.turn = (dealer + rules.step) % seats
        self.over = False
        self.plays: list[tuple[int, Card | None]] = []
        """(seat, card) in order of play; None for a card that we may not see."""
        self.taken: list[tuple[int, Card]] = []
        self.led = 0
        """Mask of the suit led, or 0 when the next card leads."""
        self._left = seats
        self._best = CARDS[0]
        self._winning = 0

    def lay(self, card: Card | None) -> None:
        """Put down the next card, which the caller knows to be legal. None is face down."""
        turn = self.turn
        self.plays.append((turn, card))
        if card is not None:
            if not self.led:
                self.led = SUIT_OF[card]
                self._best, self._winning = card, turn
            elif card > self._best and SUIT_OF[card] == self.led:
                self._best, self._winning = card, turn
        self._left -= 1
        if self._left:
            self.turn = (turn + self.rules.step) % self.seats
        else:
            self.turn = self._winning
            self.taken.append((self._winning, self._best))
            self.led = 0
            self._left = self.seats
            self.over = len(self.taken) == self.rules.cards

    def score(self, totals: Sequence[int] | None = None, stake: int = 0) -> Score:
        """Score the finished hand, given the totals before it."""
        if not self.over:
            raise ValueError("the hand is not over")
        return score_hand(self.rules, self.dealer, self.taken, totals or [0] * self.seats, stake)
