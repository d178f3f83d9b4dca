"""One hand among bots on the rules engine alone, with no network and no cryptography."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from spar_clients.bots.errors import BotError
from spar_clients.bots.runner import Runner
from spar_protocol import Dealt, Event, Hand, Out, Played, Scored, TrickWon


@dataclass
class Conduct:
    """How one seat's bot behaved in one hand."""

    seconds: list[float] = field(default_factory=list)
    """For each move."""
    failure: BotError | None = None


def derived_seed(*parts: object) -> int:
    """A hash, so that the seed a bot is given says nothing of the deal's."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=16).digest())


def play_hand(
    hand: Hand,
    runners: Sequence[Runner],
    seed: int,
    totals: Sequence[int] | None = None,
    stake: int = 0,
    fold: tuple[int, int] | None = None,
) -> list[Conduct]:
    """Play `hand` to its end. Once a bot has failed, its first legal card is played for it.

    `fold` is a seat and a number of tricks: it goes out at its turn once that many are finished.
    """
    conduct = [Conduct() for _ in runners]
    listeners = [seat for seat, runner in enumerate(runners) if runner.listens]
    names = hand.view(0).players if listeners else ()

    def tell(event: Event, seats: Sequence[int] = listeners) -> None:
        for seat in seats:
            try:
                if not conduct[seat].failure:
                    runners[seat].notice(event)
            except BotError as error:
                conduct[seat].failure = error

    def move(seat: int) -> None:
        card = hand.legal()[0]
        if not conduct[seat].failure:
            view = hand.view(seat, totals, stake)
            turn_seed = derived_seed(seed, len(hand.plays)) % 2**32
            began = time.perf_counter()
            try:
                card = runners[seat].choose(view, turn_seed)
                conduct[seat].seconds.append(time.perf_counter() - began)
            except BotError as error:
                conduct[seat].failure = error
        hand.play(card)
        if listeners:
            seen = hand.view(seat)  # which hides a face-down card as it does for everyone
            tell(Played(names[seat], seen.plays[-1].card))

    for seat in listeners:
        tell(Dealt(1, names[hand.dealer], hand.cards(seat)), [seat])
    while not hand.over:
        finished = len(hand.taken)
        if fold == (hand.turn, finished):
            leaver = hand.turn
            hand.go_out(leaver)
            if listeners:
                tell(Out(names[leaver], "folded", forfeits=True, cost=stake))
        else:
            move(hand.turn)
        if listeners and len(hand.taken) > finished:
            tell(TrickWon(len(hand.taken), names[hand.turn], hand.taken[-1][1]))
    if listeners:
        score = hand.score(totals, stake)
        points, after = (dict(zip(names, by, strict=True)) for by in (score.points, score.totals))
        tell(Scored(1, points, after, names[score.winner]))
    return conduct
