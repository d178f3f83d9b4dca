"""The check on an opened seed. It rests on no proof, so it would catch a flaw in them."""

from spar_protocol.crypto.cards import card_point
from spar_protocol.crypto.group import G, public_times
from spar_protocol.crypto.shuffle import Mix
from spar_protocol.match.deck import Deck
from spar_protocol.match.secrets import hand_key
from spar_protocol.rules.tricks import SUIT_OF, off_suit


def passes_audit(deck: Deck, seat: int, seed: bytes) -> bool:
    """The seed is public by now, so its scalars may take the variable-time path."""
    x = hand_key(seed)
    return (
        public_times(x, G) == deck.X[seat]
        and _shuffled(deck, seat, seed)
        and all(public_times(x, deck.cut[slot].U) == S for slot, S in deck.shares[seat].items())
        and _played_fairly(deck, seat, x)
    )


def _shuffled(deck: Deck, seat: int, seed: bytes) -> bool:
    before, after = deck.decks[seat : seat + 2]
    mix = Mix.from_seed(seed, len(before))
    return after == [
        (public_times(rho, G, before[i].U), public_times(rho, deck.Y, before[i].V))
        for i, rho in zip(mix.order, mix.masks, strict=True)
    ]


def _played_fairly(deck: Deck, seat: int, x: int) -> bool:
    lacks = 0
    for slot, card in deck.spent.items():
        assert card is not None, "only games played face up are opened"
        if deck.owners[slot] == seat:
            U, Z = deck.slots[slot]
            if public_times(x, U, card_point(card)) != Z or lacks & SUIT_OF[card]:
                return False
            if off_suit(deck.led[slot], card):
                lacks |= deck.led[slot]
    return True
