"""Times OpenSpiel on rock-paper-scissors: matches of 1,000 throws between its C++ random bots."""

import json
import time

import pyspiel

THROWS = 1000
SECONDS = 3


def main() -> None:
    game = pyspiel.load_game(
        f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})"
    )
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    matches, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, matches)
        matches += 1
    print(json.dumps({"turns_per_s": round(matches * THROWS / seconds)}))


if __name__ == "__main__":
    main()
