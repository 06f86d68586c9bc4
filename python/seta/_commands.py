"""`seta rank`, `seta patrol` and `seta analyse` as functions.

They run the command in a child process. So every flag means what it means there, and Ctrl-C stops
all work at once, wherever it is and on whatever device.
"""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable
from typing import Any, Literal

from . import _native
from ._arguments import AnyPath, Device
from ._result import Result, load_study
from .errors import Error, InputError

GOAL_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# It imports the native module alone, since Gymnasium takes longer to import than a small job runs.
CHILD = """
import sys
sys.path.insert(0, sys.argv[1])
import _native
sys.exit(_native.main(["seta", *sys.argv[2:]], sys.executable))
"""


def rank(
    *paths: AnyPath | Iterable[AnyPath],
    player: AnyPath | None = None,
    by: str | None = None,
    curves: Literal["off", "coarse", "fine"] | None = None,
    precision: float | None = None,
    episodes: int | None = None,
    legend: AnyPath | None = None,
    physics: AnyPath | None = None,
    seed: int = 0,
    threads: int = 0,
    device: Device = "cpu",
    out: AnyPath | None = None,
    **flags: Any,
) -> Result:
    """Ranks platformer levels, given as files and folders, the easiest first.

    Each keyword is the flag of that name, and `out` also saves the result. A level that cannot be
    read gets a warning and the status `invalid`, unless none can, which is an error.
    """
    groups = ([one] if isinstance(one, str | os.PathLike) else one for one in paths)
    flags |= {"player": player, "by": by, "curves": curves, "precision": precision}
    flags |= {"episodes": episodes, "legend": legend, "physics": physics}
    flags |= {"seed": seed, "threads": threads, "device": device}
    return _run("rank", [path for group in groups for path in group], flags, out)


def patrol(
    site: AnyPath,
    *,
    intruders: Literal["auto", "fixed", "reacting"] | None = None,
    batches: int | None = None,
    unseeded: bool = False,
    preview: bool = False,
    improve: bool | Literal["guards", "camera"] = False,
    from_: str | None = None,
    seed: int = 0,
    threads: int = 0,
    device: Device = "cpu",
    out: AnyPath | None = None,
    **flags: Any,
) -> Result:
    """Compares the patrols of a site file, the best first.

    Each keyword is the flag of that name, and `out` also saves the result. `improve` always saves
    it, by default in `results`, since the site file that it writes cannot be moved.
    """
    flags |= {"batches": batches, "unseeded": unseeded, "preview": preview}
    flags |= {"intruders": intruders, "improve": improve, "from": from_}
    flags |= {"seed": seed, "threads": threads, "device": device}
    return _run("patrol", [site], flags, "results" if improve and not out else out)


def analyse(
    *paths: AnyPath,
    goals: Iterable[str] = (),
    experience: AnyPath | None = None,
    behaviour: Literal["personas", "coverage"] | None = None,
    seed: int = 0,
    threads: int = 0,
    out: AnyPath | None = None,
) -> Result:
    """Reads the experience of recorded traces, dungeons or stories.

    The keywords are the flags of the command. The verdicts are in the result's `json["goals"]`.
    """
    listed = [goals] if isinstance(goals, str) else list(goals)
    flags: dict[str, Any] = {"goal": listed, "experience": experience}
    flags |= {"behaviour": behaviour, "seed": seed, "threads": threads}
    return _run("analyse", list(paths), flags, out)


def _run(
    command: str, paths: list[AnyPath], flags: dict[str, Any], out: AnyPath | None
) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [command, "--json", *_spelled(flags | {"out": out or scratch})]
        code, printed, told = _call(
            [*arguments, "--", *(os.fspath(path) for path in paths)]
        )
        folder = json.loads(printed)["folder"] if printed else None
        if code == INTERRUPTED:
            raise KeyboardInterrupt
        if code not in (0, GOAL_FAILED, BAD_INPUT):
            raise Error(f"seta {command} ended with the code {code}: {told}")
        if folder is None:
            raise InputError(_faults(told))
        result = load_study(folder)
    if out is None:
        result.folder = None
    if code == BAD_INPUT:
        if all(row["status"] == "invalid" for row in result):
            raise InputError(_faults(told))
        warnings.warn(_faults(told), stacklevel=3)
    return result


def _spelled(flags: dict[str, Any]) -> Iterable[str]:
    for name, value in flags.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, list):
            yield from (f"{flag}={one}" for one in value)
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _call(arguments: list[str]) -> tuple[int, str, str]:
    folder = os.path.dirname(_native.__file__)
    with subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", CHILD, folder, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as child:
        try:
            printed, told = child.communicate()
        except BaseException:
            child.terminate()
            child.wait()
            raise
    return child.returncode, printed, told


def _faults(told: str) -> str:
    """The errors among all that the command said, without its advice on usage."""
    errors = told[max(told.find("error: "), 0) :].split("\n\nUsage:")[0]
    lines = errors.split("\n\nFor more information")[0].splitlines()
    kept = (line for line in lines if not line.startswith(("note: ", "report: ")))
    return "\n".join(line.removeprefix("error: ") for line in kept)
