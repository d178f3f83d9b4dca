"""One hand of Spar as a PettingZoo AEC environment (docs/bots.md, PettingZoo)."""

import operator
from random import Random
from typing import Any

from spar_clients.text.errors import bad_input, sentence

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    error.add_note(sentence("extra-missing", package="pettingzoo"))
    raise

from spar_clients.research import episode
from spar_protocol import Hand, Rules, View
from spar_protocol.rules.cards import CARDS

__all__ = ["env"]


def env(rules: Rules | str = "spar", players: int = 2, render_mode: str | None = None) -> Any:
    """`rules` may be a preset's name or the path of a TOML file."""
    return OrderEnforcingWrapper(_SparEnv(episode.game_for(rules, players), players, render_mode))


class _SparEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, rules: Rules, players: int, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {"name": "spar_v1", "render_modes": ["ansi"], "is_parallelizable": False}
        if render_mode not in (None, "ansi"):
            raise bad_input("bad-render-mode")
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._rules = rules
        self._rng = Random()
        self._size = episode.observation_size(rules, players)
        self.action_spaces = {a: spaces.Discrete(episode.ACTIONS) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (self._size,), np.int8),
                action_mask=spaces.Box(0, 1, (episode.ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(operator.index(seed))
        self.agents = self.possible_agents[:]
        seats = len(self.agents)
        dealer = episode.first_dealer(self._rules, seats)
        self._hand = Hand.deal(self._rules, seats, self._rng, dealer)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._hand.turn]

    def view(self, agent: str) -> View:
        """What a bot in that seat would be given."""
        return self._hand.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.view(agent)
        observation, mask = np.zeros(self._size, np.int8), np.zeros(episode.ACTIONS, np.int8)
        observation[episode.observed(view)] = 1
        mask[list(map(int, view.legal))] = 1
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._hand.over:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= operator.index(action) < episode.ACTIONS:
            raise episode.not_an_action()
        self._hand.play(CARDS[action])
        if self._hand.over:
            self.rewards = dict(zip(self.agents, episode.rewards(self._hand), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = self.agents[self._hand.turn]

    def render(self) -> str | None:
        return repr(self._hand) if self.render_mode else None

    def close(self) -> None:
        pass
