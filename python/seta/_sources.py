"""From an id, an instance or a factory to as many environments as are needed."""

import copy
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeAlias

import gymnasium
from gymnasium import Env
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import VectorEnv
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker

from .errors import InputError, PlayError

AnyEnv: TypeAlias = Env[Any, Any]
EnvLike: TypeAlias = str | EnvSpec | AnyEnv | Callable[[], AnyEnv]


class Source:
    """What it makes is closed with the `stack`. An instance stays the user's to close."""

    def __init__(self, env: EnvLike, stack: ExitStack) -> None:
        self._given, self._stack = env, stack
        self.first = env if isinstance(env, Env) else self._make()

    def several(self, count: int) -> list[AnyEnv]:
        """Just one, if there can be no more."""
        if count == 1:
            return [self.first]
        if not isinstance(self._given, Env):
            second = self._make()
            if second.unwrapped is not self.first.unwrapped:
                return [self.first, second, *(self._make() for _ in range(count - 2))]
        return _copies(self.first, count) or [self.first]

    def _make(self) -> AnyEnv:
        given = self._given
        try:
            if isinstance(given, str | EnvSpec):
                env: Any = gymnasium.make(given, disable_env_checker=True)
            else:
                env = given() if callable(given) else given
        except gymnasium.error.Error as error:
            raise InputError(f"cannot make {given}: {error}") from error
        except InputError:
            raise
        except Exception as error:
            raise PlayError(f"making {given} raised {error!r}") from error
        if not isinstance(env, Env):
            raise InputError(
                "an environment must be a Gymnasium id, a gymnasium.Env, or a function "
                f"that makes one; got {env!r}"
            )
        self._stack.callback(env.close)
        return env


def name_of(env: AnyEnv | VectorEnv[Any, Any, Any]) -> str:
    spec = env.unwrapped.spec
    return spec.id if spec else type(env.unwrapped).__name__


def bare(env: AnyEnv) -> AnyEnv:
    """Without the wrappers that only check how it is called."""
    while isinstance(env, OrderEnforcing | PassiveEnvChecker):
        env = env.env
    return env


def _copies(env: AnyEnv, count: int) -> list[AnyEnv]:
    """There are none, unless a copy is seen to play as the original does and apart from it."""
    # Its copy is built anew from the arguments, without what was changed since.
    if isinstance(env.unwrapped, EzPickle):
        return []
    try:
        copies = [copy.deepcopy(env) for _ in range(count)]
        expected = _opening(env)
        env.reset(seed=1)
        return copies if data_equivalence(_opening(copies[0]), expected) else []
    # Whatever is wrong with the original itself shows again in play.
    except Exception:  # noqa: BLE001
        return []


def _opening(env: AnyEnv) -> list[Any]:
    """What the first steps of one random episode show."""
    actions = copy.deepcopy(env.action_space)
    actions.seed(0)
    shown = [copy.deepcopy(env.reset(seed=0)[0])]
    for _ in range(8):
        observation, reward, terminated, truncated, _ = env.step(actions.sample())
        shown += [copy.deepcopy(observation), reward]
        if terminated or truncated:
            break
    return shown
