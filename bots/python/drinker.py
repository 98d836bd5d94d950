#!/usr/bin/env python3
"""A huaquan bot: it shows random fingers, and expects the opponent's commonest.

It talks to the referee on stdin and stdout, so print debug text to stderr.
"""

import os
import random
import sys

NAME = "drinker"
HANDS = range(6)


def main() -> None:
    # With the referee's key, --seed repeats a match.
    random.seed(os.environ.get("SHOWDOWN_SEED"))
    print(NAME, flush=True)
    seen = [0 for _ in HANDS]
    while True:
        fingers = random.choice(HANDS)
        expected = seen.index(max(seen))
        print(fingers, fingers + expected, flush=True)
        heard = sys.stdin.readline().split()
        if not heard:
            return
        their_fingers, _their_call, result = heard
        if result != "void":
            seen[int(their_fingers)] += 1


if __name__ == "__main__":
    main()
