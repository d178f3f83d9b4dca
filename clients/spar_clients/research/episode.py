"""What both adapters share: an episode is one hand, seen and rewarded in the same way."""

from spar_clients.reading.house_rules import load_rules
from spar_clients.text.errors import in_words, sentence
from spar_protocol import Hand, IllegalPlay, Rules, View
from spar_protocol.rules.cards import CARDS, SUITS

ACTIONS = len(CARDS)
_FACE_DOWN, _LEADS, _SLOT = ACTIONS, ACTIONS + 1, ACTIONS + 2


def game_for(rules: Rules | str, players: int) -> Rules:
    game = load_rules(rules) if isinstance(rules, str) else rules
    with in_words():
        game.check_seats(players)
    return game


def first_dealer(rules: Rules, players: int) -> int:
    """The dealer who makes seat 0 lead."""
    return -rules.step % players


def not_an_action() -> IllegalPlay:
    return IllegalPlay("not-held", sentence("not-an-action", last=ACTIONS - 1))


def rewards(hand: Hand) -> list[float]:
    """Each seat's points, less the mean of the others'. They add up to zero."""
    points = hand.score().points
    return [own - (sum(points) - own) / (hand.seats - 1) for own in points]


def observation_size(rules: Rules, players: int) -> int:
    return ACTIONS + players * len(SUITS) + rules.cards * players * _SLOT


def observed(view: View) -> list[int]:
    """Where the observation has ones (docs/bots.md, Observations). It forgets nothing."""

    def place(seat: int) -> int:
        return (seat - view.seat) * view.rules.step % view.seats

    ones = list(map(int, view.cards))
    for seat, suits in enumerate(view.lacks):
        ones += [ACTIONS + place(seat) * len(SUITS) + SUITS.index(suit) for suit in suits]
    own_discards = iter(view.discarded)
    for index, (seat, card) in enumerate(view.plays):
        trick, turn = divmod(index, view.seats)
        slot = ACTIONS + view.seats * len(SUITS) + (trick * view.seats + place(seat)) * _SLOT
        if card is None:
            ones.append(slot + _FACE_DOWN)
            card = next(own_discards) if seat == view.seat else None
        if card is not None:
            ones.append(slot + card)
        if turn == 0:
            ones.append(slot + _LEADS)
    return ones
