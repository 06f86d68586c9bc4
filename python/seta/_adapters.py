"""Gymnasium environments in numbered slots, as `src/foreign.rs` calls them.

`reset` gives a slot's first observation. `step` takes a byte for each slot that says whether it
plays, and gives the observations, the rewards and the endings of all.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from ._sources import AnyEnv, bare
from ._spaces import Actions, Floats, Observations
from ._success import Episode, Rule
from .errors import InputError, PlayError

RUNNING, TERMINATED, TRUNCATED = range(3)
Stepped: TypeAlias = tuple[Floats, Floats, NDArray[np.uint8]]


class Slots:
    """One environment in each slot. An episode is truncated after `max_steps`."""

    def __init__(
        self, name: str, envs: Sequence[AnyEnv], max_steps: float = math.inf
    ) -> None:
        self.name, self.slots, self.max_steps = name, len(envs), max_steps
        self.observations = Observations(envs[0].observation_space)
        self.actions = Actions(envs[0].action_space)
        self._envs = [bare(env) for env in envs]
        self._seen = np.zeros((self.slots, self.observations.size), np.float32)
        # An observation that has the shape of a row needs no work.
        self._flat = self.observations.space.shape == (self.observations.size,)
        self._flat &= self.observations.is_box
        self._rewards = np.zeros(self.slots, np.float32)
        self._totals, self._lengths = [0.0] * self.slots, [0] * self.slots
        self.ended: dict[int, Episode] = {}
        self.cut = 0

    def reset(self, slot: int, seed: int) -> Floats:
        try:
            observation, _ = self._envs[slot].reset(seed=seed)
            self._totals[slot], self._lengths[slot] = 0.0, 0
            return self.observations.encode(observation)
        except Exception as error:
            raise PlayError(f"{self.name} failed in reset: {error!r}") from error

    def step(self, active: bytes, numbers: Floats) -> Stepped:
        actions = self.actions.decode_each(numbers)
        seen, rewards, flat = self._seen, self._rewards, self._flat
        totals, lengths = self._totals, self._lengths
        endings = np.zeros(self.slots, np.uint8)
        for slot, env in enumerate(self._envs):
            if not active[slot]:
                continue
            lengths[slot] = length = lengths[slot] + 1
            try:
                shown, reward, terminated, truncated, info = env.step(actions[slot])
                seen[slot] = shown if flat else self.observations.encode(shown)
                rewards[slot] = reward = float(reward)
                totals[slot] += reward
                if terminated or truncated or length >= self.max_steps:
                    self.cut += not (terminated or truncated)
                    endings[slot] = TERMINATED if terminated else TRUNCATED
                    flags = bool(terminated), bool(truncated or not terminated)
                    self.ended[slot] = Episode(
                        totals[slot], length, *flags, shown, info
                    )
            except Exception as error:
                message = f"{self.name} failed at step {length} of an episode"
                raise PlayError(f"{message}: {error!r}") from error
        return seen, rewards, endings


class Judged(Slots):
    """Slots whose episodes succeed or fail."""

    def __init__(
        self, name: str, envs: Sequence[AnyEnv], max_steps: float, rule: Rule
    ) -> None:
        super().__init__(name, envs, max_steps)
        self._rule = rule
        self._best = -math.inf

    def succeeded(self, slot: int) -> bool:
        self._best = max(self._best, self.ended[slot].total_reward)
        try:
            return bool(self._rule.judge(self.ended[slot]))
        except Exception as error:
            raise PlayError(f"`success` failed on {self.name}: {error!r}") from error

    def notes(self) -> list[str]:
        notes = [f"Success is {self._rule.words}. The best return was {self._best:g}."]
        if self.cut:
            notes.append(
                f"Episodes were cut off at `max_steps`, which is {self.max_steps}."
            )
        return notes


class Vectorised:
    """A Gymnasium `VectorEnv`. All its slots always play, and only the first seed counts."""

    def __init__(self, name: str, envs: VectorEnv[Any, Any, Any]) -> None:
        self.name, self.slots, self._envs = name, envs.num_envs, envs
        self.observations = Observations(envs.single_observation_space)
        self.actions = Actions(envs.single_action_space)
        try:
            self._mode = AutoresetMode(envs.metadata["autoreset_mode"])
        except (KeyError, ValueError):
            message = f'{name} must declare metadata["autoreset_mode"]'
            raise InputError(message) from None
        # What each slot shows when it is next reset.
        self._starts: Floats | None = None
        self._restarting = np.zeros(self.slots, bool)

    def reset(self, slot: int, seed: int) -> Floats:
        if self._starts is None:
            try:
                self._starts = self._encode(self._envs.reset(seed=seed)[0]).copy()
            except Exception as error:
                raise PlayError(f"{self.name} failed in reset: {error!r}") from error
        start: Floats = self._starts[slot]
        return start

    def step(self, active: bytes, numbers: Floats) -> Stepped:
        try:
            return self._step(self.actions.decode_batch(numbers))
        except Exception as error:
            raise PlayError(f"{self.name} failed in step: {error!r}") from error

    def _step(self, actions: NDArray[Any]) -> Stepped:
        assert self._starts is not None
        shown, rewards, terminated, truncated, info = self._envs.step(actions)
        seen, ended = self._encode(shown), np.logical_or(terminated, truncated)
        endings = ended.view(np.uint8) * np.uint8(TRUNCATED)
        if self._mode is AutoresetMode.NEXT_STEP:
            # A new episode shows itself one step late. For that idle step the learner is shown
            # the slot's start before, which is worth as much, where an ending would mislead it.
            np.copyto(self._starts, seen, where=self._restarting[:, None])
            self._restarting = ended
        elif self._mode is AutoresetMode.SAME_STEP and ended.any():
            self._starts[ended] = seen[ended]
            seen = seen.copy()
            for slot in np.flatnonzero(ended):
                seen[slot] = self.observations.encode(info["final_obs"][slot])
        elif ended.any():
            seen = seen.copy()
            shown, _ = self._envs.reset(options={"reset_mask": ended})
            self._starts[ended] = self._encode(shown)[ended]
        endings[np.asarray(terminated, bool)] = TERMINATED
        rewards = np.asarray(rewards, np.float32, order="C").reshape(self.slots)
        return seen, rewards, endings.reshape(self.slots)

    def _encode(self, shown: Any) -> Floats:
        seen = self.observations.encode_batch(self._envs.observation_space, shown)
        return seen.reshape(self.slots, self.observations.size)
