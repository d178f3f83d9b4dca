"""A hand seen two ways: from one seat (`View`), and with every card known (`Hand`).

They share a module because each makes the other, in `Hand.view` and `View.sample`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from spar_protocol.errors import BadInput, IllegalPlay
from spar_protocol.rules.cards import (
    CARDS,
    CARDS_IN_SUIT,
    SUIT_MASKS,
    SUITS,
    Card,
    cards_of,
    mask_of,
)
from spar_protocol.rules.games import Rules
from spar_protocol.rules.sampling import Sampler
from spar_protocol.rules.tricks import (
    SUIT_OF,
    Tricks,
    by_trick,
    goes_face_down,
    voids,
    winning_play,
)

if TYPE_CHECKING:
    from random import Random


class Play(NamedTuple):
    seat: int
    card: Card | None
    """None when face down."""


class Trick(NamedTuple):
    plays: tuple[Play, ...]
    winner: int


@dataclass(frozen=True, kw_only=True)
class View:
    """What one seat knows. Bots and screens are given this and nothing else.

    Seats are numbered clockwise from 0; tuples of one thing per seat run in that order.
    """

    rules: Rules
    players: tuple[str, ...]
    seat: int
    dealer: int
    turn: int | None
    """None once the hand is over, or every seat is out."""
    cards: tuple[Card, ...]
    legal: tuple[Card, ...]
    """Empty unless it is our turn."""
    discarded: tuple[Card, ...]
    """Our own face-down cards, in the order played."""
    trick: tuple[Play, ...]
    """The trick in progress."""
    tricks: tuple[Trick, ...]
    totals: tuple[int, ...]
    """Before this hand. For a stake these are the balances."""
    stake: int
    payout: str = "pot"
    """`pot`, or `points`: each loser pays the stake for each point of the hand."""
    out: tuple[tuple[int, int], ...] = ()
    """(seat, plays made when it went) for each seat that is out. Later tricks lack its card."""

    @property
    def seats(self) -> int:
        return len(self.players)

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """Every play of the hand so far."""
        return (*(play for trick in self.tricks for play in trick.plays), *self.trick)

    @property
    def led(self) -> str | None:
        """The suit to follow, or None if the next card leads."""
        lead = self.trick[0].card if self.trick else None
        return lead.suit if lead else None

    @property
    def winning(self) -> tuple[int, Card] | None:
        """The seat and card that are winning the trick in progress; None before its lead."""
        return winning_play(self.rules, self.seats, self.trick)

    @property
    def taken(self) -> list[tuple[int, Card]]:
        """For each finished trick, the seat that won it and the card that it won with."""
        return [
            (winner, card)
            for plays, winner in self.tricks
            for seat, card in plays
            if seat == winner and card is not None
        ]

    @cached_property
    def lacks(self) -> tuple[frozenset[str], ...]:
        """For each seat, the suits that play has shown it not to hold."""
        by_seat, _ = voids(self.plays, self.seats)
        suits = list(zip(SUITS, SUIT_MASKS, strict=True))
        return tuple(frozenset(suit for suit, mask in suits if mask & void) for void in by_seat)

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """Cards in other hands, in others' face-down discards, or in the stock."""
        shown = (card for _, card in self.plays if card is not None)
        return cards_of(self.rules.pack_mask & ~mask_of((*shown, *self.cards, *self.discarded)))

    def sample(self, rng: "Random") -> "Hand":
        """A whole deal played up to this point, drawn evenly from all that fit this view."""
        hands, plays = self._sampler.sample(rng)
        hand = Hand(self.rules, hands, self.dealer)
        for card in hand.replaying(plays, dict(self.out)):
            hand.play(card)
        return hand

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(
            self.rules,
            self.seats,
            self.seat,
            self.plays,
            held=self.cards,
            discarded=self.discarded,
            unseen=self.unseen,
        )

    def to_json(self) -> dict[str, Any]:
        def written(plays: tuple[Play, ...]) -> list[dict[str, Any]]:
            return [{"seat": seat, "card": card and str(card)} for seat, card in plays]

        return {
            "rules": self.rules.to_json(),
            "players": list(self.players),
            "seat": self.seat,
            "dealer": self.dealer,
            "turn": self.turn,
            **{
                field: [str(card) for card in getattr(self, field)]
                for field in ("cards", "legal", "discarded", "unseen")
            },
            "led": self.led,
            "trick": written(self.trick),
            "tricks": [{"plays": written(plays), "winner": won} for plays, won in self.tricks],
            "lacks": [sorted(suits) for suits in self.lacks],
            "totals": list(self.totals),
            "stake": self.stake,
            "payout": self.payout,
            "out": [list(going) for going in self.out],
        }


