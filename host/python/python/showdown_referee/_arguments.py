"""Checks of what callers pass. The game's own options are checked in Rust."""

import operator
from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ClosedEnvironmentError
from numpy.typing import NDArray

from ._native import Matches

FilePath: TypeAlias = str | PathLike[str]
Opponent: TypeAlias = str | Sequence[str]

DEFAULT_OPPONENT = "builtin:randomizer"
DEFAULT_NAME = "policy"
LAST_SEED = 2**64 - 1
RENDER_MODES = ["ansi"]


def integer(name: str, value: Any, low: int, high: int) -> int:
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or not low <= number <= high:
        error = TypeError if number is None else ValueError
        raise error(f"{name} must be an integer from {low} to {high}, not {value!r}")
    return number


def seed_or_index(name: str, value: Any) -> int | None:
    return None if value is None else integer(name, value, 0, LAST_SEED)


def random_seed(generator: np.random.Generator) -> int:
    """Like the command line's, it passes through any reader of JSON unchanged."""
    return int(generator.integers(2**52))


def reset_options(options: Any, *known: str) -> dict[str, Any]:
    if options is None:
        return {}
    if not isinstance(options, dict):
        raise TypeError(f"the options of reset must be a dict, not {options!r}")
    for name in options:
        if name not in known:
            expected = " and ".join(known)
            raise ValueError(f"reset has no option {name!r}; it takes {expected}")
    return options


def render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be 'ansi' or None, not {mode!r}")
    return mode


def array(name: str, value: Any, kind: type, shape: tuple[int, ...]) -> NDArray[Any]:
    """`kind` is `int` or `bool`."""
    values = np.asarray(value)
    if values.dtype.kind not in ("b" if kind is bool else "iu"):
        raise TypeError(f"{name} must hold {kind.__name__}, not {values.dtype}")
    if values.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {values.shape}")
    return values


def seating(opponent: Opponent, seat: int, seats: int) -> list[str | None]:
    """A built-in bot for each seat, and `None` for the agent's."""
    others = [opponent] * (seats - 1) if isinstance(opponent, str) else opponent
    if not isinstance(others, Sequence) or not all(isinstance(o, str) for o in others):
        raise TypeError(
            f"opponent must be a string such as {DEFAULT_OPPONENT!r}, or a list of"
            f" them, not {opponent!r}; parallel_env lets you move every seat"
        )
    if len(others) != seats - 1:
        raise ValueError(
            f"opponent must list {seats - 1}, one for each other seat, not {len(others)}"
        )
    seat = integer("seat", seat, 0, seats - 1)
    return [*others[:seat], None, *others[seat:]]


def not_closed(matches: Matches | None) -> Matches:
    if matches is None:
        raise ClosedEnvironmentError("the environment is closed")
    return matches
