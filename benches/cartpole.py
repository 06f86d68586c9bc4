"""Does `seta.robustness` order CartPole by its limits? `python benches/cartpole.py [SEEDS]`"""

import sys
import time
from typing import Any

import gymnasium
import seta

# Of the usual limits: 12° for the pole, and 2.4 m for the cart.
SHARES = 1.0, 0.7, 0.5, 0.3


def variant(share: float) -> gymnasium.Env[Any, Any]:
    env = gymnasium.make("CartPole-v1")
    cartpole: Any = env.unwrapped
    cartpole.theta_threshold_radians *= share
    cartpole.x_threshold *= share
    return env


def balance(observations: Any) -> Any:
    return observations @ [0.1, 0.3, 6.0, 1.0] > 0


if __name__ == "__main__":
    print("The tolerance of all errors, by the share of the limits:", *SHARES)
    for name, policy in ("given", balance), ("trained", None):
        for seed in range(int(sys.argv[1]) if sys.argv[1:] else 5):
            envs, started = (
                {share: variant(share) for share in SHARES},
                time.process_time(),
            )
            result = seta.robustness(
                envs, policy, batched=True, curves="off", seed=seed
            )
            rows = [result[str(share)] for share in SHARES]
            ranks = [row["rank"] for row in rows]
            figures = [round(row["tolerance.all"] or 0, 2) for row in rows]
            ties = sum(row["tie_first"] is not None for row in rows)
            seconds = time.process_time() - started
            print(
                f"{name}, seed {seed}: {figures}, ranks {ranks}, {ties} tied, {seconds:.0f} s"
            )
