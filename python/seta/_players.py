"""Users' policies, as `src/foreign.rs` calls them."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ._adapters import Slots
from ._spaces import Floats
from .errors import InputError, PlayError


class Player:
    """Unless it is `batched`, it plays one episode at a time, so that it may have a memory."""

    def __init__(self, policy: Any, batched: bool) -> None:
        predict = _predict(policy)
        if not (predict or callable(policy)):
            raise InputError(
                "a policy must be a function from an observation to an action, or a "
                f"Stable-Baselines3 model; got {policy!r}"
            )
        self.batched = batched or predict is not None
        self._call = (
            (lambda seen: predict(seen, deterministic=True)) if predict else policy
        )
        self._reset = None if self.batched else getattr(policy, "reset", None)

    def playing(self, slots: Slots) -> "Player":
        self._slots = slots
        return self

    def begin(self) -> None:
        if callable(self._reset):
            self._guarded(self._reset)

    def act(self, active: bytes, numbers: Floats) -> Floats:
        seen, acted = self._slots.observations, self._slots.actions
        if not self.batched:
            return self._choose(seen.decode(numbers), acted.encode)
        playing = np.frombuffer(active, bool)
        rows = numbers.reshape(len(playing), -1)[playing]
        actions = np.zeros((len(playing), acted.size), np.float32)
        actions[playing] = self._choose(
            seen.decode_batch(rows), lambda batch: acted.encode_batch(batch, len(rows))
        )
        return actions

    def _choose(self, observation: Any, encode: Callable[[Any], Floats]) -> Floats:
        action = self._guarded(self._call, observation)
        # `predict` also gives the state of its memory, which most models lack.
        if isinstance(action, tuple) and len(action) == 2:
            if action[1] is None:
                action = action[0]
            elif isinstance(action[1], tuple):
                raise InputError(
                    "the policy is recurrent; give a callable object that keeps its "
                    "state, and clears it in a method `reset`"
                )
        try:
            return encode(action)
        except (TypeError, ValueError) as error:
            name, space = self._slots.name, self._slots.actions.space
            message = (
                f"the policy chose {action!r} in {name}, whose actions are {space}"
            )
            raise PlayError(message) from error

    def _guarded(self, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:
            message = f"the policy failed in {self._slots.name}: {error!r}"
            raise PlayError(message) from error


def _predict(policy: Any) -> Any:
    """The method `predict` in the manner of Stable-Baselines3, if `policy` is one or has one."""
    is_method = inspect.ismethod(policy) and policy.__name__ == "predict"
    predict = policy if is_method else getattr(policy, "predict", None)
    if inspect.ismethod(predict):
        names = inspect.signature(predict).parameters
        if {"deterministic", "state", "episode_start"} <= names.keys():
            return predict
    return None
