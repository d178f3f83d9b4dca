"""The Referee holds no secret. Fed messages in order, it judges them and says who is next."""

from dataclasses import dataclass

from spar_protocol.crypto.hashing import Entropy, below, digest, permutation
from spar_protocol.encoding import array, binary, integer
from spar_protocol.errors import Malformed
from spar_protocol.events import Dealt, Event, Played, Scored, Seated, TrickWon
from spar_protocol.rules.scoring import Score
from spar_protocol.rules.tricks import Tricks
from spar_protocol.table.audit import passes_audit
from spar_protocol.table.deck import Deck, commitment
from spar_protocol.table.faults import Lie, require
from spar_protocol.wire.signed import Message
from spar_protocol.wire.terms import Terms
from spar_protocol.words import WORDS


def draw_lot(terms: Terms, values: list[bytes]) -> tuple[list[int], int, str]:
    """The seats clockwise round the table, the first dealer's seat, and the fingerprint."""
    lot, n = digest("lot", terms.table, values), len(values)
    dealer = below(n, lot, "dealer") if terms.dealer is None else terms.dealer
    words = " ".join(WORDS[below(len(WORDS), lot, "fingerprint", i)] for i in range(4))
    return permutation(n, lot, "places"), dealer, words


@dataclass
class Standing:
    """The match so far. A hand counts here from its last card, before it is certified."""

    totals: list[int]
    """By seat."""
    hands: int = 0
    decided: bool = False
    winner: int | None = None


