"""What is trained, and with which settings. Every library gets the same."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any

from numpy.typing import NDArray

# A goal is reached when so many of the latest training episodes have it as their mean.
WINDOW = 20


@dataclass(frozen=True)
class Settings:
    """Named as in Seta. The defaults are Stable-Baselines3's."""

    horizon: int = 2048
    minibatch: int = 64
    epochs: int = 10
    learning_rate: float = 3e-4
    anneal: bool = False
    anneal_clip: bool = False
    discount: float = 0.99
    lambda_: float = 0.95
    hidden: tuple[int, ...] = (64, 64)
    activation: str = "tanh"
    shared: bool = False
    normalise: bool = False


@dataclass(frozen=True)
class Case:
    env: str
    num_envs: int
    steps: int
    settings: Settings
    # The environment's own vector form, in place of a list of single ones.
    batched: bool = False
    # The return that counts as learned.
    goal: float = 0


@dataclass
class Update:
    steps: int
    cpu_seconds: float
    episodes: int
    total_return: float


class Reached(Exception):
    """Ends a run at its goal."""


@dataclass
class Run:
    case: Case
    stops_at_goal: bool = False
    steps_to_goal: float = inf
    updates: list[Update] = field(default_factory=list)
    # From a batch of observations to the most likely actions.
    policy: Callable[[NDArray[Any]], NDArray[Any]] | None = None

    def add(self, steps: int, episodes: int = 0, total: float = 0) -> None:
        """Records an update, with the count and summed return of the episodes it ended."""
        self.updates.append(Update(steps, time.process_time(), episodes, total))
        episodes, total = 0, 0
        for update in reversed(self.updates):
            episodes, total = episodes + update.episodes, total + update.total_return
            if episodes >= WINDOW:
                break
        if episodes >= WINDOW and total / episodes >= self.case.goal:
            self.steps_to_goal = min(self.steps_to_goal, steps)
            if self.stops_at_goal:
                raise Reached

    def speed(self) -> float:
        """Steps a CPU second. Setting up and the first update are left out."""
        first, last = self.updates[0], self.updates[-1]
        return (last.steps - first.steps) / (last.cpu_seconds - first.cpu_seconds)


# After the RL Zoo's settings, with shorter runs, and without its state-dependent noise.
RETURNS = [
    Case(
        "CartPole-v1",
        8,
        100_000,
        Settings(32, 256, 20, 1e-3, True, True, discount=0.98, lambda_=0.8),
        goal=475,
    ),
    Case(
        "Acrobot-v1",
        16,
        150_000,
        Settings(256, epochs=4, lambda_=0.94, normalise=True),
        goal=-100,
    ),
    Case(
        "Pendulum-v1",
        4,
        120_000,
        Settings(1024, learning_rate=1e-3, discount=0.9),
        goal=-300,
    ),
]

WIDE = Settings(64, 4096, 2, hidden=(128, 64), activation="relu", shared=True)
SPEEDS = [
    Case("CartPole-v1", 1, 2048 * 3, Settings()),
    Case("CartPole-v1", 256, 16384 * 6, Settings(64, 4096, 4), batched=True),
    Case("seta/Platformer-v1", 16, 2048 * 12, Settings(128, 256, 4), batched=True),
    Case("seta/Platformer-v1", 256, 16384 * 12, WIDE, batched=True),
]
