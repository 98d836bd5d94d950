"""What `Env` and `ParallelEnv` share: one match at a time."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _arguments as check
from ._native import Matches, Setup
from ._spaces import Observation


class SingleMatch:
    """Its arrays have an axis for the agents only if there are several."""

    def __init__(
        self,
        setup: Setup,
        seating: Sequence[str | None],
        name: str,
        record: check.FilePath | None,
        render_mode: str | None,
    ) -> None:
        self.render_mode = check.render_mode(render_mode)
        self._matches: Matches | None = setup.start(
            1, seating, name=name, keep_moves=True, record=record, threads=1, copy=True
        )
        self.last_action = setup.actions - 1
        self.has_begun = False
        self.is_playing = False

    @property
    def matches(self) -> Matches:
        return check.not_closed(self._matches)

    def close(self) -> None:
        self._matches = None

    def reset(
        self, seed: int | None, index: int | None, generator: np.random.Generator
    ) -> tuple[Observation, dict[str, Any]]:
        if seed is None and not self.has_begun:
            seed = check.random_seed(generator)
        self.matches.seek(0, seed, index if seed is None else index or 0)
        observations, info = self.matches.reset(np.ones(1, np.bool_))
        self.has_begun = self.is_playing = True
        return _first_observation(observations), _first_info(info)

    def step(
        self, actions: list[int]
    ) -> tuple[Observation, NDArray[np.float32], bool, bool, dict[str, Any]]:
        matches = self.matches
        # A step that cannot write its record has still ended the episode.
        self.is_playing = False
        observations, rewards, terminated, truncated, info = matches.step(
            np.array(actions, np.int64)
        )
        ends = bool(terminated[0]), bool(truncated[0])
        self.is_playing = not any(ends)
        return _first_observation(observations), rewards[0], *ends, _first_info(info)

    def check_is_playing(self) -> None:
        if not self.is_playing:
            state = "is over" if self.has_begun else "has not begun"
            raise gymnasium.error.ResetNeeded(f"the episode {state}; call reset first")

    def render(self) -> str | None:
        if self.render_mode is None:
            gymnasium.logger.warn("render needs render_mode='ansi'")
            return None
        if not self.has_begun:
            raise gymnasium.error.ResetNeeded("call reset before render")
        return self.matches.render(0)


def _first_observation(observations: Observation) -> Observation:
    return {name: array[0] for name, array in observations.items()}


def _first_info(info: dict[str, NDArray[Any]]) -> dict[str, Any]:
    return {key: array.tolist()[0] for key, array in info.items() if key[0] != "_"}
