"""Seta measures how much it takes to make an agent fail.

Importing it registers `seta/Platformer-v1` and `seta/Patrol-v1` with Gymnasium.
"""

import gymnasium

from ._commands import analyse, patrol, rank
from ._native import VERSION
from ._policy import Policy
from ._result import Result, load
from ._robustness import robustness
from ._success import Episode
from ._sweep import Sweep
from ._training import train
from .envs import PatrolEnv, PlatformerEnv
from .errors import Error, InputError, PlayError
from .vector import PatrolVectorEnv, PlatformerVectorEnv

__version__ = VERSION
__all__ = [
    "Episode",
    "Error",
    "InputError",
    "PatrolEnv",
    "PatrolVectorEnv",
    "PlatformerEnv",
    "PlatformerVectorEnv",
    "PlayError",
    "Policy",
    "Result",
    "Sweep",
    "analyse",
    "load",
    "patrol",
    "rank",
    "robustness",
    "train",
]

for _world in ("Platformer", "Patrol"):
    gymnasium.register(
        f"seta/{_world}-v1",
        entry_point=f"seta.envs:{_world}Env",
        vector_entry_point=f"seta.vector:{_world}VectorEnv",
    )
