"""The Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.utils import EzPickle

from . import _arguments as check
from ._native import Setup
from ._single import SingleMatch
from ._spaces import Observation, observation_space


class Env(gymnasium.Env[Observation, Any], EzPickle):
    """One agent against built-in bots. `make` describes the arguments."""

    metadata = {"render_modes": check.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponent: check.Opponent = check.DEFAULT_OPPONENT,
        *,
        seat: int = 0,
        name: str = check.DEFAULT_NAME,
        record: check.FilePath | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        own = {"seat": seat, "name": name, "record": record, "render_mode": render_mode}
        EzPickle.__init__(self, game, opponent, **own, **options)
        setup = Setup(game, options)
        seating = check.seating(opponent, seat, setup.seats)
        self._match = SingleMatch(setup, seating, name, record, render_mode)
        self.render_mode = render_mode
        self.observation_space = observation_space(setup)
        self.action_space = gymnasium.spaces.Discrete(setup.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins match 0 of `seed`, or without one the next match of the last seed.

        `options={"index": i}` chooses match `i`, as `--index` does. The info holds
        `seed` and `index`.
        """
        seed = check.seed_or_index("seed", seed)
        index = check.reset_options(options, "index").get("index")
        index = check.seed_or_index("index", index)
        super().reset(seed=seed)
        return self._match.reset(seed, index, self.np_random)

    def step(
        self, action: Any
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays one turn.

        The last step's info holds `outcome` (1, 0 or -1), `reason`, `turns`, `seed`
        and `index`.
        """
        self._match.check_is_playing()
        action = check.integer("an action", action, 0, self._match.last_action)
        observation, reward, terminated, truncated, info = self._match.step([action])
        return observation, float(reward), terminated, truncated, info

    def save(self, path: check.FilePath) -> None:
        """Appends the episode that has just ended to a file for `showdown replay`."""
        self._match.matches.save(0, path)

    def render(self) -> Any:
        """The match so far as text, without fog."""
        return self._match.render()

    def close(self) -> None:
        """Closes the file of records."""
        self._match.close()
