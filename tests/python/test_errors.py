"""A wrong call raises an exception that says what was expected."""

import re
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from helpers import assert_same
from showdown_referee import make, make_vec, parallel_env, read, serve


def begun(env):
    env.reset(seed=0)
    return env


def ended(env, action):
    env.reset(seed=0)
    env.step(action)
    return env


def closed(env):
    begun(env).close()
    return env


def generals(**options):
    return make("generals", **options)


def duels(**options):
    return make_vec("showdown", 2, **options)


WRONG = {
    TypeError: [
        (lambda: make("showdown", size=5), "no option 'size'; the game has none"),
        (lambda: generals(max_turn=5), "its options are players, teams, map, size"),
        (lambda: generals(max_turns=5.0), "max_turns must be an integer from 2 to"),
        (lambda: generals(cities=True), "cities must be an integer"),
        (lambda: generals(size=5.5), "size must be a side, (width, height) or"),
        (lambda: generals(teams="1,2"), "teams must be a list"),
        (lambda: generals(map=5), "map must be a file's path"),
        (lambda: make("huaquan", fouls_lose="no"), "must be True or False, not 'no'"),
        (lambda: make("showdown", None), "parallel_env lets you move every seat"),
        (lambda: make_vec("showdown", "2"), "num_envs must be an integer"),
        (lambda: make("showdown").reset(seed=1.5), "seed must be an integer"),
        (lambda: begun(make("showdown")).step(1.0), "integer from 0 to 2, not 1.0"),
        (lambda: begun(make("showdown")).step([1]), "integer from 0 to 2, not [1]"),
        (lambda: begun(duels()).step([0.0, 1.0]), "must hold int, not float64"),
        (lambda: begun(duels()).step(None), "must hold int, not object"),
        (lambda: begun(parallel_env("showdown")).step([0, 1]), "must be a dict"),
        (lambda: read(".", size=5), "its options are pad_to, half_moves, history"),
        (lambda: read(".", on_error="skip"), "must be a function such as print"),
        (lambda: read(5), "path must be a path"),
        (lambda: serve("showdown", "showdown"), "policy must be a function"),
    ],
    ValueError: [
        (lambda: make("chess"), "one of showdown, huaquan, generals, not `chess`"),
        (
            lambda: make("huaquan", "builtin:nash"),
            "one of builtin:randomizer, builtin:b",
        ),
        (lambda: make("showdown", "'"), "must be one of builtin:"),
        (lambda: make("showdown", "builtin:shuffler Ann x"), "`x` is no N"),
        (lambda: make("showdown", "builtin:nash \0"), "refused to start"),
        (lambda: make("showdown", ["builtin:nash"] * 2), "must list 1"),
        (lambda: make("showdown", seat=2), "seat must be an integer from 0 to 1"),
        (lambda: make("showdown", render_mode="human"), "'ansi' or None"),
        (lambda: make("huaquan", history=0), "from 1 to 1000, not 0"),
        (lambda: generals(max_turns=10**30), "from 2 to 100000"),
        (lambda: generals(size=(5, 101)), "each from 4 to 100, not (5, 101)"),
        (lambda: generals(size="5y5"), "'WIDTHxHEIGHT'"),
        (lambda: generals(teams=[1] * 9), "a list of 2 to 8"),
        (lambda: generals(teams=[1, 1]), "at least two teams"),
        (lambda: generals(teams=[1, 2], players=3), "but teams gives 2"),
        (lambda: generals(pad_to=20), "23x23 does not fit arrays of 20x20"),
        (lambda: generals(map="missing.txt"), "missing.txt: cannot read it"),
        (lambda: generals(map="map.txt", size=5), "cannot be combined"),
        (lambda: generals(map="map.txt", players=3), "but map gives 2"),
        (lambda: make_vec("showdown", 0), "num_envs must be an integer from 1"),
        (lambda: make_vec("generals", 60000, size=100), "lower num_envs"),
        (lambda: duels(threads=0), "threads must be an integer from 1"),
        (lambda: duels(autoreset_mode="never"), "one of 'NextStep'"),
        (lambda: duels(opponent=None, seat=1), "seat needs an opponent"),
        (lambda: duels().reset(seed=[1]), "one or 2 numbers, not 1"),
        (lambda: duels().reset(seed=-1), "seed must be an integer from 0"),
        (lambda: make("showdown").reset(options={"idx": 1}), "it takes index"),
        (lambda: begun(make("showdown")).step(-1), "from 0 to 2, not -1"),
        (lambda: begun(duels()).step([0, 3]), "from 0 to 2, not 3"),
        (lambda: begun(duels(opponent=None)).step([0, 1]), "shape (2, 2), not (2,)"),
        (lambda: begun(parallel_env("showdown")).step({"player_0": 0}), "'player_1'"),
    ],
    ResetNeeded: [
        (lambda: make("showdown").step(0), "has not begun"),
        (lambda: ended(generals(max_turns=2), 0).step(0), "is over"),
        (lambda: parallel_env("showdown").step({}), "has not begun"),
        (lambda: duels().step([0, 0]), "call reset before step"),
        (lambda: duels().reset(options={"reset_mask": [True, False]}), "of them all"),
        (
            lambda: ended(
                duels(opponent=None, autoreset_mode="Disabled"), [[0, 2], [1, 1]]
            ).step([[0, 0]] * 2),
            "the environments [0] are over",
        ),
    ],
    ClosedEnvironmentError: [
        (lambda: closed(duels()).step([0, 0]), "is closed"),
        (lambda: closed(make("showdown")).step(0), "is closed"),
        (lambda: closed(parallel_env("showdown")).reset(), "is closed"),
    ],
    RuntimeError: [(lambda: begun(make("showdown")).save("a"), "after its last step")],
    OSError: [
        (lambda: make("showdown", record="missing/a"), "cannot record to missing/a"),
        (lambda: read("missing"), "No such file"),
        (lambda: read("."), "no file in . ends in .jsonl"),
    ],
}


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [(error, *case) for error, cases in WRONG.items() for case in cases],
)
def test_a_wrong_call(error, call, message):
    Path("map.txt").write_text("A . B")
    with pytest.raises(error, match=re.escape(message)):
        call()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a full disk")
def test_an_episode_that_cannot_be_recorded_does_not_pass_into_the_next():
    options = {"max_turns": 2, "record": "/dev/full"}
    single, vector = generals(**options), make_vec("generals", 2, **options)
    for env, action in (begun(single), 0), (begun(vector), [0, 0]):
        with pytest.raises(OSError, match="cannot record to /dev/full"):
            env.step(action)
        with pytest.raises(ResetNeeded):
            env.step(action)


def test_after_a_wrong_action_no_environment_has_moved():
    envs = begun(duels())
    with pytest.raises(ValueError, match="not 9"):
        envs.step([1, 9])
    assert_same(envs.step([1, 1]), begun(duels()).step([1, 1]))


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64, ">i8"])
def test_actions_may_be_integers_of_any_type_and_order(dtype):
    actions = [[0, 2], [1, 1]]
    expected = begun(duels(opponent=None)).step(actions)
    assert_same(
        begun(duels(opponent=None)).step(np.array(actions, dtype, order="F")), expected
    )
