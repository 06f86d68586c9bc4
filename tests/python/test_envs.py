"""Seta's worlds, against Gymnasium's own checker and its own vector of single environments."""

import copy
import csv
import io
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import seta
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

EXAMPLES = Path(__file__).parents[2] / "examples"
PLATFORMER, PATROL = IDS = "seta/Platformer-v1", "seta/Patrol-v1"
each_world = pytest.mark.parametrize("world", IDS)


@each_world
@pytest.mark.filterwarnings("error")
def test_the_checker_has_nothing_to_say(world):
    check_env(gymnasium.make(world).unwrapped)
    env = gymnasium.make(world, render_mode="rgb_array")
    env.reset()
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) >= 4


@each_world
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_is_single_environments_with_consecutive_seeds(world, mode):
    ours = gymnasium.make_vec(world, 3, autoreset_mode=mode)
    theirs = gymnasium.make_vec(world, 3, "sync", {"autoreset_mode": mode})
    assert isinstance(ours, seta.vector.WorldVectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    ours.action_space.seed(0)
    endings = 0
    for step in range(1500):
        if step % 20 == 0:
            actions = ours.action_space.sample()
        *mine, info = ours.step(actions)
        *expected, expected_info = theirs.step(actions)
        np.testing.assert_equal(mine, expected)
        assert mine[0] in ours.observation_space
        ended = mine[2] | mine[3]
        if not ended.any():
            continue
        endings += ended.sum()
        if mode is AutoresetMode.SAME_STEP:
            finals = [list(one["final_obs"][ended]) for one in (info, expected_info)]
            np.testing.assert_equal(*finals)
            info, expected_info = info["final_info"], expected_info["final_info"]
        np.testing.assert_equal(info["is_success"], expected_info["is_success"])
        if mode is AutoresetMode.DISABLED:
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            starts = [
                one.reset(options={"reset_mask": ended}) for one in (ours, theirs)
            ]
            np.testing.assert_equal(starts[0][0], starts[1][0])
    assert endings >= 3


def patrol_episodes(env, seed):
    def episode(seed):
        first, _ = env.reset(seed=seed)
        seen, running = [first], True
        while running:
            shown, _, terminated, truncated, _ = env.step([1.0, 0.3])
            seen.append(shown)
            running = not (terminated or truncated)
        return np.array(seen).tobytes()

    return [episode(seed), *(episode(None) for _ in range(5))]


def test_episodes_are_new_repeatable_and_not_shared_between_seeds():
    env = gymnasium.make(PATROL)
    one, two = patrol_episodes(env, 1), patrol_episodes(env, 2)
    assert one == patrol_episodes(env, 1)
    assert len({*one, *two}) >= 11
    unseeded = [patrol_episodes(gymnasium.make(PATROL), None) for _ in range(2)]
    assert unseeded[0] != unseeded[1]


def test_the_platformer_plays_the_solvers_solution_as_the_command_does(seta):
    level = EXAMPLES / "levels/04-goomba-lane.txt"
    frames = list(csv.DictReader(io.StringIO(seta("replay", level).stdout)))
    env = gymnasium.make(PLATFORMER, level=level.read_text())
    env.reset()
    for frame in frames[1:]:
        buttons = enumerate(["left", "right", "down", "speed", "jump"])
        seen, *_, info = env.step(sum(int(frame[name]) << bit for bit, name in buttons))
        assert seen[0] * 16 == pytest.approx(float(frame["x"]), abs=0.01)
    assert info == {"is_success": True, "ending": "clear"}


@each_world
def test_a_copy_goes_on_as_the_original_and_a_pickle_can_start(world):
    env = gymnasium.make(world)
    first, _ = env.reset(seed=3)
    action = env.action_space.sample()
    env.step(action)
    twin = copy.deepcopy(env)
    np.testing.assert_equal(twin.step(action), env.step(action))
    np.testing.assert_equal(pickle.loads(pickle.dumps(env)).reset(seed=3)[0], first)


def test_a_forked_child_can_load_a_site():
    envs = gymnasium.make_vec(PATROL, 2, "async", {"context": "fork"})
    envs.reset_async(seed=0)
    seen, _ = envs.reset_wait(timeout=60)
    envs.close()
    np.testing.assert_equal(seen, gymnasium.make_vec(PATROL, 2).reset(seed=0)[0])


@pytest.mark.parametrize(
    ("world", "action", "words"),
    [
        (PLATFORMER, 32, "from 0 to 31, not 32"),
        (PLATFORMER, -1, "not -1"),
        (PLATFORMER, 1.5, "not 1.5"),
        (PLATFORMER, "jump", "numbers"),
        (PLATFORMER, [1, 2], "shape"),
        (PATROL, [0.0, np.nan], "finite, not NaN"),
        (PATROL, 1, "shape"),
    ],
)
def test_a_bad_action_is_refused(world, action, words):
    env, envs = gymnasium.make(world).unwrapped, gymnasium.make_vec(world, 2)
    for one, given in ((env, action), (envs, [action, action])):
        one.reset()
        with pytest.raises(seta.InputError, match=words):
            one.step(given)


@pytest.mark.parametrize(
    ("world", "options", "words"),
    [
        (PLATFORMER, {"level": "nowhere.txt"}, "nowhere.txt: cannot be read"),
        (PLATFORMER, {"level": "-M-§F\nXXXXX"}, "level:1:4"),
        (PLATFORMER, {"physics": "nowhere.toml"}, "nowhere.toml"),
        (PATROL, {"site": "nowhere.toml"}, "nowhere.toml: cannot be read"),
        (PATROL, {"patrol": "none"}, 'the site has \\["two rounds"\\]'),
        (PATROL, {"num_envs": 0}, "num_envs"),
    ],
)
def test_a_bad_scenario_is_named(world, options, words):
    with pytest.raises(seta.InputError, match=words):
        gymnasium.make_vec(world, **options)
