"""What the single and the vector environments share."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import AnyPath
from ._native import Batch
from .errors import InputError

DATA = Path(__file__).with_name("data")
RENDER_MODES = ["rgb_array"]


def platformer(
    level: AnyPath | None, legend: AnyPath | None, physics: AnyPath | None
) -> Batch:
    level = DATA / "level.txt" if level is None else level
    paths = {"level": level, "legend": legend, "physics": physics}
    texts = {name: os.fspath(path) for name, path in paths.items() if path is not None}
    return Batch(json.dumps({"world": "platformer", **texts}), 1)


def patrol(site: AnyPath | None, name: str | None) -> Batch:
    path = os.fspath(DATA / "yard.toml" if site is None else site)
    return Batch(json.dumps({"world": "patrol", "site": path, "patrol": name}), 1)


def metadata(batch: Batch, render_mode: str | None) -> dict[str, Any]:
    if render_mode not in (None, *RENDER_MODES):
        raise InputError(
            f"`render_mode` must be rgb_array or None, not {render_mode!r}"
        )
    rate = max(1, round(1000 / batch.tick_ms()))
    return {"render_modes": RENDER_MODES, "render_fps": rate}


def actions(given: Any, shape: tuple[int, ...]) -> NDArray[np.float32]:
    try:
        numbers = np.asarray(given, np.float32, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"an action must be made of numbers, not {given!r}") from None
    if numbers.shape != shape:
        raise InputError(f"the action must have shape {shape}, not {numbers.shape}")
    return numbers


def first_seed(generator: np.random.Generator) -> int:
    """For an environment that was never given one, and must not repeat another's episodes."""
    return int(generator.integers(2**63))
