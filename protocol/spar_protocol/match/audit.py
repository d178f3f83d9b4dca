"""The check on an opened seed. It rests on no proof, so it would catch a flaw in them."""

from spar_protocol.crypto.cards import card_point
from spar_protocol.crypto.group import G, add, all_vanish, negate, public_times
from spar_protocol.crypto.hashing import Entropy
from spar_protocol.crypto.shuffle import Mix
from spar_protocol.match.deck import Deck
from spar_protocol.match.secrets import hand_key
from spar_protocol.rules.tricks import SUIT_OF, off_suit


def passes_audit(deck: Deck, seat: int, seed: bytes, entropy: Entropy) -> bool:
    """The seed is public by now, so its scalars may take the variable-time path."""
    x = hand_key(seed)
    return (
        public_times(x, G) == deck.X[seat]
        and _shuffled(deck, seat, seed, entropy)
        and all(public_times(x, deck.cut[slot].U) == S for slot, S in deck.shares[seat].items())
        and _played_fairly(deck, seat, x)
    )


def _shuffled(deck: Deck, seat: int, seed: bytes, entropy: Entropy) -> bool:
    before, after = deck.decks[seat : seat + 2]
    mix = Mix.from_seed(seed, len(before))
    moves = list(zip((before[i] for i in mix.order), after, mix.masks, strict=True))
    # Folded, the equations for V need one full multiplication between them.
    return all(public_times(rho, G, old.U) == new.U for old, new, rho in moves) and all_vanish(
        [[(1, add(old.V, negate(new.V))), (rho, deck.Y)] for old, new, rho in moves], entropy
    )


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
