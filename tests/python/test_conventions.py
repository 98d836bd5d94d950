"""What Gymnasium and PettingZoo expect of an environment."""

import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
import showdown_referee
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from helpers import GAMES, SHORT, assert_same, legal_actions, records
from pettingzoo.test import parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec
from showdown_referee import make, make_vec, parallel_env

CROWDS = [{"players": 3}, {"teams": [1, 1, 2, 2]}]
CASES = [(game, {}) for game in GAMES]
CASES += [("generals", {"size": 4, "max_turns": 300, **crowd}) for crowd in CROWDS]


@pytest.mark.parametrize(("game", "options"), CASES)
def test_check_env(game, options):
    check_env(make(game, **options))


@pytest.mark.parametrize(("game", "options"), CASES)
def test_parallel_api(game, options):
    parallel_api_test(parallel_env(game, **options), num_cycles=300)


@pytest.mark.parametrize(("game", "options"), CASES)
def test_seeds(game, options):
    parallel_seed_test(lambda: parallel_env(game, **options), num_cycles=50)
    seed_test(lambda: parallel_to_aec(parallel_env(game, **options)), num_cycles=50)


@pytest.mark.parametrize("game", GAMES)
def test_registered_names(game):
    name = f"showdown_referee/{game.title()}-v0"
    expected = make(game).reset(seed=3)
    assert_same(gymnasium.make(name).reset(seed=3), expected)
    assert_same(pettingzoo.make("parallel", name).reset(3)[0]["player_0"], expected[0])
    envs = gymnasium.make_vec(name, 2, threads=2)
    assert_same(envs.reset(seed=3), make_vec(game, 2).reset(seed=3))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("game", ["showdown", "generals"])
def test_the_vector_is_gymnasiums_own_vector_of_single_environments(game, mode):
    options, rng = {"seat": 1, **SHORT[game]}, np.random.default_rng(0)
    ours = make_vec(game, 3, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: make(game, **options)] * 3, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    result, endings = ours.reset(seed=5), 0
    assert_same(result, theirs.reset(seed=5))
    for _ in range(100):
        actions = legal_actions(result[0], rng)
        result, expected = ours.step(actions), theirs.step(actions)
        if "final_obs" in expected[4]:
            for info in result[4], expected[4]:
                info["final_obs"] = list(info["final_obs"])
        assert_same(result, expected)
        assert result[0] in ours.observation_space
        is_over = result[2] | result[3]
        endings += is_over.sum()
        if mode is AutoresetMode.DISABLED and is_over.any():
            result = ours.reset(options={"reset_mask": is_over})
            assert_same(result, theirs.reset(options={"reset_mask": is_over}))
    assert endings >= 6


def test_only_the_turn_limit_of_generals_is_a_truncation():
    env, dodge = parallel_env("showdown"), 1
    env.reset(seed=1)
    while env.agents:
        _, rewards, terminated, truncated, infos = env.step(
            dict.fromkeys(env.agents, dodge)
        )
    assert all(terminated.values()) and not any(truncated.values())
    assert sorted(rewards.values()) == [-1, 1]
    assert (infos["player_0"]["reason"], infos["player_0"]["turns"]) == ("coin", 100)

    env = make("generals", max_turns=3)
    env.reset(seed=1)
    assert env.step(0)[1:] == (0, False, False, {})
    ending = {"seed": 1, "index": 0, "outcome": 0, "reason": "turn_limit", "turns": 3}
    assert env.step(0)[1:] == (0, False, True, ending)


def test_a_captured_agent_is_done_when_its_team_is(tmp_path):
    (tmp_path / "map.txt").write_text("A B # C # D\n. . # . # .")
    down, up, right = (1 + 12 * direction for direction in (1, 0, 3))
    for teams, left in ([1, 2, 3, 4], 3), ([1, 2, 2, 1], 4):
        env = parallel_env("generals", map="map.txt", teams=teams, max_turns=30)
        env.reset(seed=0)
        for turn in range(1, 21):
            moves = {
                "player_0": right * (turn == 20),
                "player_1": (down + 1) * (turn == 19),
            }
            result = env.step(dict.fromkeys(env.agents, 0) | moves)
        observations, rewards, terminated, _, infos = result
        assert observations["player_1"]["scores"][0].tolist() == [0, 0, 1]
        assert not observations["player_1"]["action_mask"][up:].any()
        assert len(env.agents) == left
        if left == 3:
            assert rewards["player_1"] == -1 and terminated["player_1"]
            assert infos["player_1"] == {
                "outcome": -1,
                "reason": "captured",
                "turns": 21,
                "seed": 0,
                "index": 0,
            }


def test_an_episode_ends_at_a_capture_and_its_record_with_the_match():
    Path("map.txt").write_text("99 A B # C")
    env = make("generals", "builtin:conqueror", map="map.txt", max_turns=150)
    env.reset(seed=1)
    # It throws each new army at the city, which leaves its general open.
    while not any((result := env.step(1 + 2 * 5 + 1))[2:4]):
        pass
    env.save("match.jsonl")
    assert (result[1], result[4]["reason"]) == (-1, "captured")
    assert records("match.jsonl")[0]["turns"] > result[4]["turns"]


def test_without_a_seed_matches_differ_and_can_be_played_again():
    (observation, info), (_, other) = (make("generals").reset() for _ in range(2))
    assert info["seed"] != other["seed"]
    assert_same(make("generals").reset(seed=info["seed"])[0], observation)


@pytest.mark.parametrize("build", [make, make_vec, parallel_env])
def test_a_pickle_keeps_the_options(build):
    env = build("generals", size=(5, 7), render_mode="ansi", name="Ann")
    assert type(env.unwrapped).__module__ == "showdown_referee"
    copy = pickle.loads(pickle.dumps(env))
    assert_same(copy.reset(seed=2), env.reset(seed=2))
    assert "Ann" in str(copy.render())


def test_the_names_and_values_of_release_0_2_0_stay():
    names = "Env Match Observation ParallelEnv ReadError Terrain VectorEnv"
    names += " make make_vec parallel_env read serve"
    assert all(hasattr(showdown_referee, name) for name in names.split())
    terrain = ["PLAIN", "MOUNTAIN", "FOG", "OBSTACLE", "CITY", "GENERAL", "OUTSIDE"]
    assert [showdown_referee.Terrain[name] for name in terrain] == list(range(7))
