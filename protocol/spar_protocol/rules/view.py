"""What one seat knows. Bots and the terminal are given this and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from spar_protocol.rules.cards import Card, cards_of, mask_of
from spar_protocol.rules.games import Rules
from spar_protocol.rules.tricks import SUIT_OF, Tricks

if TYPE_CHECKING:
    from random import Random

    from spar_protocol.rules.hand import Hand
    from spar_protocol.rules.sampling import Sampler


class Play(NamedTuple):
    seat: int
    card: Card | None
    """None when face down."""


class Trick(NamedTuple):
    plays: tuple[Play, ...]
    winner: int


@dataclass(frozen=True, kw_only=True)
class View:
    """Seats are numbered clockwise from 0; tuples of one thing per seat run in that order."""

    rules: Rules
    players: tuple[str, ...]
    seat: int
    dealer: int
    turn: int | None
    """None once the hand is over."""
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

    @cached_property
    def lacks(self) -> tuple[frozenset[str], ...]:
        """For each seat, the suits that play has shown it not to hold."""
        lacks: list[set[str]] = [set() for _ in self.players]
        for index, (seat, card) in enumerate(self.plays):
            lead = self.plays[index - index % self.seats].card
            if lead and (card is None or card.suit != lead.suit):
                lacks[seat].add(lead.suit)
        return tuple(map(frozenset, lacks))

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """Cards in other hands, in others' face-down discards, or in the stock."""
        shown = (card for _, card in self.plays if card is not None)
        return cards_of(self.rules.pack_mask & ~mask_of((*shown, *self.cards, *self.discarded)))

    def sample(self, rng: "Random") -> "Hand":
        """A whole deal played up to this point, drawn evenly from all that fit this view."""
        return self._sampler.sample(rng)

    @cached_property
    def _sampler(self) -> "Sampler":
        from spar_protocol.rules.sampling import Sampler  # it builds Hands, which build Views

        return Sampler(self)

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
        }


def view_of(
    tricks: Tricks,
    seat: int,
    held: int,
    totals: Sequence[int],
    stake: int,
    players: Sequence[str] = (),
) -> View:
    """Hide what `seat` may not see. `tricks` must hold the faces of that seat's own discards."""
    n, hiding = tricks.seats, tricks.rules.discards == "down"
    plays, discarded, led = [], [], 0
    for index, (player, card) in enumerate(tricks.plays):
        if card is not None and index % n == 0:
            led = SUIT_OF[card]
        if hiding and card is not None and SUIT_OF[card] != led:
            if player == seat:
                discarded.append(card)
            card = None
        plays.append(Play(player, card))
    return View(
        rules=tricks.rules,
        players=tuple(players or (f"seat {number}" for number in range(n))),
        seat=seat,
        dealer=tricks.dealer,
        turn=None if tricks.over else tricks.turn,
        cards=cards_of(held),
        legal=cards_of(held & tricks.led or held) if tricks.turn == seat else (),
        discarded=tuple(discarded),
        trick=tuple(plays[len(tricks.taken) * n :]),
        tricks=tuple(
            Trick(tuple(plays[number * n : number * n + n]), winner)
            for number, (winner, _) in enumerate(tricks.taken)
        ),
        totals=tuple(totals),
        stake=stake,
    )
