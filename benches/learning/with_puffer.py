"""A case in PufferLib 3.0, for timing alone: with Adam, no recurrence and no dashboard."""

import configparser
import json
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gymnasium
import torch
from cases import Case, Run, Settings
from networks import trunk

# Importing it leaves a link in the working folder.
with TemporaryDirectory() as scratch, chdir(scratch):
    import pufferlib  # type: ignore[import-not-found, import-untyped, unused-ignore]
    import pufferlib.pufferl  # type: ignore[import-not-found, import-untyped, unused-ignore]


def train(case: Case, seed: int, run: Run) -> None:
    settings = case.settings
    mode = None if case.batched else "sync"
    envs = Batched(gymnasium.make_vec(case.env, case.num_envs, mode))
    config = defaults() | {
        "env": case.env,
        "seed": seed,
        "device": "cpu",
        "optimizer": "adam",
        "use_rnn": False,
        # Its last update would write a checkpoint.
        "total_timesteps": 2 * case.steps,
        "bptt_horizon": min(settings.horizon, settings.minibatch),
        "batch_size": settings.horizon * case.num_envs,
        "minibatch_size": settings.minibatch,
        "update_epochs": settings.epochs,
        "learning_rate": settings.learning_rate,
        "gamma": settings.discount,
        "gae_lambda": settings.lambda_,
    }
    trainer = Quiet(config, envs, Model(envs, settings))
    trainer.utilization.stop()
    while trainer.global_step < case.steps:
        trainer.evaluate()
        trainer.train()
        run.add(trainer.global_step)


def defaults() -> dict[str, Any]:
    parser = configparser.ConfigParser()
    parser.read(Path(pufferlib.__file__).parent / "config" / "default.ini")
    config: dict[str, Any] = dict(parser["train"])
    for name, text in config.items():
        with suppress(ValueError):
            config[name] = json.loads(text.lower().replace("_", ""))
    return config


class Quiet(pufferlib.pufferl.PuffeRL):  # type: ignore[misc, unused-ignore]
    def print_dashboard(self, clear: bool = False) -> None:
        pass


class Batched(pufferlib.PufferEnv):  # type: ignore[misc, unused-ignore]
    def __init__(self, envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        self.envs, self.num_agents = envs, envs.num_envs
        self.single_observation_space: Any = envs.single_observation_space
        self.single_action_space: Any = envs.single_action_space
        super().__init__()

    def reset(self, seed: int | None = None) -> Any:
        self.observations = self.envs.reset(seed=seed)[0]
        return self.observations, []

    def step(self, actions: Any) -> Any:
        stepped = self.envs.step(actions)[:4]
        self.observations, self.rewards, self.terminals, self.truncations = stepped
        return *stepped, []


class Model(torch.nn.Module):
    def __init__(self, envs: Batched, settings: Settings) -> None:
        super().__init__()
        inputs, width = envs.single_observation_space.shape[0], settings.hidden[-1]
        self.trunk = trunk(inputs, settings)
        self.value_trunk = None if settings.shared else trunk(inputs, settings)
        self.logits = torch.nn.Linear(width, int(envs.single_action_space.n))
        self.value = torch.nn.Linear(width, 1)

    def forward(self, seen: torch.Tensor, state: object = None) -> Any:
        hidden = self.trunk(seen)
        own = hidden if self.value_trunk is None else self.value_trunk(seen)
        return self.logits(hidden), self.value(own)

    forward_eval = forward
