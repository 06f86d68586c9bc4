"""What counts as a success."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .errors import InputError


@dataclass(frozen=True, slots=True)
class Episode:
    """An episode that has ended. `observation` and `info` are those of its last step."""

    total_reward: float
    length: int
    terminated: bool
    truncated: bool
    observation: Any
    info: dict[str, Any]


Success: TypeAlias = float | Literal["survive", "terminate"] | Callable[[Episode], Any]

CHOICES = (
    'a least return, "survive" (until the time limit), "terminate" (before it), '
    "or a function of a seta.Episode"
)


@dataclass(frozen=True)
class Rule:
    judge: Callable[[Episode], Any]
    words: str


def given(success: Success) -> Rule:
    if callable(success):
        return Rule(success, "what the given function says")
    if success == "survive":
        return Rule(lambda end: not end.terminated, "lasting until the time limit")
    if success == "terminate":
        return Rule(lambda end: end.terminated, "terminating before the time limit")
    is_number = isinstance(success, numbers.Real) and not isinstance(success, bool)
    if not (is_number and math.isfinite(least := float(success))):
        raise InputError(f"`success` must be {CHOICES}, not {success!r}")
    return Rule(
        lambda end: end.total_reward >= least, f"a return of at least {least:g}"
    )


def usual(name: str, sample: Episode, threshold: float | None) -> Rule:
    """What the environment itself says, at the end of a `sample` or in its registration."""
    if "is_success" in sample.info:
        return Rule(lambda end: end.info.get("is_success"), 'info["is_success"]')
    if threshold is None:
        raise InputError(
            f'{name} has neither a reward threshold nor info["is_success"], so say what '
            f"`success` is: {CHOICES}"
        )
    return given(threshold)
