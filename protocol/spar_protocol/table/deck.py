"""The public cryptographic state of one hand, and the checks on each message that adds to it.

Each `take_*` reads a payload, checks it, and only then changes anything. `entropy` is None for
a message whose proofs need no checking: our own, or one that we checked before a restart.
"""

from spar_protocol.crypto.cards import (
    Pair,
    key_relation,
    play_relation,
    shares_relation,
    starting_deck,
    void_relation,
)
from spar_protocol.crypto.group import IDENTITY, Point, add, negate, read_point
from spar_protocol.crypto.hashing import Entropy, below, digest
from spar_protocol.crypto.shuffle import Shuffle, ShuffleProof
from spar_protocol.crypto.sigma import Proof
from spar_protocol.encoding import array, binary, exactly, integer
from spar_protocol.errors import Malformed
from spar_protocol.rules.cards import CARDS, Card, cards_of
from spar_protocol.table.faults import require
from spar_protocol.wire.signed import Message
from spar_protocol.wire.terms import Terms


def commitment(terms: Terms, purpose: str, hand: int, seat: int, value: bytes) -> bytes:
    return digest("commit", purpose, terms.table, hand, terms.members[seat].key, value)


def cut_depth(terms: Terms, hand: int, nonces: list[bytes]) -> int:
    return below(len(terms.rules.pack), digest("cut", terms.table, hand, nonces), "cut")


class Deck:
    def __init__(self, terms: Terms, hand: int, owners: list[int]) -> None:
        self.terms = terms
        self.hand = hand
        self.owners = owners
        """The seat that each slot is dealt to. Later slots are the stock."""
        self.X: dict[int, Point] = {}
        self.Y = IDENTITY
        self.commitments: dict[tuple[str, int], bytes] = {}
        self.decks: list[list[Pair]] = []
        """Seat i shuffles deck i into deck i + 1."""
        self.cut: list[Pair] = []
        self.shares: dict[int, dict[int, Point]] = {}
        self.slots: list[Pair] = []
        """The dealt cards, each under its owner's key alone."""
        self.spent: dict[int, Card | None] = {}
        """Slots in the order played, with the card if it was face up."""
        self.void = [0] * len(terms.members)
        """By seat, a mask of the suits that it has proved not to hold."""
        self._nonces: dict[int, bytes] = {}

    def take_commit(self, message: Message, entropy: Entropy | None) -> None:
        X, proof, seed, cut = array(message.payload, 4)
        X, proof, seed, cut = read_point(X), Proof.read(proof, 1, 1), binary(seed), binary(cut)
        if entropy:
            require(key_relation(message.context, X).holds(proof, entropy), "bad-key")
        self.X[message.seat] = X
        self.commitments["seed", message.seat] = seed
        self.commitments["cut", message.seat] = cut
        if len(self.X) == len(self.terms.members):
            self.Y = add(*self.X.values())
            self.decks.append(starting_deck(self.terms.rules.pack, self.Y))

    def take_shuffle(self, message: Message, entropy: Entropy | None) -> None:
        N = len(self.terms.rules.pack)
        pairs, proof = array(message.payload, 2)
        after = exactly(N, lambda pair: Pair(*exactly(2, read_point, pair)), pairs)
        proof = ShuffleProof.read(proof, N)
        # Keys that cancel take every seat's help, so whoever goes on with them is guilty.
        require(self.Y, "bad-shuffle")
        if entropy:
            claim = Shuffle(message.context, self.Y, self.decks[-1], after)
            require(claim.holds(proof, entropy), "bad-shuffle")
        self.decks.append(after)

    def revealed(self, purpose: str, message: Message) -> bytes:
        value = binary(array(message.payload, 1)[0])
        promised = self.commitments[purpose, message.seat]
        opens = commitment(self.terms, purpose, self.hand, message.seat, value) == promised
        require(opens, "bad-commitment")
        return value

    def take_cut(self, message: Message) -> None:
        self._nonces[message.seat] = self.revealed("cut", message)
        if len(self._nonces) == len(self.terms.members):
            depth = cut_depth(self.terms, self.hand, [self._nonces[s] for s in self.terms.seats])
            self.cut = self.decks[-1][depth:] + self.decks[-1][:depth]

    def others_slots(self, seat: int) -> list[int]:
        return [slot for slot, owner in enumerate(self.owners) if owner != seat]

    def take_deal(self, message: Message, entropy: Entropy | None) -> None:
        slots = self.others_slots(message.seat)
        S, proof = array(message.payload, 2)
        S, proof = exactly(len(slots), read_point, S), Proof.read(proof, 2, 1)
        if entropy:
            U = [self.cut[slot].U for slot in slots]
            relation = shares_relation(message.context, self.X[message.seat], U, S)
            require(relation.holds(proof, entropy), "bad-share")
        self.shares[message.seat] = dict(zip(slots, S, strict=True))
        if len(self.shares) == len(self.terms.members):
            for slot, (U_i, V) in enumerate(self.cut[: len(self.owners)]):
                given = add(*(shares.get(slot, IDENTITY) for shares in self.shares.values()))
                self.slots.append(Pair(U_i, add(V, negate(given))))

    def unspent(self, seat: int) -> list[int]:
        return [s for s, owner in enumerate(self.owners) if owner == seat and s not in self.spent]

    def void_due(
        self, seat: int, slot: int, card: Card | None, led: int
    ) -> tuple[list[Pair], tuple[Card, ...]] | None:
        """The slots and cards that this play must prove to differ, if there are any."""
        if not led or (card is not None and led >> card & 1) or led & self.void[seat]:
            return None
        slots = [self.slots[s] for s in self.unspent(seat) if s != slot or card is None]
        shown = self.spent.values()
        cards = tuple(c for c in cards_of(led & self.terms.rules.pack_mask) if c not in shown)
        return (slots, cards) if slots and cards else None

    def take_play(self, message: Message, led: int, entropy: Entropy | None) -> Card | None:
        """`led` is the mask of the suit led, or 0 for a lead."""
        seat, rules = message.seat, self.terms.rules
        slot, number, proof, void = array(message.payload, 4)
        slot, card = integer(slot), None if number is None else CARDS[integer(number, 0, 47)]
        if card is not None:
            proof = Proof.read(proof, 2, 1)
        elif proof is not None:
            raise Malformed("a face-down card has no proof")
        require(slot in self.unspent(seat), "bad-slot")
        off_suit = bool(led) and (card is None or not led >> card & 1)
        require((card is None) == (off_suit and rules.discards == "down"), "wrong-face")
        if card is not None and entropy:
            relation = play_relation(message.context, self.X[seat], self.slots[slot], card)
            require(relation.holds(proof, entropy), "not-held")
        self._check_void(message, void, self.void_due(seat, slot, card, led), entropy)
        self.spent[slot] = card
        if off_suit:
            self.void[seat] |= led
        return card

    def _check_void(
        self,
        message: Message,
        void: object,
        due: tuple[list[Pair], tuple[Card, ...]] | None,
        entropy: Entropy | None,
    ) -> None:
        if due is None:
            if void is not None:
                raise Malformed("no void proof is due")
            return
        require(void is not None, "revoke")
        if entropy:
            cases = len(due[0]) * len(due[1])
            W, proof = array(void, 2)
            # That no W is the identity is the point of the proof. No encoding reads as it.
            W, proof = exactly(cases, read_point, W), Proof.read(proof, 2 * cases, 2 * cases)
            relation = void_relation(message.context, self.X[message.seat], *due, W)
            require(relation.holds(proof, entropy), "revoke")
