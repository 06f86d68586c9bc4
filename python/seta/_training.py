"""PPO on any Gymnasium environment."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeAlias

from gymnasium import Space
from gymnasium.vector import SyncVectorEnv, VectorEnv

from ._adapters import Slots, Vectorised
from ._arguments import MOST_SLOTS, AnyPath, Device, as_json, is_gpu, whole
from ._native import Batch, Training
from ._policy import Policy
from ._sources import EnvLike, Source, bare, name_of
from .envs import PatrolEnv, PlatformerEnv
from .errors import InputError
from .vector import PatrolVectorEnv, PlatformerVectorEnv

Trainable: TypeAlias = EnvLike | VectorEnv[Any, Any, Any]

SLOTS = 16
# The samples of an update, and its minibatches, in Stable-Baselines3 with one environment.
SAMPLES, MINIBATCHES = 2048, 32
LEAST_HORIZON = 32


def train(
    env: Trainable,
    steps: float | None = None,
    *,
    seed: int | None = None,
    num_envs: int | None = None,
    errors: Mapping[str, float] | None = None,
    device: Device = "cpu",
    checkpoint: AnyPath | None = None,
    checkpoint_every: float = 60,
    resume: bool = False,
    callback: Callable[[dict[str, Any]], object] | None = None,
    **settings: Any,
) -> Policy:
    """Trains a policy with PPO.

    Args:
        env: A Gymnasium id, an environment, a function that makes one, or a vector environment.
        steps: The length of the whole run, over all environments. Default 1,000,000.
        seed: Default 0.
        num_envs: How many environments play at once. Default 16.
        errors: Amounts of `timing`, `delay`, `pause`, `noise` and `observation` to train under.
        checkpoint: A file that is written every `checkpoint_every` seconds, and at the end.
        resume: Go on from `checkpoint`, with the settings that it holds.
        callback: Gets the figures of each update. It may raise `KeyboardInterrupt` to stop the
            run, whose checkpoint is then written.
        settings: PPO's own, such as `learning_rate`, `hidden` or `lambda_`.
    """
    gpu = is_gpu(device)
    total = None if steps is None else whole("steps", steps, 1)
    count = None if num_envs is None else whole("num_envs", num_envs, 1, MOST_SLOTS)
    if checkpoint is not None and not Path(checkpoint).parent.is_dir():
        raise InputError(f"cannot write {checkpoint}: there is no such folder")
    with ExitStack() as stack:
        if resume:
            if checkpoint is None:
                raise InputError("`resume` needs a `checkpoint`")
            slots, saved = Training.describe(checkpoint)
            _check_same(checkpoint, json.loads(saved), settings, seed, errors)
            envs, spaces, slots = _in_slots(env, count, slots, stack)
            exact = not isinstance(envs, Vectorised)
            run = Training.resume(envs, checkpoint, total, exact, gpu)
        else:
            envs, spaces, slots = _in_slots(env, count, SLOTS, stack)
            chosen = _sizes(slots, settings) | ({"steps": total} if total else {})
            luck = whole("seed", seed or 0, 0)
            run = Training(envs, as_json(chosen), as_json(errors or {}), luck, gpu)

        saved_at = time.monotonic()
        while not run.is_done():
            progress = run.update()
            is_due = time.monotonic() - saved_at >= checkpoint_every or run.is_done()
            if checkpoint is not None and is_due:
                run.save(checkpoint)
                saved_at = time.monotonic()
            try:
                if callback is not None:
                    callback(json.loads(progress))
            except KeyboardInterrupt:
                if checkpoint is not None:
                    run.save(checkpoint)
                raise
    return Policy(run.policy(), *spaces, json.loads(run.curve()))


def _sizes(slots: int, settings: dict[str, Any]) -> dict[str, Any]:
    """Unless told otherwise, more environments do not mean fewer and slower updates."""
    horizon = settings.get("horizon", max(SAMPLES // slots, LEAST_HORIZON))
    samples = slots * whole("horizon", horizon, 1)
    minibatch = max(samples, SAMPLES) // MINIBATCHES
    return {"horizon": horizon, "minibatch": minibatch} | settings


def _in_slots(
    env: Trainable, count: int | None, usual: int, stack: ExitStack
) -> tuple[Batch | Slots | Vectorised, tuple[Space[Any], Space[Any]], int]:
    """With the spaces of one environment, and the count of slots."""
    if isinstance(env, VectorEnv):
        if count not in (None, env.num_envs):
            raise InputError(f"`num_envs` is {count}, but there are {env.num_envs}")
        spaces = env.single_observation_space, env.single_action_space
        if type(env) is PlatformerVectorEnv or type(env) is PatrolVectorEnv:
            return env._batch, spaces, env.num_envs
        if type(env) is SyncVectorEnv:
            return Slots(name_of(env.envs[0]), env.envs), spaces, env.num_envs
        return Vectorised(name_of(env), env), spaces, env.num_envs

    source, count = Source(env, stack), count or usual
    first = bare(source.first)
    spaces = first.observation_space, first.action_space
    if type(first) is PlatformerEnv or type(first) is PatrolEnv:
        return first._batch.copies(count), spaces, count
    slots = Slots(name_of(first), source.several(count))
    return slots, spaces, slots.slots


def _check_same(
    path: AnyPath,
    saved: dict[str, Any],
    settings: dict[str, Any],
    seed: int | None,
    errors: Mapping[str, float] | None,
) -> None:
    given = json.loads(as_json(settings | ({} if seed is None else {"seed": seed})))
    if errors is not None:
        given["errors"] = dict.fromkeys(saved["errors"], 0) | dict(errors)
    for name, value in given.items():
        if saved.get(name) != value:
            raise InputError(f"{path} has `{name}` {saved.get(name)}, not {value}")
