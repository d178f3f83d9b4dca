"""The promises. Checkers know every secret, and work things out without the Referee's checks."""

from collections import defaultdict

from spar_protocol import Dealt, Scored, Seated, TrickWon
from spar_protocol.crypto.cards import card_point, decrypt
from spar_protocol.crypto.group import G, Q, secret_times, write_point
from spar_protocol.wire.frames import Fork, read_frame
from spar_protocol.wire.signed import Goodbye, Message
from tests.simulator.plan import reach


class Broken(Exception):
    def __init__(self, promise, how):
        super().__init__(f"{promise}: {how}")
        self.promise = promise


class Checker:
    """Hears only of what honest seats do."""

    promise = ""

    def __init__(self, plan, actors):
        self.plan, self.actors = plan, actors

    def require(self, condition, how):
        if not condition:
            raise Broken(self.promise, how)

    @property
    def honest(self):
        return [actor for actor in self.actors if actor.honest]

    def cards_in(self, deck):
        """The cut deck, opened with every seat's key. None where a place holds no card."""
        keys = {actor.seat.x(deck) for actor in self.actors}
        x = sum(x for x in keys if secret_times(x, G) in deck.X.values()) % Q
        faces = {card_point(card): card for card in self.plan.rules.pack}
        return [faces.get(decrypt(pair, x)) for pair in deck.cut]

    def spoke(self, actor, message): ...
    def logged(self, actor, message): ...
    def told(self, actor, event): ...
    def dropped(self, actor, peer): ...
    def settled(self): ...


class SecretHands(Checker):
    promise = "secret hands"

    def spoke(self, actor, message):
        deck = getattr(actor.sitting.log.referee, "deck", None)
        self.require(actor.seat.secret not in message.body, f"seat {actor.index} sent its secret")
        if deck and len(deck.spent) < len(deck.owners):
            seed = actor.seat.value("seed", deck.hand)
            self.require(seed not in message.body, f"seat {actor.index} opened a hand in play")
        if message.kind == "deal":
            x, cards = actor.seat.x(deck), self.cards_in(deck)
            shares = [write_point(secret_times(x, pair.U)) for pair in deck.cut]
            released = {card for card, S in zip(cards, shares, strict=True) if S in message.body}
            others = {slot for slot, owner in enumerate(deck.owners) if owner != actor.index}
            kept = {card for slot, card in enumerate(cards) if slot not in others}
            how = f"seat {actor.index} released a share of its own card, or of the stock"
            self.require(not released & kept, how)


class FairDeal(Checker):
    promise = "fair deal"

    def spoke(self, actor, message):
        if message.kind == "deal":
            cards = self.cards_in(actor.sitting.log.match.deck)
            how = f"seat {actor.index} dealt from a deck that is not the pack"
            self.require(set(cards) == set(self.plan.rules.pack), how)


class LegalPlay(Checker):
    promise = "no illegal play"

    def __init__(self, plan, actors):
        super().__init__(plan, actors)
        self._plays = defaultdict(list)
        self._cards = {}

    def logged(self, actor, message):
        if message.kind != "play":
            return
        deck = actor.sitting.log.match.deck
        key = actor.index, deck.hand
        if (face := tuple(deck.cut)) not in self._cards:
            self._cards[face] = self.cards_in(deck)
        cards = self._cards[face]
        # After a crash a seat may log a step again.
        before = [play for play in self._plays[key] if play.step < message.step]
        self._plays[key] = [*before, message]
        spent = [play.payload[0] for play in before]
        held = [s for s, seat in enumerate(deck.owners) if seat == message.seat and s not in spent]
        slot, shown = message.payload[:2]
        what = f"seat {actor.index} accepted at step {message.step}"
        self.require(slot in held and shown in (None, cards[slot]), f"{what} a card not held")
        if into_trick := len(before) % self.plan.seats:
            led = cards[spent[-into_trick]].suit
            able = any(cards[s].suit == led for s in held)
            self.require(cards[slot].suit == led or not able, f"{what} a revoke")


