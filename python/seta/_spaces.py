"""Gymnasium's spaces as the rows of floats that Seta's players and errors work on."""

import math
from typing import Any, TypeAlias

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector.utils import concatenate, create_empty_array, iterate
from numpy.typing import NDArray

from .errors import InputError

Floats: TypeAlias = NDArray[np.float32]
# The count of a discrete space, or the bounds of a box.
Plain: TypeAlias = int | tuple[list[float], list[float]]

MOST_ACTIONS = 4096
COUNTED = spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary


def of(plain: Plain) -> Space[Any]:
    if isinstance(plain, int):
        return spaces.Discrete(plain)
    return spaces.Box(np.array(plain[0], np.float32), np.array(plain[1], np.float32))


def _floats(values: Any) -> Floats:
    """Bounds beyond what 32 bits hold become infinite."""
    with np.errstate(over="ignore"):
        return np.asarray(values, np.float32, order="C")


def _bounds(box: Any) -> Plain:
    return _floats(box.low).ravel().tolist(), _floats(box.high).ravel().tolist()


def _is_continuous(space: Space[Any]) -> bool:
    return isinstance(space, spaces.Box) and np.issubdtype(space.low.dtype, np.floating)


def _quantities(space: Space[Any]) -> list[bool]:
    """For each number of the flattened space, whether noise on it makes sense."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = (
            space.spaces.values() if isinstance(space, spaces.Dict) else space.spaces
        )
        return [flag for part in parts for flag in _quantities(part)]
    if not isinstance(space, spaces.Box | COUNTED):
        raise InputError(
            f"unsupported observation space {space}; Seta takes Box, Discrete, "
            "MultiDiscrete and MultiBinary, and a Dict or Tuple of these"
        )
    return [_is_continuous(space)] * spaces.flatdim(space)


class Observations:
    """Discrete parts become one-hot."""

    def __init__(self, space: Space[Any]) -> None:
        self.space = space
        self.noisy = _quantities(space)
        self.size = len(self.noisy)
        if self.size == 0:
            raise InputError(f"unsupported observation space {space}; it is empty")
        self.is_box = isinstance(space, spaces.Box)
        self.plain = _bounds(spaces.flatten_space(space))

    def encode(self, observation: Any) -> Floats:
        flat = observation if self.is_box else spaces.flatten(self.space, observation)
        row = np.asarray(flat, np.float32).ravel()
        if row.size != self.size:
            raise ValueError(f"its observation has {row.size} numbers, not {self.size}")
        return row

    def encode_batch(self, batch_space: Space[Any], batch: Any) -> Floats:
        if self.is_box:
            return np.asarray(batch, np.float32, order="C").reshape(-1, self.size)
        return np.stack([self.encode(one) for one in iterate(batch_space, batch)])

    def decode(self, row: Floats) -> Any:
        if self.is_box:
            return row.astype(self.space.dtype).reshape(self.space.shape or ())
        return spaces.unflatten(self.space, row)

    def decode_batch(self, rows: Floats) -> Any:
        if self.is_box:
            return rows.astype(self.space.dtype).reshape(-1, *self.space.shape or ())
        batch: Any = create_empty_array(self.space, len(rows))
        return concatenate(self.space, [self.decode(row) for row in rows], batch)


class Actions:
    """Every combination of several discrete choices is one discrete action."""

    def __init__(self, space: Space[Any]) -> None:
        self.space = space
        self.shape = space.shape or ()
        self._numbers: int = math.prod(self.shape)
        self.is_discrete = isinstance(space, spaces.Discrete)
        self.plain: Plain
        # The count of each choice, and its first value.
        self._counts: list[int] = []
        self._starts = np.ravel(getattr(space, "start", 0))
        if isinstance(space, spaces.Discrete):
            self._counts = [int(space.n)]
        elif isinstance(space, spaces.MultiDiscrete):
            self._counts = space.nvec.ravel().tolist()
        elif isinstance(space, spaces.MultiBinary):
            self._counts = [2] * self._numbers
        elif not (_is_continuous(space) and self._numbers):
            raise InputError(
                f"unsupported action space {space}; Seta takes Discrete, "
                "MultiDiscrete, MultiBinary, and a Box of floats"
            )
        if math.prod(self._counts) > MOST_ACTIONS:
            message = f"it has over {MOST_ACTIONS} different actions"
            raise InputError(f"unsupported action space {space}; {message}")
        self.plain = math.prod(self._counts) if self._counts else _bounds(space)
        self.size = 1 if self._counts else self._numbers

    def decode_batch(self, numbers: Floats) -> NDArray[Any]:
        values: NDArray[Any] = numbers
        if self.is_discrete:
            values = numbers + self._starts if self._starts[0] else numbers
        elif self._counts:
            choices = np.unravel_index(numbers.astype(int), self._counts)
            values = np.stack(choices, axis=-1) + self._starts
        return values.astype(self.space.dtype).reshape(-1, *self.shape)

    def decode_each(self, numbers: Floats) -> Any:
        """As `decode_batch`, but a discrete action is a plain `int`."""
        batch = self.decode_batch(numbers)
        return batch.tolist() if self.is_discrete else batch

    def encode_batch(self, actions: Any, count: int) -> Floats:
        """Raises `ValueError` or `TypeError` for what is not in the space."""
        values = np.asarray(actions, float).reshape(count, self._numbers)
        if not np.isfinite(values).all():
            raise ValueError("it is not finite")
        if not self._counts:
            return values.astype(np.float32)
        choices = (values - self._starts).astype(int)
        if (choices + self._starts != values).any():
            raise ValueError("it is not whole")
        numbers = np.ravel_multi_index(tuple(choices.T), self._counts)
        return np.asarray(numbers, np.float32).reshape(count, 1)

    def encode(self, action: Any) -> Floats:
        # The usual case, which the checks of arrays would make several times slower.
        if self.is_discrete and isinstance(action, int | np.integer):
            number = int(action) - self._starts.item()
            if 0 <= number < self._counts[0]:
                return np.array([number], np.float32)
        return self.encode_batch(action, 1)
