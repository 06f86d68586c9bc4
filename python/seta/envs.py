"""Seta's worlds as Gymnasium environments. `docs/python.md` describes them."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _spaces, _worlds
from ._arguments import AnyPath
from ._native import Batch


class WorldEnv(gymnasium.Env[NDArray[np.float32], Any]):
    """On an episode's last step, `info` has `is_success` and `ending`, its cause."""

    metadata = {"render_modes": _worlds.RENDER_MODES}  # noqa: RUF012

    def __init__(self, batch: Batch, render_mode: str | None) -> None:
        self._batch = batch
        self._seeded = self._running = False
        self.metadata = _worlds.metadata(batch, render_mode)
        self.render_mode = render_mode
        self.observation_space, self.action_space = map(_spaces.of, batch.spaces())

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and not self._seeded:
            seed = _worlds.first_seed(self.np_random)
        self._seeded = self._running = True
        return self._batch.reset([(0, seed and seed % 2**64)])[0], {}

    def step(
        self, action: Any
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset()")
        action = _worlds.actions(action, self.action_space.shape or ())
        seen, reward, terminated, truncated, success = self._batch.step(action)
        if success is None:
            return seen[0], reward.item(), False, False, {}
        self._running = False
        info = {"is_success": success.item(), "ending": self._batch.ending(0)}
        return seen[0], reward.item(), terminated.item(), truncated.item(), info

    def render(self) -> Any:
        return self._batch.render(0) if self.render_mode else None


class PlatformerEnv(WorldEnv):
    """`level` is a path, or the level's own text. The others are presets or files."""

    def __init__(
        self,
        level: AnyPath | None = None,
        legend: AnyPath | None = None,
        physics: AnyPath | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(_worlds.platformer(level, legend, physics), render_mode)


class PatrolEnv(WorldEnv):
    """The intruder at a `site`, against the named `patrol` or else the site's first."""

    def __init__(
        self,
        site: AnyPath | None = None,
        patrol: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(_worlds.patrol(site, patrol), render_mode)
