#!/usr/bin/env python3
"""A Showdown bot: it counts both guns, and dodges only a loaded one.

showdown python3 bots/python/duelist.py -vs- builtin:randomizer
"""

import os
import random
import sys

MAX_BULLETS = 6


def choose(mine: int, theirs: int) -> str:
    if theirs > 0 and random.random() < 0.5:
        return "dodge"
    return "shoot" if mine > 0 else "reload"


def after(bullets: int, move: str) -> int:
    if move == "shoot":
        return max(bullets - 1, 0)
    if move == "reload":
        return min(bullets + 1, MAX_BULLETS)
    return bullets  # dodge, shoot_no_bullet or stand


def main() -> None:
    # With the referee's key, --seed repeats a match.
    random.seed(os.environ.get("SHOWDOWN_SEED"))
    print("duelist", flush=True)
    mine = theirs = 1
    while True:
        move = choose(mine, theirs)
        print(move, flush=True)
        heard = sys.stdin.readline().strip()
        if not heard:
            return
        mine, theirs = after(mine, move), after(theirs, heard)


if __name__ == "__main__":
    main()
