"""Prints the median step of the package godot-rl, in microseconds, for bridges.rs."""

import importlib
import statistics
import sys
import time

import numpy as np


def main() -> None:
    port, steps = map(int, sys.argv[1:])
    # The package has no type stubs, and is not among the tests' requirements.
    env = importlib.import_module("godot_rl.core.godot_env").GodotEnv(port=port)
    env.reset()
    actions = np.ones((1, env.num_envs), dtype=np.int64)
    seconds = []
    for _ in range(steps):
        began = time.perf_counter()
        env.step(actions)
        seconds.append(time.perf_counter() - began)
    env.close()
    print(f"{1e6 * statistics.median(seconds):.1f}")


if __name__ == "__main__":
    main()
