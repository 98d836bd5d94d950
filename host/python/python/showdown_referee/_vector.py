"""The Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from ._native import Matches, Setup
from ._spaces import Observation, observation_space

MOST_ENVS = 2**16
MOST_THREADS = 256


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, Any], EzPickle):
    """Many matches that step together. `make_vec` describes the arguments."""

    def __init__(
        self,
        game: str,
        num_envs: int,
        opponent: check.Opponent | None = check.DEFAULT_OPPONENT,
        *,
        seat: int = 0,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        name: str = check.DEFAULT_NAME,
        record: check.FilePath | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        own = {"seat": seat, "name": name, "record": record, "render_mode": render_mode}
        own |= {"threads": threads, "autoreset_mode": autoreset_mode, "copy": copy}
        EzPickle.__init__(self, game, num_envs, opponent, **own, **options)
        setup = Setup(game, options)
        self.num_envs = check.integer("num_envs", num_envs, 1, MOST_ENVS)
        self.render_mode = check.render_mode(render_mode)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {
            "render_modes": check.RENDER_MODES,
            "autoreset_mode": self.autoreset_mode,
        }
        if opponent is None and seat != 0:
            raise ValueError("seat needs an opponent; without one you move every seat")
        self._matches: Matches | None = setup.start(
            self.num_envs,
            [None] * setup.seats
            if opponent is None
            else check.seating(opponent, seat, setup.seats),
            name=name,
            keep_moves=False,
            record=record,
            threads=check.integer("threads", threads, 1, MOST_THREADS),
            copy=copy,
        )
        # The episodes that must be reset before a step, or None before the first reset.
        self._is_waiting: NDArray[np.bool_] | None = None

        observations = observation_space(setup)
        actions: gymnasium.Space[Any] = gymnasium.spaces.Discrete(setup.actions)
        self._actions_shape: tuple[int, ...] = (self.num_envs,)
        if opponent is None:
            observations = batch_space(observations, setup.seats)
            actions = batch_space(actions, setup.seats)
            self._actions_shape += (setup.seats,)
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, self.num_envs)
        self.action_space = batch_space(actions, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Does what `Env.reset` does in each environment.

        Environment `i` gets the seed `seed + i`, or entry `i` of a list. The option
        `index` is one number or a list, and `reset_mask` marks those to reset.
        """
        matches, count = check.not_closed(self._matches), self.num_envs
        options = check.reset_options(options, "index", "reset_mask")
        marks = options.get("reset_mask", np.ones(count, np.bool_))
        marks = check.array("reset_mask", marks, bool, (count,))
        seeds = self._for_each("seed", seed, stride=1)
        indexes = self._for_each("index", options.get("index"), stride=0)
        if self._is_waiting is None and not marks.all():
            raise gymnasium.error.ResetNeeded("the first reset must be of them all")

        super().reset(seed=seeds[0] if marks[0] else None)
        if self._is_waiting is None:
            drawn = check.random_seed(self.np_random)
            seeds = [drawn + i if s is None else s for i, s in enumerate(seeds)]
            self._is_waiting = np.zeros(count, np.bool_)
        for env in np.flatnonzero(marks).tolist():
            index = indexes[env] if seeds[env] is None else indexes[env] or 0
            matches.seek(env, seeds[env], index)
        self._is_waiting &= ~marks
        return matches.reset(marks)

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        Observation,
        NDArray[np.float32],
        NDArray[np.bool_],
        NDArray[np.bool_],
        dict[str, Any],
    ]:
        """Plays one turn in every environment, without the GIL.

        If an action is wrong, none of them moves. The info holds what those of `Env`
        do, as arrays with Gymnasium's `_key` masks.
        """
        matches, mode = check.not_closed(self._matches), self.autoreset_mode
        if self._is_waiting is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if mode is AutoresetMode.DISABLED and self._is_waiting.any():
            raise gymnasium.error.ResetNeeded(
                f"the environments {np.flatnonzero(self._is_waiting)} are over;"
                " call reset with options={'reset_mask': terminated | truncated}"
            )
        actions = check.array("actions", actions, int, self._actions_shape)
        try:
            observations, rewards, terminated, truncated, info = matches.step(
                actions.astype(np.int64).ravel()
            )
        except OSError:
            # The matches may have moved, and the caller has not seen which have ended.
            self._is_waiting = None
            raise
        if mode is AutoresetMode.DISABLED:
            self._is_waiting = terminated | truncated
        elif mode is AutoresetMode.SAME_STEP and info:
            is_over = terminated | truncated
            final = _final_info(observations, info, is_over)
            observations, info = matches.reset(is_over)
            info |= final
        return observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        """Each match so far as text, without fog."""
        if self.render_mode is None:
            raise ValueError("render needs render_mode='ansi'")
        if self._is_waiting is None:
            raise gymnasium.error.ResetNeeded("call reset before render")
        return tuple(map(check.not_closed(self._matches).render, range(self.num_envs)))

    def close_extras(self, **_: Any) -> None:
        """Ends the threads, and closes the file of records."""
        self._matches = None

    def _for_each(self, name: str, value: Any, stride: int) -> list[int | None]:
        count = self.num_envs
        if np.ndim(value) == 0:
            first = check.seed_or_index(name, value)
            if first is None:
                return [None] * count
            return [(first + stride * i) & check.LAST_SEED for i in range(count)]
        if len(value) != count:
            raise ValueError(f"{name} must be one or {count} numbers, not {len(value)}")
        return [check.seed_or_index(name, each) for each in value]


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(repr(known.value) for known in AutoresetMode)
        message = f"autoreset_mode must be one of {modes}, not {mode!r}"
        raise ValueError(message) from None


def _final_info(
    observations: Observation, info: dict[str, Any], is_over: NDArray[np.bool_]
) -> dict[str, Any]:
    """What Gymnasium keeps of the episodes that are reset in the step that ends them."""
    final = np.full(len(is_over), None, object)
    for env in np.flatnonzero(is_over):
        final[env] = {name: array[env].copy() for name, array in observations.items()}
    return {
        "final_obs": final,
        "_final_obs": is_over.copy(),
        "final_info": info,
        "_final_info": is_over.copy(),
    }
