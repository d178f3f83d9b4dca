"""The sentence for each code that the protocol or the node gives. See `errors.worded`."""

from spar_clients.text.catalogue import N_, Plural
from spar_clients.text.malformed import MALFORMED
from spar_clients.text.obstacles import OBSTACLES

Wording = str | Plural | list[str]
"""Of a list, the first sentence whose values are all given."""

PROBLEMS: dict[str, Wording] = {
    **OBSTACLES,
    **MALFORMED,
    # The rules of a game
    "not-a-card": N_("{text:repr} is not a card; write rank then suit, as in 6C or TD"),
    "bad-game-name": N_("a game's name is 1 to 32 of the characters a-z, 0-9 and -"),
    "not-one-of-the-choices": N_("{option} must be {choices:or}"),
    "option-out-of-range": N_("{option} must be a whole number from 1 to {most}"),
    "bad-ranks": N_("ranks must be from 3 to A, each once, lowest first"),
    "bad-cards-taken-out": N_("without must list cards of the pack's ranks, each once, in order"),
    "bad-bonus-ranks": N_("bonus must name ranks of the pack, each once, lowest first"),
    "bonus-out-of-range": N_("a bonus must be from 1 to {most} points"),
    "pack-too-small": Plural(
        "a pack of {pack} cannot give two players {cards} card",
        "a pack of {pack} cannot give two players {cards} cards",
        "cards",
    ),
    "wrong-number-of-seats": N_(
        "{game} seats 2 to {most} players, not {seats}: "
        "its pack has {pack} cards and each player gets {cards}"
    ),
    # Rules as JSON
    "rules-not-an-object": N_("rules must be a JSON object"),
    "unknown-option": N_("there is no option {option:quoted}; the options are {options}"),
    "missing-options": N_("the rules lack {options}"),
    "option-not-a-word": N_("{option} must be a word in quotes"),
    "ranks-not-a-list-of-ranks": N_('ranks must be a list such as ["9", "T", "J"]'),
    "without-not-a-list-of-cards": N_('without must be a list such as ["AS"]'),
    "bonus-not-points-by-rank": N_('bonus must be an object such as {{"6": 3}}'),
    # An IllegalPlay, by its `cause` or else its code
    "dealer-not-a-seat": N_("the dealer must be a seat from 0 to {last}"),
    "wrong-number-of-cards": Plural(
        "seat {seat} has {held} card, not {cards}",
        "seat {seat} has {held} cards, not {cards}",
        "held",
    ),
    "not-in-the-pack": N_("{card} is not in the pack of {game}"),
    "dealt-twice": N_("{card} is dealt twice"),
    "not-held": [
        N_("seat {seat} does not hold {card}"),
        N_("{card} is not one of the legal cards {legal}"),
        N_("{card} is not a card that may be played now"),
    ],
    "out-not-a-seat": N_("seat {seat} cannot go out: the seats are 0 to {last}"),
    "out-already": N_("seat {seat} is already out"),
    "out-after-the-end": N_("seat {seat} cannot go out: the hand is over"),
    "out-with-a-card-in-the-trick": N_(
        "seat {seat} cannot go out: it has a card in the unfinished trick"
    ),
    "points-need-a-stake-and-last-trick": N_(
        "the payout `points` needs a stake and last-trick scoring"
    ),
    "revoke": N_("seat {seat} played {card} but could follow {suit:suit}"),
}
