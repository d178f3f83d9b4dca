"""A Seat holds one player's secrets and makes the message that it owes.

Everything derives from the table secret, so a restarted seat makes the same bytes again.
"""

from typing import Any

from spar_protocol.crypto.cards import (
    card_point,
    decrypt,
    key_relation,
    play_relation,
    prove_void,
    shares_relation,
    write_pairs,
)
from spar_protocol.crypto.group import G, secret_times, write_point, write_points
from spar_protocol.crypto.hashing import derive
from spar_protocol.crypto.shuffle import Mix, Shuffle
from spar_protocol.crypto.signing import Signer
from spar_protocol.errors import IllegalPlay
from spar_protocol.rules.cards import Card, mask_of
from spar_protocol.rules.tricks import Tricks
from spar_protocol.rules.view import View, view_of
from spar_protocol.table.audit import hand_key
from spar_protocol.table.deck import Deck, commitment
from spar_protocol.table.log import Log
from spar_protocol.table.referee import Referee
from spar_protocol.wire.signed import Again, Goodbye, Message, context_of
from spar_protocol.wire.terms import Terms


def nonce_of(secret: bytes) -> bytes:
    """A seat's nonce in the terms. It ties the table id to the secret."""
    return derive(secret, "nonce")[:32]


class Seat:
    def __init__(self, terms: Terms, signer: Signer, secret: bytes) -> None:
        self.terms = terms
        self.signer = signer
        self.secret = secret
        self.index = [member.key for member in terms.members].index(signer.key)
        self._dealt: tuple[Deck, dict[int, Card]] | None = None

    def value(self, purpose: str, hand: int) -> bytes:
        """The `lot` value (hand 0), or a hand's `seed` or `cut` nonce."""
        return derive(self.secret, purpose, self.terms.table, hand)[:32]

    def x(self, deck: Deck) -> int:
        return hand_key(self.value("seed", deck.hand))

    def dealt(self, deck: Deck) -> dict[int, Card]:
        """Our cards, by slot."""
        if self._dealt is None or self._dealt[0] is not deck:
            x, faces = self.x(deck), {card_point(card): card for card in self.terms.rules.pack}
            own = [slot for slot, owner in enumerate(deck.owners) if owner == self.index]
            self._dealt = deck, {slot: faces[decrypt(deck.slots[slot], x)] for slot in own}
        return self._dealt[1]

    def view(self, referee: Referee) -> View:
        deck, dealt = referee.deck, self.dealt(referee.deck)
        tricks = Tricks(self.terms.rules, len(referee.order), referee.tricks.dealer)
        for slot, card in deck.spent.items():
            tricks.lay(dealt.get(slot, card))
        held = mask_of(dealt[slot] for slot in deck.unspent(self.index))
        place, players = referee.order.index(self.index), self.terms.names(referee.order)
        return view_of(tricks, place, held, referee.totals_before, self.terms.stake, players)

    def speak(self, log: Log, card: Card | None = None) -> Message:
        """The message that we owe. A `play` needs the card."""
        return self.sign(log, log.referee.kind, self.payload(log, card))

    def sign(self, log: Log, kind: str | None, payload: object) -> Message:
        return Message.sign(self.signer, *self._place(log), kind, payload)

    def goodbye(self, log: Log) -> Goodbye:
        return Goodbye.sign(self.signer, *self._place(log))

    def again(self, log: Log, nonce: bytes | None) -> Again:
        return Again.sign(self.signer, *self._place(log), nonce)

    def _place(self, log: Log) -> tuple[bytes, int, int, bytes]:
        return self.terms.table, log.step, self.index, log.prev

    def context(self, log: Log) -> bytes:
        return context_of(*self._place(log))

    def payload(self, log: Log, card: Card | None = None) -> list[Any]:
        referee, context = log.referee, self.context(log)
        match referee.kind:
            case "agree":
                return [self._commitment("lot", 0)]
            case "lot":
                return [self.value("lot", 0)]
            case "commit":
                return self._commit(referee.deck, context)
            case "shuffle":
                return self._shuffle(referee.deck, context)
            case "cut":
                return [self.value("cut", referee.deck.hand)]
            case "deal":
                return self._deal(referee.deck, context)
            case "play":
                if card is None or card not in self.view(referee).legal:
                    raise IllegalPlay("not-held", f"{card} is not a card that may be played now")
                slot = next(s for s, held in self.dealt(referee.deck).items() if held == card)
                return self.play(referee, context, slot)
            case "ack":
                return referee.ack()
            case "open":
                return [self.value("seed", referee.deck.hand)]
        raise ValueError(f"no payload is known for the kind {referee.kind!r}")

    def _commitment(self, purpose: str, hand: int) -> bytes:
        return commitment(self.terms, purpose, hand, self.index, self.value(purpose, hand))

    def _commit(self, deck: Deck, context: bytes) -> list[Any]:
        x = self.x(deck)
        X = secret_times(x, G)
        proof = key_relation(context, X).prove([x], self.secret)
        commitments = [self._commitment(purpose, deck.hand) for purpose in ("seed", "cut")]
        return [write_point(X), proof.write(), *commitments]

    def mix(self, deck: Deck) -> Mix:
        return Mix.from_seed(self.value("seed", deck.hand), len(self.terms.rules.pack))

    def _shuffle(self, deck: Deck, context: bytes) -> list[Any]:
        mix, before = self.mix(deck), deck.decks[-1]
        after = mix.apply(before, deck.Y)
        proof = Shuffle(context, deck.Y, before, after).prove(mix, self.secret)
        return [write_pairs(after), proof.write()]

    def _deal(self, deck: Deck, context: bytes) -> list[Any]:
        x, U = self.x(deck), [deck.cut[slot].U for slot in deck.others_slots(self.index)]
        S = [secret_times(x, U_i) for U_i in U]
        proof = shares_relation(context, deck.X[self.index], U, S).prove([x], self.secret)
        return [write_points(S), proof.write()]

    def play(self, referee: Referee, context: bytes, slot: int) -> list[Any]:
        deck, led = referee.deck, referee.tricks.led
        x, X, card = self.x(deck), deck.X[self.index], self.dealt(deck)[slot]
        hidden = self.terms.rules.discards == "down" and led and not led >> card & 1
        payload: list[Any] = [slot, None, None, None]
        if not hidden:
            proof = play_relation(context, X, deck.slots[slot], card).prove([x], self.secret)
            payload[1:3] = int(card), proof.write()
        if due := deck.void_due(self.index, slot, None if hidden else card, led):
            W, proof = prove_void(context, X, *due, x, self.secret)
            payload[3] = [write_points(W), proof.write()]
        return payload
