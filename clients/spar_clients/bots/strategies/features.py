"""What a seat knows, as the numbers of rows in a table of weights (docs/expert.md).

A card is described by how many unseen cards beat it, and no suit by its name, so like positions
look the same. Any change here changes what a stored table means, and needs a new `FORMAT`.

Like `duel.py`, this runs both as Python and under numba.
"""

from collections.abc import MutableSequence
from itertools import accumulate

from spar_clients.bots.strategies.duel import FACE_DOWN, NO_CARD, SUIT, Duel, Position, follows

WIDTH = 64
"""The numbers in a row."""
MOST_SUIT_ROWS = 18
_LED, _WON, _LOST, _DISCARDED = range(4)
_ROWS_A_TRICK = 2 * 2 * 4 * 30

# Where each block of rows starts within a stage. The last three blocks hold pairs of rows.
OUTPUT, MIXING, CARD_LED, RUN, LIVE, POWER, PLACE, SUITS, HELD, PLAYED, STAGE_ROWS = accumulate(
    (0, 2, WIDTH, 60, 16, 24, 90, 80, 320, 240, 6 * _ROWS_A_TRICK)
)


def stage_of(at: Position) -> int:
    """Each play of the hand has rows of its own."""
    return 2 * at.trick + (at.led != NO_CARD)


def slack_at(duel: Duel, at: Position, slack: float) -> float:
    """Mixing hides one's cards, which is worth less when only one will be left."""
    return slack / 2 if at.trick == duel.cards - 2 else slack


def hand_rows(duel: Duel, at: Position, held: int, unseen: int) -> tuple[int, int, int]:
    led = 0 if at.led == NO_CARD else 2 * height(duel, unseen, at.led) + follows(at, held)
    live = live_cards(at, unseen).bit_count()
    return CARD_LED + led, RUN + min(at.run, 15), LIVE + live // 2


def suit_rows(duel: Duel, at: Position, held: int, unseen: int, out: MutableSequence[int]) -> int:
    """Puts `4 * row + suit` in `out` for each suit, card held and card played; returns how many.

    Each row is the first of a pair. It bears on the suit's own cards, and the second on all.
    """
    live, count = live_cards(at, unseen), 4
    for suit in range(4):
        ranks = (live >> 12 * suit) & SUIT
        voids = 2 * lacks(at, at.turn, suit) + lacks(at, 1 - at.turn, suit)
        kind = 16 * min(ranks.bit_count(), 9) + 4 * bonuses(duel, ranks) + voids
        out[suit] = 4 * (SUITS + 2 * kind) + suit

    while held:
        card = (held & -held).bit_length() - 1
        held ^= 1 << card
        kind = 4 * height(duel, live, card) + min(above(held, card), 3)
        out[count] = 4 * (HELD + 2 * kind) + card // 12
        count += 1

    for trick in range(at.trick + (at.led != NO_CARD)):
        lead, answer = (at.leads >> 6 * trick) & 63, (at.answers >> 6 * trick) & 63
        we_led = ((at.leaders >> trick) & 1) == at.turn
        out[count] = 4 * play_row(trick, we_led, _LED, height(duel, unseen, lead)) + lead // 12
        count += 1
        if trick == at.trick:
            break
        if answer == FACE_DOWN:
            out[count] = 4 * play_row(trick, not we_led, _DISCARDED, 29) + lead // 12
        else:
            how = _DISCARDED if answer // 12 != lead // 12 else _WON if answer > lead else _LOST
            row = play_row(trick, not we_led, how, height(duel, unseen, answer))
            out[count] = 4 * row + answer // 12
        count += 1
    return count


def play_row(trick: int, ours: bool, how: int, height: int) -> int:
    return PLAYED + _ROWS_A_TRICK * trick + 2 * (30 * (4 * ours + how) + height)


def card_rows(duel: Duel, at: Position, held: int, unseen: int, card: int) -> tuple[int, int]:
    live, below = live_cards(at, unseen), (1 << card) - (1 << card // 12 * 12)
    against_lead = 0 if at.led // 12 != card // 12 else 1 + (card > at.led)
    beaten, lowest = min((live & below).bit_count(), 9), not held & below
    return (
        POWER + 3 * height(duel, live, card) + against_lead,
        PLACE + 8 * beaten + 2 * min(above(held, card), 3) + lowest,
    )


def lacks(at: Position, seat: int, suit: int) -> int:
    """1 if the seat has failed to follow that suit, and otherwise 0."""
    return (at.voids >> (4 * seat + suit)) & 1


def live_cards(at: Position, unseen: int) -> int:
    """The cards that the other seat may hold."""
    for suit in range(4):
        unseen &= ~(lacks(at, 1 - at.turn, suit) * (SUIT << 12 * suit))
    return unseen


def above(cards: int, card: int) -> int:
    """How many of `cards` are higher in the card's suit."""
    return ((cards >> (card + 1)) & (SUIT >> (card % 12 + 1))).bit_count()


def height(duel: Duel, rivals: int, card: int) -> int:
    """From 0 to 26: how many rivals beat a card, and its bonus."""
    return 3 * min(above(rivals, card), 8) + bonuses(duel, 1 << card % 12)


def bonuses(duel: Duel, ranks: int) -> int:
    return 2 * (ranks & duel.best_ranks != 0) + (ranks & duel.lesser_ranks != 0)
