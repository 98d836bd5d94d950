"""The PettingZoo environment."""

from typing import Any, TypeAlias

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle

from . import _arguments as check
from ._native import Setup
from ._single import SingleMatch
from ._spaces import Observation, observation_space

Infos: TypeAlias = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, Any], EzPickle):
    """An agent in every seat. `parallel_env` describes the arguments."""

    def __init__(
        self,
        game: str,
        *,
        name: str = check.DEFAULT_NAME,
        record: check.FilePath | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        own = {"name": name, "record": record, "render_mode": render_mode}
        EzPickle.__init__(self, game, **own, **options)
        setup = Setup(game, options)
        seating = [None] * setup.seats
        self._match = SingleMatch(setup, seating, name, record, render_mode)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{game}_v0",
            "render_modes": check.RENDER_MODES,
            "is_parallelizable": True,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(setup.seats)]
        self.agents = []
        self.observation_spaces = {
            agent: observation_space(setup) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(setup.actions) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """As `Env.reset`. PettingZoo's tests require that other options are ignored."""
        known = (
            {"index": options.get("index")} if isinstance(options, dict) else options
        )
        index = check.reset_options(known, "index").get("index")
        observations, info = self._match.reset(
            check.seed_or_index("seed", seed),
            check.seed_or_index("index", index),
            np.random.default_rng(),
        )
        self.agents, self._which_match = self.possible_agents[:], info
        return self._by_agent(observations), {a: dict(info) for a in self.agents}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[
        dict[str, Observation],
        dict[str, float],
        dict[str, bool],
        dict[str, bool],
        Infos,
    ]:
        """Plays one turn, with an action for each of `agents`.

        An agent is done when the match ends, or when its whole team is captured. Its
        info then holds what that of `Env.step` does.
        """
        self._match.check_is_playing()
        arrays, rewards, _, is_cut_off, ending = self._match.step(self._read(actions))
        observations, seats = self._by_agent(arrays), self._seats()
        outcomes = self._match.matches.outcomes()
        terminated, truncated, infos = {}, {}, {}
        for agent, seat in seats.items():
            outcome = outcomes[seat]
            truncated[agent] = is_cut_off and outcome == 0
            terminated[agent] = outcome is not None and not truncated[agent]
            if outcome is None:
                info = {}
            elif ending and truncated[agent] == is_cut_off:
                info = ending | {"outcome": outcome}
            else:
                turns = observations[agent]["turn"].item()
                info = {"outcome": outcome, "reason": "captured", "turns": turns}
                info |= self._which_match
            infos[agent] = info
        self.agents = [agent for agent, seat in seats.items() if outcomes[seat] is None]
        by_agent = {agent: float(rewards[seat]) for agent, seat in seats.items()}
        return observations, by_agent, terminated, truncated, infos

    def save(self, path: check.FilePath) -> None:
        """Appends the episode that has just ended to a file for `showdown replay`."""
        self._match.matches.save(0, path)

    def render(self) -> str | None:
        """The match so far as text, without fog."""
        return self._match.render()

    def close(self) -> None:
        """Closes the file of records."""
        self._match.close()

    def _seats(self) -> dict[str, int]:
        return {agent: self.possible_agents.index(agent) for agent in self.agents}

    def _by_agent(self, arrays: Observation) -> dict[str, Observation]:
        return {
            agent: {name: array[seat] for name, array in arrays.items()}
            for agent, seat in self._seats().items()
        }

    def _read(self, actions: dict[str, Any]) -> list[int]:
        """An action for each seat. That of an agent which is done is ignored."""
        expected = f"actions must be a dict with the keys {self.agents}"
        if not isinstance(actions, dict):
            raise TypeError(f"{expected}, not {actions!r}")
        if not set(self.agents) <= actions.keys() <= set(self.possible_agents):
            raise ValueError(f"{expected}, not {list(actions)}")
        last = self._match.last_action
        return [
            check.integer(f"the action of {agent}", actions[agent], 0, last)
            if agent in self.agents
            else 0
            for agent in self.possible_agents
        ]
