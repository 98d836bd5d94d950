"""Times generals-bots on a 20x20 map, with both fogged views and its random agents.

This is release 2.5, which runs on NumPy and Numba. It does not time the later rewrite in JAX.
"""

import json
import os
import time

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

from generals.agents import RandomAgent
from generals.core.game import Game
from generals.core.grid import Grid, GridFactory

SIZE = (20, 20)
TICKS = 500
SECONDS = 3


def play(grid: Grid) -> int:
    """Plays one game, and returns the number of its ticks."""
    agents = {name: RandomAgent(name) for name in ("a", "b")}
    game = Game(grid, list(agents))
    views = {name: game.agent_observation(name) for name in agents}
    while game.time < TICKS and not game.is_done():
        views, _ = game.step({name: agents[name].act(views[name]) for name in agents})
    return game.time


def main() -> None:
    grid = GridFactory(min_grid_dims=SIZE, max_grid_dims=SIZE, seed=1).generate()
    play(grid)  # Numba compiles here.
    ticks, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        ticks += play(grid)
    print(json.dumps({"turns_per_s": round(ticks / seconds)}))


if __name__ == "__main__":
    main()
