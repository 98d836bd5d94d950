"""Reinforcement learning on the engine of the `showdown` referee.

The games are `"showdown"` (a gun duel), `"huaquan"` and `"generals"`.

>>> import showdown_referee
>>> env = showdown_referee.make("showdown", opponent="builtin:nash")
>>> observation, info = env.reset(seed=7)
>>> action = env.action_space.sample(observation["action_mask"])
>>> observation, reward, terminated, truncated, info = env.step(action)

`make`, `make_vec` and `parallel_env` give environments, `read` gives recorded matches
as the same arrays, and `serve` lets a policy enter a match. `docs/reference/python.md`
in the repository describes the arrays and the options.
"""

from ._env import Env
from ._parallel import ParallelEnv
from ._read import Match, ReadError, read
from ._registry import make, make_vec, parallel_env, register
from ._serve import serve
from ._spaces import Observation, Terrain
from ._vector import VectorEnv

__all__ = [
    "Env",
    "Match",
    "Observation",
    "ParallelEnv",
    "ReadError",
    "Terrain",
    "VectorEnv",
    "make",
    "make_vec",
    "parallel_env",
    "read",
    "serve",
]

# A pickle names a class by its module, and the private ones may be renamed.
for _class in Env, Match, ParallelEnv, ReadError, Terrain, VectorEnv:
    _class.__module__ = __name__

register()
del register
