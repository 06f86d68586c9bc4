"""Checks of plain arguments."""

import json
import numbers
import os
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from .errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]
Device: TypeAlias = Literal["cpu", "gpu"]

MOST_SLOTS = 2**20


def whole(name: str, value: Any, least: int, most: int = 2**64 - 1) -> int:
    """`1e6` counts as a whole number."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most and value == int(value)):
        message = f"`{name}` must be a whole number from {least} to {most}"
        raise InputError(f"{message}, not {value!r}")
    return int(value)


def is_gpu(device: Device) -> bool:
    if device not in ("cpu", "gpu"):
        raise InputError(f"`device` must be cpu or gpu, not {device!r}")
    return device == "gpu"


def as_json(values: Mapping[str, Any]) -> str:
    """A name may end in an underscore, as `lambda_` must."""

    def plain(name: str, value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(f"`{name}` cannot be {value!r}") from None
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return json.dumps({k.rstrip("_"): plain(k, v) for k, v in values.items()})
