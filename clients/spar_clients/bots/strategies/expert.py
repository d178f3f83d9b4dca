"""`expert`: a trained mixed strategy at two seats, and `search` wherever there is no table."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random

from spar_clients.bots.strategies.duel import FACE_DOWN, after, duel_of, first_position
from spar_clients.bots.strategies.search import DEFAULT, Budget, search
from spar_clients.bots.strategies.weights import Weights
from spar_protocol import PRESETS, Card, Rules, View
from spar_protocol.rules.cards import SUITS, mask_of

TABLES = Path(__file__).parent / "tables"


def expert(view: View, rng: Random, budget: Budget, own: Weights | None = None) -> Card:
    """`own` is a table of the user's, and `budget` is for `search`."""
    if mix := chances(view, own):
        return rng.choices(list(mix), list(mix.values()))[0]
    return search(view, rng, budget)


def suggest(view: View) -> Card:
    """The card that `expert` would most often play. Blocks for 200 ms at most."""
    if mix := chances(view):
        return max(mix, key=mix.__getitem__)
    return search(view, Random(), DEFAULT)


def chances(view: View, own: Weights | None = None) -> dict[Card, float] | None:
    """For each card that `expert` may play at its turn; None where it leaves that to `search`."""
    if view.seats != 2 or view.out or not (found := _table_for(view, own)):
        return None
    game, table = found
    duel, at = _duel_of(game), first_position()
    for _, card in view.plays:
        at = after(duel, at, FACE_DOWN if card is None else int(card))
    held = mask_of(view.cards)
    return table.chances(duel, at, held, held | mask_of(view.discarded))


def _table_for(view: View, own: Weights | None) -> tuple[Rules, Weights] | None:
    """The game to play as, and its table. The user's own comes before any of ours."""
    games = [view.rules]
    if _only_winning_counts(view):
        games.insert(0, _without_bonuses(view.rules))
    for game in games:
        if own and _essence(own.rules) == _essence(game):
            return game, own
    for game in games:
        if table := shipped(game):
            return game, table
    return None


def preset_table(name: str) -> Weights:
    return Weights.read(TABLES / f"{name}.table")


@lru_cache(maxsize=32)
def shipped(rules: Rules) -> Weights | None:
    """The table of the preset that plays as `rules` do, if there is one."""
    for name, preset in PRESETS.items():
        if _essence(preset) == _essence(rules):
            return preset_table(name)
    return None


def _only_winning_counts(view: View) -> bool:
    """Whether the last trick decides everything, whatever card takes it."""
    if view.rules.scoring != "last-trick":
        return False
    return view.payout == "pot" if view.stake else min(view.totals) >= view.rules.target - 1


@lru_cache(maxsize=32)
def _without_bonuses(rules: Rules) -> Rules:
    return replace(rules, bonus=())


@lru_cache(maxsize=64)
def _essence(rules: Rules) -> Hashable:
    """All that bears on one hand at two seats. The names of ranks and suits do not."""
    bonus = dict(rules.bonus)
    suits = ([bonus.get(card.rank, 0) for card in rules.pack if card.suit == s] for s in SUITS)
    run = rules.run if bonus and rules.scoring == "last-trick" else 1
    return *sorted(map(tuple, suits)), rules.cards, rules.scoring, run, rules.discards


_duel_of = lru_cache(maxsize=32)(duel_of)
