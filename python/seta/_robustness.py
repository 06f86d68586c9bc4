"""How much error a policy stands, in any Gymnasium environments."""

import copy
import math
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, Literal

from gymnasium import Env, Wrapper
from gymnasium.wrappers import TimeLimit

from . import _native, _success
from ._adapters import Judged, Slots
from ._arguments import AnyPath, Device, as_json, is_gpu, whole
from ._players import Player
from ._policy import Policy
from ._result import Result, load_study
from ._sources import EnvLike, Source, name_of
from ._success import Rule, Success
from .envs import WorldEnv
from .errors import InputError

# Of an environment that has no registered time limit.
MAX_STEPS = 1000
TRAINING_SLOTS, BATCHED_SLOTS = 16, 64


def robustness(
    envs: EnvLike | Iterable[EnvLike] | Mapping[Any, EnvLike],
    policy: Any = None,
    success: Success | Mapping[Any, Success] | None = None,
    *,
    by: str = "all",
    errors: Mapping[str, float] | None = None,
    curves: Literal["off", "coarse", "fine"] = "coarse",
    episodes: int = 256,
    max_steps: int | None = None,
    batched: bool = False,
    seed: int = 0,
    device: Device = "cpu",
    out: AnyPath | None = None,
    **training: Any,
) -> Result:
    """Ranks environments by how much error a player stands in them, the easiest first.

    Args:
        envs: Gymnasium ids, environments or functions that make one: one, a list, or a dict
            by name.
        policy: A function from an observation to an action, a `seta.Policy`, a Stable-Baselines3
            model or its `predict`, or a dict of these by name. Without one, a player is trained
            in each environment.
        success: A least return, "survive", "terminate", a function of a `seta.Episode`, or a dict
            of these by name. By default `info["is_success"]`, or else the reward threshold.
        by: The tolerance of `all` errors together, or of `timing`, `delay`, `noise` or
            `observation`; the `difficulty`; or the clear rate of `novice`, `regular` or `expert`.
        errors: Those of the regular player, with times in steps.
        curves: How finely to measure each error alone.
        episodes: For the difficulty, and for each amount near the tolerance that ranks.
        max_steps: Where episodes are cut off. By default 1000, if there is no time limit.
        batched: The function takes a batch of observations, and has no memory.
        out: A folder in which to save the result at once.
        training: `steps` (default 300,000) and other settings of PPO.
    """
    study = _native.Robustness(
        whole("seed", seed, 0),
        by,
        curves,
        whole("episodes", episodes, 1, 10_000_000),
        None if errors is None else as_json(errors),
        as_json(training),
        is_gpu(device),
    )
    if training and policy is not None:
        raise InputError(
            f"{sorted(training)} would be for training, but a policy is given"
        )
    if out is not None:
        _native.check_writable(out)

    policies = {}
    with ExitStack() as stack:
        # All that can be wrong with the last environment should show before the first is measured.
        plans = []
        for name, source in _named(envs, stack).items():
            limit = _limit(source, max_steps)
            rule = _rule(name, source, limit, _own("success", success, name))
            player = _player(_own("policy", policy, name), source, batched)
            plans.append((name, source, limit, rule, player))

        for name, source, limit, rule, player in plans:
            slots = TRAINING_SLOTS
            if isinstance(player, Player):
                slots = BATCHED_SLOTS if player.batched else 1
            judged = Judged(name, source.several(slots), limit, rule)
            actor = player.playing(judged) if isinstance(player, Player) else player
            if trained := study.examine(judged, actor):
                spaces = judged.observations.space, judged.actions.space
                policies[name] = Policy(trained, *spaces)

    with tempfile.TemporaryDirectory() as folder:
        study.write(folder)
        result = load_study(folder)
    result.folder, result.policies = None, policies
    if out is not None:
        result.save(out)
    return result


def _named(envs: Any, stack: ExitStack) -> dict[str, Source]:
    """Environments that would share a name are numbered, by their place in the list."""
    if isinstance(envs, Mapping):
        names = [str(name) for name in envs]
        sources = [Source(env, stack) for env in envs.values()]
    else:
        is_many = isinstance(envs, Iterable) and not isinstance(envs, str | Env)
        sources = [Source(env, stack) for env in (envs if is_many else [envs])]
        names = [name_of(source.first) for source in sources]
    if not sources:
        raise InputError("there are no environments to measure")
    counts = Counter(names)
    return {
        name if counts[name] == 1 else f"{name} #{number}": source
        for number, (name, source) in enumerate(zip(names, sources), 1)
    }


def _own(what: str, given: Any, name: str) -> Any:
    if not isinstance(given, Mapping):
        return given
    by_name = {str(key): value for key, value in given.items()}
    if name not in by_name:
        raise InputError(f"`{what}` has nothing for {name!r}, only for {list(by_name)}")
    return by_name[name]


def _limit(source: Source, max_steps: int | None) -> float:
    if max_steps is not None:
        return whole("max_steps", max_steps, 1)
    env = source.first
    while not (isinstance(env, TimeLimit | WorldEnv)):
        if not isinstance(env, Wrapper):
            return MAX_STEPS
        env = env.env
    return math.inf


def _rule(name: str, source: Source, limit: float, success: Success | None) -> Rule:
    """It also finds out whether the environment can be played at all."""
    slot = Slots(name, [source.first], limit)
    if success is not None:
        return _success.given(success)
    slot.reset(0, 0)
    space = copy.deepcopy(source.first.action_space)
    space.seed(0)
    while not slot.ended:
        slot.step(b"\x01", slot.actions.encode(space.sample()))
    spec = source.first.unwrapped.spec
    return _success.usual(name, slot.ended[0], spec.reward_threshold if spec else None)


def _player(
    policy: Any, source: Source, batched: bool
) -> Player | _native.Policy | None:
    if isinstance(policy, Policy):
        env = source.first
        return Policy(policy._network, env.observation_space, env.action_space)._network
    return None if policy is None else Player(policy, batched)