class Agreement(Checker):
    promise = "agreement"

    def __init__(self, plan, actors):
        super().__init__(plan, actors)
        self._certified, self._hand = {}, {}

    def _same(self, key, value):
        earlier = self._certified.setdefault(key, value)
        self.require(earlier == value, f"{key} is both {earlier} and {value}")

    def told(self, actor, event):
        if isinstance(event, Dealt):
            self._hand[actor] = event.number
            self._same(("cards", actor.index, event.number), event.cards)
        elif isinstance(event, Seated):
            self._same("seating", (event.players, event.fingerprint))
        elif isinstance(event, TrickWon):
            self._same(("trick", self._hand[actor], event.number), event)
        elif isinstance(event, Scored):
            self._same(("score", event.number), event)

    def settled(self):
        for actor in self.honest:
            result = actor.sitting.log.result()
            self._same(("result", result.hands), (result.totals, result.winner))


class Blame(Checker):
    promise = "blame"

    def __init__(self, plan, actors):
        super().__init__(plan, actors)
        self._signed = {}

    def spoke(self, actor, message):
        first = self._signed.setdefault((actor.index, message.step), message)
        how = f"honest seat {actor.index} sent two versions of step {message.step}"
        self.require(first.body == message.body, how)

    def dropped(self, actor, peer):
        self.require(peer in self.plan.liars, f"seat {actor.index} hung up on honest seat {peer}")

    def settled(self):
        leaver = self.plan.leaver and self.plan.leaver[0]
        for actor in self.honest:
            log = actor.sitting.log
            if log.fault:
                guilty = log.fault.message.seat
                self.require(guilty in self.plan.liars, f"honest seat {guilty}: {log.fault.kind}")
            for seat in log.goodbyes:
                self.require(seat in self.plan.liars or seat == leaver, f"{seat} did not leave")


class ProofTravels(Checker):
    promise = "proof travels"

    def settled(self):
        # A seat that has left, or went home from an ending that came first, cannot be told.
        present = {
            actor.index: actor.sitting.log
            for actor in self.honest
            if actor.index not in actor.sitting.log.goodbyes
            and (actor.sitting.log.fault or not actor.gone)
        }
        for seat, log in present.items():
            for other in reach(seat, present, self.plan.blocked) if log.fault else ():
                self.require(present[other].fault, f"seat {seat} has a proof and {other} has not")


class Progress(Checker):
    promise = "progress"

    def settled(self):
        for actor in self.honest:
            self.require(not actor.refusal, f"seat {actor.index} stopped: {actor.refusal}")
            if not self.plan.liars:
                log = actor.sitting.log
                endings = ("finished", "left") if self.plan.leaver else ("finished",)
                how = f"seat {actor.index} is {log.status} at step {log.step}"
                self.require(log.status in endings, how)


class Checkers:
    """Passes on what honest seats do, and keeps all that anyone signed."""

    def __init__(self, plan, actors):
        kinds = SecretHands, FairDeal, LegalPlay, Agreement, Blame, ProofTravels, Progress
        self._all = [kind(plan, actors) for kind in kinds]
        self._seen = set()
        self.signed = []

    def sent(self, actor, frame):
        if actor.honest and (actor.index, frame) not in self._seen:
            self._seen.add((actor.index, frame))
            item = read_frame(frame)
            if isinstance(item, Message) and item.seat == actor.index:
                self._each("spoke", actor, item)
            if isinstance(item, Message | Goodbye | Fork):
                self.signed.append(item)

    def logged(self, actor, message):
        self._each("logged", actor, message)

    def told(self, actor, event):
        self._each("told", actor, event)

    def dropped(self, actor, peer):
        self._each("dropped", actor, peer)

    def _each(self, happening, actor, what):
        for checker in self._all if actor.honest else ():
            getattr(checker, happening)(actor, what)

    def settled(self):
        for checker in self._all:
            checker.settled()
