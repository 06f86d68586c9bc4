"""A trained player."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from . import _native, _spaces
from ._arguments import AnyPath
from ._sources import EnvLike, Source
from .errors import InputError


class Policy:
    """Call it with an observation for the most likely action.

    `curve` has a dict for each update of the training that made it, and suits `pandas.DataFrame`.
    """

    def __init__(
        self,
        network: _native.Policy,
        observation_space: Space[Any],
        action_space: Space[Any],
        curve: Sequence[dict[str, Any]] = (),
    ) -> None:
        self._network = network
        self._seen = _spaces.Observations(observation_space)
        self._acted = _spaces.Actions(action_space)
        self.curve = list(curve)
        theirs = network.inputs(), network.actions()
        if theirs != (self._seen.size, self._acted.plain):
            raise InputError(
                f"the policy is for {network.world()}, with {theirs[0]} observed numbers and "
                f"the actions {_spaces.of(theirs[1])}, not {self._seen.size} and {action_space}"
            )

    @classmethod
    def load(cls, path: AnyPath, env: EnvLike | None = None) -> "Policy":
        """Reads weights or a checkpoint.

        Without `env`, it takes any array of the right size, and gives a number from 0 or a flat
        array. Give `env` if its spaces are of another kind.
        """
        try:
            network = _native.Policy(Path(path).read_bytes())
        except (OSError, InputError) as error:
            raise InputError(f"{path}: {error}") from error
        if env is None:
            seen = spaces.Box(-np.inf, np.inf, (network.inputs(),))
            return cls(network, seen, _spaces.of(network.actions()))
        with ExitStack() as stack:
            made = Source(env, stack).first
            return cls(network, made.observation_space, made.action_space)

    def save(self, path: AnyPath) -> None:
        """Writes the weights as safetensors."""
        self._network.save(path)

    def __call__(self, observation: Any) -> Any:
        try:
            row = self._seen.encode(observation)
        except (TypeError, ValueError, LookupError) as error:
            raise InputError(f"the policy cannot take this: {error}") from error
        return self._acted.decode_each(self._network.act(row))[0]

    def __repr__(self) -> str:
        return f"<seta.Policy for {self._network.world()}>"
