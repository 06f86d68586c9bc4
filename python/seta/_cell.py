"""One cell of a sweep in a Gymnasium environment. `seta sweep` starts it, with a request as JSON.

It leaves `answer.json` in the request's scratch folder. When its input is closed or a signal comes,
training saves a checkpoint, and anything else ends at once.
"""

import hashlib
import importlib
import json
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from ._policy import Policy
from ._robustness import robustness
from ._sources import AnyEnv
from ._training import train
from .errors import Error, InputError

Request = dict[str, Any]

STOPPED = 130
# The seeds of the exam, which training never has.
FIRST_EXAM_SEED = 2**31
LONGEST_EXAM_EPISODE = 100_000


def main(request: Request) -> int:
    stop = threading.Event()

    def stopping(*_: object) -> None:
        stop.set()
        if request["action"] != "train":
            os._exit(STOPPED)

    def watch() -> None:
        os.read(0, 1)
        stopping()

    signal.signal(signal.SIGTERM, stopping)
    signal.signal(signal.SIGINT, stopping)
    threading.Thread(target=watch, daemon=True).start()
    sys.path.insert(0, request["base"])
    # A cached copy of a module is trusted by the second, which an edit may share.
    sys.dont_write_bytecode = True
    try:
        answer = _answer(request, stop)
    except KeyboardInterrupt:
        return STOPPED
    # Whatever a user's environment raises is the cell's failure.
    except Exception as error:  # noqa: BLE001
        answer = {"error": str(error) if isinstance(error, Error) else repr(error)}
    Path(request["scratch"], "answer.json").write_text(json.dumps(answer))
    return 0


def _answer(request: Request, stop: threading.Event) -> dict[str, Any]:
    given = {k: v for k, v in request["options"].items() if v is not None and v != {}}
    make, identity = _maker(request["scenario"])
    make = partial(make, **given.pop("env", {}))
    player, weights = _player(request["player"], Path(request["base"]))
    content = [gymnasium.__version__, identity, weights, _sources(request, make)]
    given |= given.pop("training", {})
    given |= {"seed": request["seed"], "device": "gpu" if request["gpu"] else "cpu"}
    if request["action"] == "train":
        return {"content": content} | _train(request, make, given, stop)
    if request["action"] == "robustness":
        result = robustness({request["scenario"]: make}, player(make), **given)
        results = result.save(request["scratch"]) / "results.h5"
        return {"content": content, "results": str(results)}
    return {"content": content}


def _maker(scenario: str) -> tuple[Callable[..., AnyEnv], str]:
    """What makes the environment, and the text of all that says how."""
    module, _, name = scenario.rpartition(":")
    if module and all(part.isidentifier() for part in name.split(".")):
        return pkgutil.resolve_name(scenario), scenario
    if module:
        importlib.import_module(module)
    try:
        spec = gymnasium.spec(name)
    except gymnasium.error.Error as error:
        raise InputError(f"cannot make {scenario}: {error}") from error
    told = [spec.id, spec.max_episode_steps, spec.reward_threshold, spec.kwargs]
    make = partial(gymnasium.make, spec, disable_env_checker=True)
    return make, json.dumps(told, default=lambda value: type(value).__name__)


def _player(name: str | None, base: Path) -> tuple[Callable[[Any], Any], str]:
    """What gives the policy for an environment, and what tells it from any other."""
    if name is None:
        return lambda _: None, ""
    if ":" in name and not (base / name).exists():
        policy = pkgutil.resolve_name(name)
        return lambda _: policy, name
    Policy.load(base / name)
    return partial(Policy.load, base / name), _hash(base / name)


def _sources(request: Request, make: Any) -> list[str]:
    """The hashes of the modules that were named, and of all that those took from the sweep's folder."""
    named = [request["scenario"], request["player"] or ""]
    for spec in make.args:
        if isinstance(spec, EnvSpec) and isinstance(spec.entry_point, str):
            named.append(spec.entry_point)
            importlib.import_module(spec.entry_point.partition(":")[0])
    names = {name.partition(":")[0] for name in named}
    hashes = set()
    for name, module in list(sys.modules.items()):
        file = Path(vars(module).get("__file__") or "")
        is_near = file.is_relative_to(
            Path(request["base"], name.partition(".")[0])
        ) or (file.parent == Path(request["base"]))
        if (name in names or is_near) and file.is_file():
            hashes.add(_hash(file))
    return sorted(hashes)


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _train(
    request: Request,
    make: Callable[[], AnyEnv],
    given: dict[str, Any],
    stop: threading.Event,
) -> dict[str, Any]:
    def heed(_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt

    folder = Path(request["folder"])
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / "checkpoint.safetensors"
    policy = train(
        make,
        num_envs=given.pop("slots", None),
        checkpoint=checkpoint,
        checkpoint_every=request["checkpoint_seconds"],
        resume=checkpoint.exists(),
        callback=heed,
        **given,
    )
    policy.save(folder / "policy.safetensors")

    total, episodes = 0.0, request["exam_episodes"]
    with gymnasium.wrappers.TimeLimit(make(), LONGEST_EXAM_EPISODE) as env:
        for episode in range(episodes):
            heed(None)
            observation, _ = env.reset(seed=FIRST_EXAM_SEED + episode)
            is_over = False
            while not is_over:
                observation, reward, *ends, _ = env.step(policy(observation))
                total, is_over = total + float(reward), any(ends)
    return {"return": total / episodes, "steps": policy.curve[-1]["steps"]}


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1])))
