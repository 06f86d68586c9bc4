"""The sphere benchmark in pyribs: `peer.py ALGORITHM SEED ITERATIONS` prints JSON.

To be as fast as pyribs can, it compiles the objective, and gives the whole batch to
one emitter where the algorithm allows. Solutions have 32 bits, as Seta's do.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numba  # type: ignore[import-not-found, unused-ignore]
import numpy as np
import ribs  # type: ignore[import-not-found, import-untyped, unused-ignore]
from numpy.typing import NDArray

VERSION = "0.13.0"
LENGTH = 100
BATCH = 540

Array = NDArray[np.float32]
Objective = Callable[[Array], tuple[Array, Array]]


def main() -> None:
    if ribs.__version__ != VERSION:
        sys.exit(f"found ribs {ribs.__version__}; install ribs=={VERSION}")
    algorithm, seed, iterations = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    compiled = numba.njit(fastmath=True)(evaluate)
    # numba compiles during these iterations, which are not timed.
    run(algorithm, seed, 10, compiled)
    print(json.dumps(run(algorithm, seed, iterations, compiled)))


def run(
    algorithm: str, seed: int, iterations: int, objective: Objective
) -> dict[str, float]:
    started = time.thread_time()
    search = scheduler(algorithm, seed)
    for _ in range(iterations):
        search.tell(*objective(search.ask()))
    stats = search.result_archive.stats
    return {
        "seconds": time.thread_time() - started,
        "qd_score": float(stats.qd_score),
        "coverage": float(stats.coverage),
    }


def scheduler(algorithm: str, seed: int) -> Any:
    seeds = np.random.default_rng(seed).integers(2**31, size=16).tolist()

    def grid(**annealing: float) -> Any:
        return ribs.archives.GridArchive(
            solution_dim=LENGTH,
            dims=[100, 100],
            ranges=[(-256, 256)] * 2,
            seed=seeds[15],
            dtype=np.float32,
            **annealing,
        )

    start = np.zeros(LENGTH)
    if algorithm == "CmaMae":
        archive = grid(learning_rate=0.01, threshold_min=0.0)
        emitters = [
            ribs.emitters.EvolutionStrategyEmitter(
                archive,
                x0=start,
                sigma0=0.5,
                ranker="imp",
                selection_rule="mu",
                restart_rule="basic",
                batch_size=BATCH // 15,
                seed=own,
            )
            for own in seeds[:15]
        ]
        return ribs.schedulers.Scheduler(archive, emitters, result_archive=grid())

    kind, sigmas = {
        "MapElites": (ribs.emitters.GaussianEmitter, {"sigma": 0.5}),
        "Line": (ribs.emitters.IsoLineEmitter, {"iso_sigma": 0.5, "line_sigma": 0.2}),
    }[algorithm]
    archive = grid()
    emitter = kind(archive, x0=start, batch_size=BATCH, seed=seeds[0], **sigmas)
    return ribs.schedulers.Scheduler(archive, [emitter])


def evaluate(solutions: Array) -> tuple[Array, Array]:
    objectives = np.empty(len(solutions), np.float32)
    measures = np.empty((len(solutions), 2), np.float32)
    edge, optimum = np.float32(5.12), np.float32(2.048)
    for row, solution in enumerate(solutions):
        error = np.float32(0)
        for half in range(2):
            total = np.float32(0)
            for column in range(LENGTH // 2):
                x = solution[half * (LENGTH // 2) + column]
                error += (x - optimum) * (x - optimum)
                total += x if abs(x) <= edge else edge / x
            measures[row, half] = total
        objectives[row] = 100 * (1 - error / (LENGTH * 7.168**2))
    return objectives, measures


if __name__ == "__main__":
    main()
