"""Seta's PPO beside its peers, each on one thread and timed by the CPU's clock.

compare.py returns [--seeds N] [--with seta sb3] [--env ID]
compare.py goal [--seeds N] [--with seta sb3] [--env ID]
compare.py speed [--with seta sb3 puffer] [--env ID]

`goal` is `returns` with each run stopped at its goal, which makes many seeds cheap.
"""

import argparse
import importlib
import os
from contextlib import suppress
from statistics import mean, median

import gymnasium
import numpy as np
from cases import RETURNS, SPEEDS, Case, Reached, Run

EXAM_EPISODES = 100
EXAM_SEED = 1_000_000
ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=["returns", "goal", "speed"])
    parser.add_argument("--with", dest="names", nargs="+", default=["seta", "sb3"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--env")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    for case in SPEEDS if arguments.section == "speed" else RETURNS:
        if arguments.env not in (None, case.env):
            continue
        print(case, flush=True)
        if arguments.section == "speed":
            speeds(case, arguments.names)
        else:
            for name in arguments.names:
                returns(case, name, arguments.seeds, arguments.section == "goal")


def train(name: str, case: Case, seed: int, stop: bool = False) -> Run:
    run = Run(case, stop)
    with suppress(Reached):
        importlib.import_module(f"with_{name}").train(case, seed, run)
    return run


def speeds(case: Case, names: list[str]) -> None:
    """The libraries take turns, so that a busy machine slows them alike."""
    rounds = [[train(name, case, 0).speed() for name in names] for _ in range(ROUNDS)]
    rates = [median(rates) for rates in zip(*rounds, strict=True)]
    for name, rate in zip(names, rates, strict=True):
        ratio = f"{names[0]} is {rates[0] / rate:.1f} times as fast"
        print(f"  {name}: {rate:,.0f} steps a CPU second; {ratio}", flush=True)


def returns(case: Case, name: str, seeds: int, stop: bool) -> None:
    runs = [train(name, case, seed, stop) for seed in range(1, seeds + 1)]
    print(f"  {name}: {median(run.speed() for run in runs):,.0f} steps a CPU second")
    if not stop:
        exams = [examine(case, run) for run in runs]
        print(f"    returns {[round(x, 1) for x in exams]}, mean {mean(exams):.1f}")
    needed = sorted(run.steps_to_goal for run in runs)
    print(f"    steps to {case.goal}: {needed}, median {median(needed)}", flush=True)


def examine(case: Case, run: Run) -> float:
    """The mean return of the most likely actions, on the same episodes for every run."""
    assert run.policy is not None
    envs = gymnasium.make_vec(case.env, EXAM_EPISODES, "sync")
    seen = envs.reset(seed=EXAM_SEED)[0]
    playing, total = np.ones(EXAM_EPISODES, bool), 0.0
    while playing.any():
        seen, rewards, terminated, truncated, _ = envs.step(run.policy(seen))
        total += float(rewards[playing].sum())
        playing &= ~(terminated | truncated)
    return total / EXAM_EPISODES


if __name__ == "__main__":
    main()
