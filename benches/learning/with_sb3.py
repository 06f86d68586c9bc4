"""A case in Stable-Baselines3."""

from collections.abc import Callable
from typing import Any

import gymnasium
import torch
from cases import Case, Run, Settings
from networks import ACTIVATIONS, trunk
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecNormalize


def train(case: Case, seed: int, run: Run) -> None:
    settings = case.settings
    envs: VecEnv
    if case.batched:
        envs = Batched(gymnasium.make_vec(case.env, case.num_envs))
    else:
        envs = make_vec_env(lambda: gymnasium.make(case.env), case.num_envs)
    scale = VecNormalize(envs, gamma=settings.discount) if settings.normalise else None
    model = PPO(
        "MlpPolicy",
        scale or envs,
        learning_rate=schedule(settings.learning_rate, settings.anneal),
        clip_range=schedule(0.2, settings.anneal_clip),
        n_steps=settings.horizon,
        batch_size=settings.minibatch,
        n_epochs=settings.epochs,
        gamma=settings.discount,
        gae_lambda=settings.lambda_,
        policy_kwargs=architecture(settings),
        # It gives environment i the seed s + i, which neighbouring runs would share.
        seed=1000 * seed,
        device="cpu",
    )
    model.learn(case.steps, Recorder(run))

    def policy(seen: NDArray[Any]) -> NDArray[Any]:
        scaled = scale.normalize_obs(seen) if scale else seen
        return model.predict(scaled, deterministic=True)[0]

    run.policy = policy


def schedule(start: float, anneal: bool) -> float | Callable[[float], float]:
    return (lambda left: start * max(left, 0)) if anneal else start


def architecture(settings: Settings) -> dict[str, Any]:
    if settings.shared:
        return {
            "net_arch": [],
            "features_extractor_class": Trunk,
            "features_extractor_kwargs": {"settings": settings},
        }
    activation = ACTIVATIONS[settings.activation]
    return {"net_arch": list(settings.hidden), "activation_fn": activation}


class Trunk(BaseFeaturesExtractor):
    def __init__(self, space: gymnasium.spaces.Box, settings: Settings) -> None:
        super().__init__(space, settings.hidden[-1])
        self.layers = trunk(space.shape[0], settings)

    def forward(self, seen: torch.Tensor) -> Any:
        return self.layers(seen)


class Recorder(BaseCallback):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self.returns: list[float] = []

    def _on_step(self) -> bool:
        if not self.run.case.batched:
            infos = self.locals["infos"]
            self.returns += [i["episode"]["r"] for i in infos if "episode" in i]
        return True

    def _on_rollout_end(self) -> None:
        self.run.add(self.num_timesteps, len(self.returns), sum(self.returns))
        self.returns.clear()


class Batched(VecEnv):
    """A Gymnasium vector environment at the least cost. It serves for timing alone, since it
    tells of no final observations."""

    def __init__(self, envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        self.envs = envs
        self.infos: list[dict[str, Any]] = [{} for _ in range(envs.num_envs)]
        spaces = envs.single_observation_space, envs.single_action_space
        super().__init__(envs.num_envs, *spaces)

    def reset(self) -> Any:
        return self.envs.reset(seed=0)[0]

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions

    def step_wait(self) -> Any:
        seen, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        return seen, rewards, terminated | truncated, self.infos

    def get_attr(self, *_: Any, **__: Any) -> list[Any]:
        return [None] * self.envs.num_envs

    def unused(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    close = set_attr = env_method = env_is_wrapped = unused