def view_of(
    tricks: Tricks,
    seat: int,
    held: int,
    totals: Sequence[int],
    stake: int,
    players: Sequence[str] = (),
    payout: str = "pot",
) -> View:
    """Hide what `seat` may not see. `tricks` must hold the faces of that seat's own discards."""
    rules = tricks.rules
    played, discarded = [], []
    for trick in by_trick(tricks.plays):
        plays, led = [], 0
        for player, card in trick:
            if card is not None and not led:
                led = SUIT_OF[card]
            elif card is not None and goes_face_down(rules, led, card):
                if player == seat:
                    discarded.append(card)
                card = None
            plays.append(Play(player, card))
        played.append(tuple(plays))
    played.append(())  # the trick in progress, if none is
    turn = None if tricks.over or tricks.abandoned else tricks.turn
    return View(
        rules=rules,
        players=tuple(players or (f"seat {number}" for number in range(tricks.seats))),
        seat=seat,
        dealer=tricks.dealer,
        turn=turn,
        cards=cards_of(held),
        legal=cards_of(held & tricks.led or held) if turn == seat else (),
        discarded=tuple(discarded),
        trick=played[len(tricks.taken)],
        tricks=tuple(Trick(played[n], winner) for n, (winner, _) in enumerate(tricks.taken)),
        totals=tuple(totals),
        stake=stake,
        payout=payout,
        out=tuple(sorted(tricks.out.items())),
    )


class Hand(Tricks):
    """A whole deal and its play so far: what judges, arenas and searching bots play on.

    Seats are numbered clockwise from 0.
    """

    __slots__ = ("held",)

    def __init__(self, rules: Rules, hands: Sequence[Iterable[Card]], dealer: int = 0) -> None:
        dealt = [list(cards) for cards in hands]
        _check_deal(rules, dealt, dealer)
        super().__init__(rules, len(dealt), dealer)
        self.held = [mask_of(cards) for cards in dealt]
        """By seat, a mask with bit `card` set for each card still held."""

    @classmethod
    def deal(cls, rules: Rules, seats: int, rng: "Random", dealer: int = 0) -> Self:
        """A uniformly random deal."""
        rules.check_seats(seats)
        hand = cls.__new__(cls)
        Tricks.__init__(hand, rules, seats, dealer % seats)
        hand.held = held = [0] * seats
        stock, draw = list(rules.pack), rng.random
        for seat in list(range(seats)) * rules.cards:
            held[seat] |= 1 << stock.pop(int(draw() * len(stock)))
        return hand

    def cards(self, seat: int) -> tuple[Card, ...]:
        return cards_of(self.held[seat])

    def legal(self) -> tuple[Card, ...]:
        """The cards that the seat on turn may play."""
        held = self.held[self.turn]
        following = held & self.led
        if following:
            return CARDS_IN_SUIT[following]
        return () if self.abandoned else cards_of(held)

    def play(self, card: Card) -> None:
        """Play for the seat on turn, or raise `IllegalPlay` and change nothing."""
        held, bit = self.held[self.turn], 1 << card
        if not bit & (held & self.led or held) or self.abandoned:
            raise self._refusal(card)
        self.held[self.turn] = held ^ bit
        self.lay(CARDS[card])

    def _refusal(self, card: Card) -> IllegalPlay:
        if self.abandoned or not self.held[self.turn] >> card & 1:
            return IllegalPlay("not-held", seat=self.turn, card=card)
        return IllegalPlay("revoke", seat=self.turn, card=card, suit=self.legal()[0].suit)

    def copy(self) -> Self:
        twin = Tricks.copy(self)
        twin.held = self.held[:]
        return twin

    def view(
        self, seat: int, totals: Sequence[int] | None = None, stake: int = 0, payout: str = "pot"
    ) -> View:
        """What `seat` knows, and nothing more."""
        return view_of(self, seat, self.held[seat], totals or [0] * self.seats, stake, (), payout)

    def __repr__(self) -> str:
        held = " | ".join(" ".join(map(str, self.cards(seat))) for seat in range(self.seats))
        return f"<Hand of {self.rules.name}: {held}; played {[card for _, card in self.plays]}>"


def _check_deal(rules: Rules, hands: list[list[Card]], dealer: int) -> None:
    try:
        rules.check_seats(len(hands))
    except BadInput as error:
        raise IllegalPlay("bad-deal", cause=error.code, **error.values) from None
    if not 0 <= dealer < len(hands):
        raise IllegalPlay("bad-deal", cause="dealer-not-a-seat", last=len(hands) - 1)
    seen = 0
    for seat, cards in enumerate(hands):
        if len(cards) != rules.cards:
            raise IllegalPlay(
                "bad-deal",
                cause="wrong-number-of-cards",
                seat=seat,
                held=len(cards),
                cards=rules.cards,
            )
        for card in cards:
            if not rules.pack_mask >> card & 1:
                raise IllegalPlay("bad-deal", cause="not-in-the-pack", card=card, game=rules.name)
            if seen >> card & 1:
                raise IllegalPlay("bad-deal", cause="dealt-twice", card=card)
            seen |= 1 << card
