"""OpenSpiel's ISMCTS as a bot, for any preset:  spar arena search examples/ismcts.py"""

import random

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

from spar_clients.research.openspiel import state_from_view
from spar_protocol import Card

SIMULATIONS = 50
EXPLORATION = 2.0


def choose(view):
    if len(view.legal) == 1:
        return view.legal[0]
    rng = random.Random(random.random())
    numpy_rng = np.random.RandomState(rng.getrandbits(32))
    game = pyspiel.load_game("python_spar", {"rules": view.rules.name, "players": view.seats})
    rollouts = mcts.RandomRolloutEvaluator(random_state=numpy_rng)
    bot = ismcts.ISMCTSBot(game, rollouts, EXPLORATION, SIMULATIONS, random_state=numpy_rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
    return Card(bot.step(state_from_view(game, view, rng)))
