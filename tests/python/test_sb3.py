"""Stable-Baselines3 on Seta's worlds, and its models in `seta.robustness`."""

import gymnasium
import pytest
import seta
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from worlds import Echo

QUICK = {"n_steps": 256, "batch_size": 128, "learning_rate": 0.003, "seed": 0}


def test_it_learns_to_clear_a_level():
    level = "-------------\n" * 4 + "-M---------F-\nXXXXXXXXXXXXX"
    env = gymnasium.make("seta/Platformer-v1", level=level, max_episode_steps=60)
    check_env(env.unwrapped)
    model = PPO("MlpPolicy", env, gamma=0.8, **QUICK).learn(2048)
    assert evaluate_policy(model, Monitor(env), 1)[0] > 9


@pytest.mark.filterwarnings("error")
def test_it_trains_on_a_patrol_by_its_id():
    check_env(seta.PatrolEnv())
    model = PPO("MlpPolicy", gymnasium.make("seta/Patrol-v1"), **QUICK)
    before = model.policy.parameters_to_vector()
    assert (model.learn(512).policy.parameters_to_vector() != before).any()


def test_a_model_its_method_and_a_function_of_it_are_one_policy():
    model = PPO("MlpPolicy", Echo(3), **QUICK).learn(512)
    policies = (
        model,
        model.predict,
        lambda seen: model.predict(seen, deterministic=True),
    )
    options = {"episodes": 32, "curves": "off"}
    results = [seta.robustness(Echo(3), policy, 3, **options) for policy in policies]
    assert results[0][0]["status"] == "solved"
    assert results[0].curves == results[1].curves == results[2].curves
