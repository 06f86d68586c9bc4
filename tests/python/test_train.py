"""`seta.train`."""

import pickle

import gymnasium
import numpy as np
import pytest
import seta
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorWrapper
from gymnasium.wrappers import TransformAction, TransformObservation
from worlds import Echo, Faulty, explode, nan_observation, nan_reward

QUICK = {"horizon": 16, "learning_rate": 0.01, "hidden": [8]}


def mean_return(policy, env, episodes=5):
    total = 0
    for seed in range(episodes):
        (seen, _), running = env.reset(seed=seed), True
        while running:
            seen, reward, terminated, truncated, _ = env.step(policy(seen))
            total, running = total + reward, not (terminated or truncated)
    return total / episodes


def weights(policy):
    return pickle.dumps(policy._network)


def test_it_solves_gymnasiums_natively_vectorised_cartpole(tmp_path):
    envs = gymnasium.make_vec("CartPole-v1", 16, "vector_entry_point")
    policy = seta.train(envs, 100_000)
    assert policy.curve[0]["mean_return"] < 50
    policy.save(tmp_path / "weights.safetensors")
    loaded = seta.Policy.load(tmp_path / "weights.safetensors")
    assert mean_return(loaded, gymnasium.make("CartPole-v1")) >= 475


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_learns_in_every_autoreset_mode_and_resumes(mode, tmp_path):
    # The wrapper hides the single environments.
    envs = VectorWrapper(SyncVectorEnv([Echo] * 16, autoreset_mode=mode))
    path = tmp_path / "run.safetensors"
    seta.train(envs, 1024, checkpoint=path, **QUICK)
    policy = seta.train(envs, 4096, checkpoint=path, resume=True)
    assert [row["steps"] for row in policy.curve] == list(range(256, 4097, 256))
    assert mean_return(policy, Echo()) == 10
    idle = mode is AutoresetMode.NEXT_STEP
    assert policy.curve[-1]["mean_return"] > 9
    assert 9 < policy.curve[-1]["mean_length"] - idle <= 10


def test_it_learns_with_structured_spaces(tmp_path):
    def make():
        seen = spaces.Dict(
            sign=spaces.Discrete(2, start=3), rest=spaces.Box(0, 1, (2, 2))
        )
        rest = np.zeros((2, 2), np.float32)
        env = TransformObservation(
            Echo(), lambda x: {"sign": 3 + int(x[0] > 0), "rest": rest}, seen
        )
        acted = spaces.MultiDiscrete([3, 2], start=[0, 5])
        return TransformAction(env, lambda action: action[1] - 5, acted)

    seta.train(make, 4096, **QUICK).save(tmp_path / "weights")
    policy = seta.Policy.load(tmp_path / "weights", make)
    assert mean_return(policy, make()) == 10
    result = seta.robustness(
        make, lambda seen: policy(seen), 10, episodes=32, curves="off"
    )
    assert result[0]["clear_rate.flawless"] == 1


@pytest.mark.parametrize("env", ["Pendulum-v1", "seta/Patrol-v1"])
def test_a_seed_settles_the_run_whether_or_not_it_is_resumed(env, tmp_path):
    options = {"errors": {"delay": 1, "observation": 0.5}, **QUICK}
    whole = seta.train(env, 1024, seed=1, **options)
    path = tmp_path / "run.safetensors"
    seta.train(env, 512, seed=1, checkpoint=path, **options)
    resumed = seta.train(env, 1024, seed=1, checkpoint=path, resume=True, **options)
    assert (weights(resumed), resumed.curve) == (weights(whole), whole.curve)
    assert weights(seta.train(env, 1024, seed=2, **options)) != weights(whole)
    with pytest.raises(seta.InputError, match="`discount` 0.99, not 0.5"):
        seta.train(env, checkpoint=path, resume=True, discount=0.5)
    with pytest.raises(seta.InputError, match="it is for the world"):
        seta.train("CartPole-v1", checkpoint=path, resume=True)


def test_no_two_episodes_share_a_seed():
    seeds = []

    class Watched(Echo):
        def reset(self, *, seed=None, options=None):
            seeds.append(seed)
            return super().reset(seed=seed)

    for seed in (1, 2):
        seta.train(Watched, 512, seed=seed, **QUICK)
    assert len(set(seeds)) == len(seeds) > 200


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (nan_observation, "Faulty gave an observation with NaN at index 0, at step"),
        (nan_reward, "Faulty gave a reward of NaN"),
        (explode, "Faulty failed at step .* ZeroDivisionError"),
        (list.pop, "Faulty failed at step .*not enough values"),
    ],
)
def test_a_fault_is_told_and_the_last_checkpoint_stays(fault, words, tmp_path):
    path = tmp_path / "run.safetensors"
    with pytest.raises(seta.PlayError, match=words):
        seta.train(
            lambda: Faulty(fault, 40), checkpoint=path, checkpoint_every=0, **QUICK
        )
    sound = seta.train(lambda: Faulty(fault, 40), 512, **QUICK)
    assert weights(seta.Policy.load(path)) == weights(sound)


def with_spaces(**replaced):
    return type("Odd", (Echo,), replaced)


@pytest.mark.parametrize(
    ("env", "options", "words"),
    [
        (with_spaces(action_space=spaces.Text(4)), {}, "unsupported action space"),
        (with_spaces(action_space=spaces.MultiBinary(40)), {}, "over 4096"),
        (with_spaces(observation_space=spaces.Text(4)), {}, "unsupported observation"),
        ("Nowhere-v1", {}, "cannot make Nowhere-v1"),
        (42, {}, "got 42"),
        (Echo, {"gamma": 0.9}, "`gamma` is none of the settings.*discount"),
        (Echo, {"lambda_": 2}, "`lambda` must be from 0 to 1"),
        (Echo, {"hidden": "wide"}, "`hidden`"),
        (Echo, {"steps": -1}, "`steps`"),
        (Echo, {"errors": {"noise": 2}}, "noise is 2"),
        (Echo, {"checkpoint": "nowhere/run"}, "no such folder"),
        (Echo, {"checkpoint": __file__, "resume": True}, "no safetensors file"),
    ],
)
def test_bad_input_is_named(env, options, words):
    with pytest.raises(seta.InputError, match=words):
        seta.train(env, **options)


def test_a_policy_refuses_what_it_cannot_take():
    policy = seta.train(Echo, 1, **QUICK)
    for observation, words in (([1, 2], "2 numbers, not 1"), ([np.nan], "NaN")):
        with pytest.raises(seta.InputError, match=words):
            policy(observation)
    with pytest.raises(seta.InputError, match="the policy is for Echo"):
        seta.robustness("CartPole-v1", policy)
