"""A case in Seta."""

from dataclasses import asdict
from typing import Any

import gymnasium
import numpy as np
import seta
from cases import Case, Run


def train(case: Case, seed: int, run: Run) -> None:
    def record(progress: dict[str, Any]) -> None:
        episodes = progress["episodes"]
        run.add(progress["steps"], episodes, episodes * (progress["mean_return"] or 0))

    policy = seta.train(
        gymnasium.make_vec(case.env, case.num_envs) if case.batched else case.env,
        case.steps,
        seed=seed,
        num_envs=case.num_envs,
        callback=record,
        **asdict(case.settings),
    )
    run.policy = lambda seen: np.array([policy(one) for one in seen])