class Referee:
    """A *seat* is an index in the terms. The rules engine counts *places* round the table."""

    deck: Deck
    tricks: Tricks
    score: Score
    totals_before: list[int]
    """By place, before the current hand."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.kind: str | None = "agree"
        """What the open step is for. None when the table is complete."""
        self.speakers = tuple(terms.seats)
        self.owing = set(terms.seats)
        self.order: list[int] = []
        """The seat at each place."""
        self.standing = Standing([member.opening for member in terms.members])
        self._lot_commitments: dict[int, bytes] = {}
        self._lot_values: dict[int, bytes] = {}

    def take(self, message: Message, entropy: Entropy | None) -> list[Event]:
        """Apply a message from a seat in `owing`, or raise `Lie` and change nothing.

        Without `entropy` the proofs are taken as checked; all else is checked regardless.
        """
        require(message.kind == self.kind, "wrong-kind")
        try:
            events = self._apply(message, entropy)
        except Malformed:
            raise Lie("bad-payload") from None
        self.owing.remove(message.seat)
        return events if self.owing else events + self._close_step()

    def _apply(self, message: Message, entropy: Entropy | None) -> list[Event]:
        seat = message.seat
        match self.kind:
            case "agree":
                self._lot_commitments[seat] = binary(array(message.payload, 1)[0])
            case "lot":
                value = binary(array(message.payload, 1)[0])
                opened = commitment(self.terms, "lot", 0, seat, value)
                require(opened == self._lot_commitments[seat], "bad-commitment")
                self._lot_values[seat] = value
            case "commit":
                self.deck.take_commit(message, entropy)
            case "shuffle":
                self.deck.take_shuffle(message, entropy)
            case "cut":
                self.deck.take_cut(message)
            case "deal":
                self.deck.take_deal(message, entropy)
            case "play":
                card = self.deck.take_play(message, self.tricks.led, entropy)
                self.tricks.lay(card)
                if self.tricks.over:
                    self._count_hand()
                return [Played(self.terms.members[seat].name, card)]
            case "ack":
                winner, state = array(message.payload, 2)
                require([integer(winner), binary(state)] == self.ack(), "bad-ack")
            case "open":
                seed = self.deck.revealed("seed", message)
                require(not entropy or passes_audit(self.deck, seat, seed), "bad-audit")
        return []

    def _close_step(self) -> list[Event]:
        """The order of steps (specs/messages.md, Steps)."""
        events: list[Event] = []
        match self.kind:
            case "agree":
                self._open_step("lot")
            case "lot":
                events.append(self._sit_down())
            case "commit" | "shuffle" if len(self.deck.decks) <= len(self.order):
                self._open_step("shuffle", len(self.deck.decks) - 1)
            case "shuffle":
                self._open_step("cut")
            case "cut":
                self._open_step("deal")
            case "deal":
                events.append(Dealt(self.deck.hand, self._name_at(self.tricks.dealer)))
                self._open_step("play", self.order[self.tricks.turn])
            case "play" if self.tricks.led:
                self._open_step("play", self.order[self.tricks.turn])
            case "play":
                self._open_step("ack")
            case "ack":
                events += self._certify()
            case "open":
                self._next_hand(self.score.next_dealer)
        return events

    def _open_step(self, kind: str, seat: int | None = None) -> None:
        self.kind = kind
        self.speakers = tuple(self.terms.seats) if seat is None else (seat,)
        self.owing = set(self.speakers)

    def _sit_down(self) -> Seated:
        terms = self.terms
        self.order, dealer, words = draw_lot(terms, [self._lot_values[s] for s in terms.seats])
        self._next_hand(self.order.index(dealer))
        return Seated(
            table=terms.table.hex(),
            players=terms.names(self.order),
            fingerprint=words,
            rules=terms.rules,
            stake=terms.stake,
            hands=terms.hands,
            totals=self.by_name(self.standing.totals),
            timeout=terms.timeout,
        )

    def _next_hand(self, dealer: int) -> None:
        if self.standing.decided:
            self.kind, self.speakers = None, ()
            return
        rules, n = self.terms.rules, len(self.order)
        owners = [self.order[place] for place in rules.deal_order(n, dealer)]
        self.deck = Deck(self.terms, self.standing.hands + 1, owners)
        self.tricks = Tricks(rules, n, dealer)
        self.totals_before = [self.standing.totals[seat] for seat in self.order]
        self._open_step("commit")

    def _count_hand(self) -> None:
        standing, score = self.standing, self.tricks.score(self.totals_before, self.terms.stake)
        self.score = score
        standing.hands += 1
        standing.totals = totals = self._by_seat(score.totals)
        if score.match_winner is not None:
            standing.decided, standing.winner = True, self.order[score.match_winner]
        elif standing.hands == self.terms.hands:
            standing.decided = True
            if totals.count(max(totals)) == 1:
                standing.winner = totals.index(max(totals))

    def ack(self) -> list[object]:
        """The payload that every seat must sign for the trick just played."""
        tricks, n = self.tricks, len(self.order)
        winner = self.order[tricks.taken[-1][0]]
        plays = [[self.order[place], card and int(card)] for place, card in tricks.plays[-n:]]
        score = [self._by_seat(self.score.points), self.standing.totals] if tricks.over else None
        return [winner, digest("state", self.deck.hand, len(tricks.taken), plays, winner, score)]

    def _certify(self) -> list[Event]:
        place, card = self.tricks.taken[-1]
        won = TrickWon(len(self.tricks.taken), self._name_at(place), card)
        if not self.tricks.over:
            self._open_step("play", self.order[place])
            return [won]
        points = self.by_name(self._by_seat(self.score.points))
        totals = self.by_name(self.standing.totals)
        scored = Scored(self.deck.hand, points, totals, self._name_at(self.score.winner))
        if self.terms.rules.discards == "up":
            self._open_step("open")
        else:
            self._next_hand(self.score.next_dealer)
        return [won, scored]

    def _name_at(self, place: int) -> str:
        return self.terms.members[self.order[place]].name

    def _by_seat(self, by_place: tuple[int, ...]) -> list[int]:
        return [by_place[self.order.index(seat)] for seat in self.terms.seats]

    def by_name(self, by_seat: list[int]) -> dict[str, int]:
        return dict(zip(self.terms.names(), by_seat, strict=True))
