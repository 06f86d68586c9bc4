"""Steps a second of the Gymnasium environments, on one core: `python benches/envs.py`"""

import statistics
import time
from pathlib import Path
from typing import Any

import gymnasium
import seta  # noqa: F401

EXAMPLES = Path(__file__).parent.parent / "examples"
PLANT = EXAMPLES / "sites/power-plant.toml"
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "default level": ("Platformer", {}),
    "22-gauntlet": ("Platformer", {"level": EXAMPLES / "levels/22-gauntlet.txt"}),
    "default site": ("Patrol", {}),
    "museum": ("Patrol", {"site": EXAMPLES / "sites/museum.toml"}),
    "power plant": ("Patrol", {"site": PLANT}),
    "power plant, randomised": (
        "Patrol",
        {"site": PLANT, "patrol": "compound, at random"},
    ),
}
SIZES = 1, 16, 64, 256, 1024
ROUNDS, ROUND_SECONDS = 9, 0.03
# Each random action is held for so many steps, so that the agent gets somewhere.
HOLD = 16


def speed(world: str, options: dict[str, Any], size: int) -> float:
    """The median of some rounds, by the time of the CPU, with resets."""
    envs = gymnasium.make_vec(f"seta/{world}-v1", size, **options)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    rates = []
    for _ in range(ROUNDS):
        steps, spent = 0, 0.0
        while spent < ROUND_SECONDS:
            actions = envs.action_space.sample()
            started = time.process_time()
            for _ in range(HOLD):
                envs.step(actions)
            spent += time.process_time() - started
            steps += HOLD * size
        rates.append(steps / spent)
    return statistics.median(rates)


if __name__ == "__main__":
    print("Million steps a second, by the count of environments:", *SIZES)
    for name, (world, options) in CASES.items():
        rates = (f"{speed(world, options, size) / 1e6:.2f}" for size in SIZES)
        print(f"{name:24}", *rates)
