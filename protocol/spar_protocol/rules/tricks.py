"""The public course of a hand: all that a referee or an onlooker knows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self, TypeVar

from spar_protocol.errors import IllegalPlay
from spar_protocol.rules.cards import CARDS, SUIT_MASKS, SUIT_SIZE, Card
from spar_protocol.rules.games import MAX_SEATS, Rules
from spar_protocol.rules.scoring import Score, score_hand

SUIT_OF = tuple(SUIT_MASKS[card // SUIT_SIZE] for card in CARDS)

Plays = Sequence[tuple[int, Card | None]]
"""(seat, card) in order of play, starting with a lead. None is a card that we may not see."""

_Play = TypeVar("_Play", bound=tuple[int, Card | None])
_Face = TypeVar("_Face", bound=Card | None)

# By step and number of seats, the seat that follows each seat while nobody is out.
_FOLLOWERS = {
    step: [tuple((seat + step) % n for seat in range(n)) for n in range(MAX_SEATS + 1)]
    for step in (1, -1)
}


def off_suit(led: int, card: Card | None) -> bool:
    """Whether this play shows its seat to lack the suit whose mask is `led` (0 for a lead)."""
    return bool(led) and (card is None or SUIT_OF[card] != led)


def goes_face_down(rules: Rules, led: int, card: Card | None) -> bool:
    return rules.discards == "down" and off_suit(led, card)


def by_trick(plays: Sequence[_Play]) -> list[list[_Play]]:
    """The plays cut into tricks, of which the last may be unfinished.

    Tricks are short once a seat is out, so counting will not do. But whoever leads has played
    to the trick before, so a trick begins just where a seat plays again.
    """
    tricks: list[list[_Play]] = []
    played = -1  # a mask of seats
    for play in plays:
        if played >> play[0] & 1:
            tricks.append([])
            played = 0
        played |= 1 << play[0]
        tricks[-1].append(play)
    return tricks


def suits_led(plays: Plays) -> list[int]:
    """For each play, the mask of the suit that it had to follow; 0 for a lead."""
    suits = []
    for (_, lead), *others in by_trick(plays):
        suits += [0] + [0 if lead is None else SUIT_OF[lead]] * len(others)
    return suits


def voids(plays: Plays, seats: int) -> tuple[list[int], list[int]]:
    """Masks of the suits that play has shown a seat to lack.

    First by seat, as things stand now. Then by play, for its seat just after it: a face-down
    card can be of a suit that its seat ran out of later.
    """
    by_seat, by_play = [0] * seats, []
    for (seat, card), led in zip(plays, suits_led(plays), strict=True):
        if off_suit(led, card):
            by_seat[seat] |= led
        by_play.append(by_seat[seat])
    return by_seat, by_play


def winning_play(rules: Rules, seats: int, trick: Plays) -> tuple[int, Card] | None:
    """The seat and card that are winning one trick so far; None before its lead."""
    if not trick:
        return None
    course = Tricks(rules, seats, dealer=0)
    for seat, card in trick:
        course.turn = seat
        course.lay(card)
    return course._winning, course._best


class Tricks:
    """Whose turn it is and who took what. It does not know what anyone holds."""

    __slots__ = (
        "_best",
        "_follower",
        "_left",
        "_winning",
        "abandoned",
        "dealer",
        "led",
        "out",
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
        self.abandoned = False
        """Every seat has gone out. The hand will never be over, and `turn` means nothing."""
        self.out: dict[int, int] = {}
        """For each seat that has gone out, the number of plays made when it went."""
        self.plays: list[tuple[int, Card | None]] = []
        """(seat, card) in order of play; None for a card that we may not see."""
        self.taken: list[tuple[int, Card]] = []
        self.led = 0
        """Mask of the suit led, or 0 when the next card leads."""
        self._follower = _FOLLOWERS[rules.step][seats]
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
            self.turn = self._follower[turn]
        else:
            self._close_trick()

    def _close_trick(self) -> None:
        self.turn = self._winning
        self.taken.append((self._winning, self._best))
        self.led = 0
        self._left = self.seats - len(self.out)
        self.over = len(self.taken) == self.rules.cards

    def go_out(self, seat: int) -> None:
        """Go on without `seat`, or raise `IllegalPlay` and change nothing."""
        if not 0 <= seat < self.seats:
            raise IllegalPlay("bad-deal", cause="out-not-a-seat", seat=seat, last=self.seats - 1)
        if seat in self.out:
            raise IllegalPlay("bad-deal", cause="out-already", seat=seat)
        if self.over:
            raise IllegalPlay("bad-deal", cause="out-after-the-end", seat=seat)
        if self._is_in_trick(seat):
            raise IllegalPlay("bad-deal", cause="out-with-a-card-in-the-trick", seat=seat)
        self.out[seat] = len(self.plays)
        heir = self._follower[seat]
        self._follower = tuple(heir if other == seat else other for other in self._follower)
        self._left -= 1
        if self._left:
            self.turn = heir if self.turn == seat else self.turn
        elif self.led:
            self._close_trick()
        else:
            # A fixed turn, so that it does not matter who went last.
            self.abandoned, self.turn = True, self.dealer

    def _is_in_trick(self, seat: int) -> bool:
        return bool(self.led) and seat in dict(by_trick(self.plays)[-1])

    def replaying(self, cards: Iterable[_Face], out: Mapping[int, int]) -> Iterator[_Face]:
        """Yield each card for the caller to play, and put the seats in `out` out on the way."""

        def put_out() -> None:
            going = sorted(seat for seat, at in out.items() if at == len(self.plays))
            # A seat with a card in the trick can go only once the others have closed it by going.
            for seat in sorted(going, key=self._is_in_trick):
                self.go_out(seat)

        for card in cards:
            if out:
                put_out()
            yield card
        put_out()

    @property
    def last_trick(self) -> list[tuple[int, Card | None]]:
        """The plays of the latest finished trick; empty before there is one."""
        return by_trick(self.plays)[len(self.taken) - 1] if self.taken else []

    def copy(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.rules, twin.seats, twin.dealer = self.rules, self.seats, self.dealer
        twin.turn, twin.over, twin.led = self.turn, self.over, self.led
        twin._left, twin._best, twin._winning = self._left, self._best, self._winning
        twin.abandoned, twin._follower, twin.out = self.abandoned, self._follower, self.out.copy()
        twin.plays, twin.taken = self.plays[:], self.taken[:]
        return twin

    def with_faces(self, cards: Iterable[Card | None]) -> "Tricks":
        """The same course with these cards for its plays: a seat knows its own discards."""
        course = Tricks(self.rules, self.seats, self.dealer)
        for card in course.replaying(cards, self.out):
            course.lay(card)
        return course

    def score(
        self, totals: Sequence[int] | None = None, stake: int = 0, payout: str = "pot"
    ) -> Score:
        """Score the finished hand, given the totals before it."""
        if not self.over:
            raise ValueError("the hand is not over")
        before = totals or [0] * self.seats
        return score_hand(self.rules, self.dealer, self.taken, before, stake, payout, self.out)
