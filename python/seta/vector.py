"""Seta's worlds as Gymnasium vector environments, which step in one native call."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _spaces, _worlds
from ._arguments import MOST_SLOTS, AnyPath, whole
from ._native import Batch
from .errors import InputError

Observations: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]


class WorldVectorEnv(VectorEnv[Observations, Any, NDArray[Any]]):
    """With the seed s, environment i plays what a single one plays with s + i."""

    metadata = {  # noqa: RUF012
        "render_modes": _worlds.RENDER_MODES,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        batch: Batch,
        num_envs: int,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
    ) -> None:
        self.num_envs = whole("num_envs", num_envs, 1, MOST_SLOTS)
        self._batch = batch.copies(self.num_envs)
        self._mode = AutoresetMode(autoreset_mode)
        self._seeded = np.zeros(self.num_envs, bool)
        # The environments that must be reset before the next step.
        self._stopped = set(range(self.num_envs))
        self.metadata = _worlds.metadata(batch, render_mode)
        self.metadata["autoreset_mode"] = self._mode
        self.render_mode = render_mode
        seen, acted = map(_spaces.of, batch.spaces())
        self.single_observation_space, self.single_action_space = seen, acted
        self.observation_space = batch_space(seen, self.num_envs)
        self.action_space = batch_space(acted, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, Info]:
        """`options["reset_mask"]` chooses which environments to reset."""
        if isinstance(seed, Sequence | np.ndarray):
            seeds = [one if one is None else whole("seed", one, 0) for one in seed]
        elif seed is None:
            seeds = [None] * self.num_envs
        else:
            first = whole("seed", seed, 0)
            super().reset(seed=first)
            seeds = [(first + slot) % 2**64 for slot in range(self.num_envs)]
        mask = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            message = f"seeds and `reset_mask` must be {self.num_envs} long"
            raise InputError(message)
        slots = np.flatnonzero(mask).tolist()
        for slot in slots:
            if seeds[slot] is None and not self._seeded[slot]:
                seeds[slot] = _worlds.first_seed(self.np_random)
        self._seeded[slots] = True
        self._stopped.difference_update(slots)
        return self._batch.reset([(slot, seeds[slot]) for slot in slots]), {}

    def step(
        self, actions: Any
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        if self._stopped:
            message = f"environment {min(self._stopped)} has no episode under way"
            raise gymnasium.error.ResetNeeded(f"{message}; call reset()")
        actions = _worlds.actions(actions, self.action_space.shape or ())
        seen, rewards, terminated, truncated, success = self._batch.step(actions)
        if success is None:
            return seen, rewards, terminated, truncated, {}
        ended = terminated | truncated
        info: Info = {"is_success": success, "_is_success": ended}
        if self._mode is AutoresetMode.DISABLED:
            self._stopped.update(np.flatnonzero(ended).tolist())
        elif self._mode is AutoresetMode.SAME_STEP:
            slots = np.flatnonzero(ended).tolist()
            finals = np.full(self.num_envs, None, object)
            for slot in slots:
                finals[slot] = seen[slot]
            info = {"final_info": info, "_final_info": ended.copy()}
            info |= {"final_obs": finals, "_final_obs": ended.copy()}
            seen = self._batch.reset([(slot, None) for slot in slots])
        return seen, rewards, terminated, truncated, info

    def render(self) -> Any:
        slots = range(self.num_envs)
        return tuple(map(self._batch.render, slots)) if self.render_mode else None


class PlatformerVectorEnv(WorldVectorEnv):
    """Copies of a `PlatformerEnv`."""

    def __init__(
        self,
        num_envs: int = 1,
        level: AnyPath | None = None,
        legend: AnyPath | None = None,
        physics: AnyPath | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        batch = _worlds.platformer(level, legend, physics)
        super().__init__(batch, num_envs, render_mode, autoreset_mode)


class PatrolVectorEnv(WorldVectorEnv):
    """Copies of a `PatrolEnv`."""

    def __init__(
        self,
        num_envs: int = 1,
        site: AnyPath | None = None,
        patrol: str | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        batch = _worlds.patrol(site, patrol)
        super().__init__(batch, num_envs, render_mode, autoreset_mode)
