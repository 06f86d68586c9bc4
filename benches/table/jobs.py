"""The features in Python, and some peers: `jobs.py NAME SIZE` prints the seconds as JSON.

A job imports what it needs and then returns its work, so that imports are not timed.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Work = Callable[[], object]

SLOTS = 256
# Each random action is held for so many steps, so that the player gets somewhere.
HOLD = 16


def rank(_: int) -> Work:
    import seta

    return lambda: seta.rank("levels", threads=2)


def load(_: int) -> Work:
    import seta

    return lambda: seta.load("ranking")


def patrol(_: int) -> Work:
    import seta

    return lambda: seta.patrol("site.toml", threads=2)


def analyse(_: int) -> Work:
    import seta

    goal = "Valid(G(rises(fear) -> F[0, 1000] fear < 9))"
    return lambda: seta.analyse("trace.csv", goals=[goal])


def step(thousands: int) -> Work:
    import seta

    def work() -> None:
        envs = seta.PlatformerVectorEnv(SLOTS, level="levels/0.txt")
        envs.reset(seed=0)
        for number in range(1000 * thousands // SLOTS):
            if number % HOLD == 0:
                actions = envs.action_space.sample()
            envs.step(actions)

    return work


def robustness(episodes: int) -> Work:
    import seta

    def balance(observations: Any) -> Any:
        return observations @ [0.1, 0.3, 6.0, 1.0] > 0

    return lambda: seta.robustness(
        "CartPole-v1", balance, batched=True, episodes=episodes
    )


def train(steps: int) -> Work:
    return _training("seta", steps)


def train_in_sb3(steps: int) -> Work:
    return _training("sb3", steps)


def _training(library: str, steps: int) -> Work:
    sys.path.append(str(Path(__file__).parents[1] / "learning"))
    import_module("seta")
    cases, module = import_module("cases"), import_module(f"with_{library}")

    def work(steps: int = steps) -> None:
        settings = cases.Settings(128, 256, 4)
        case = cases.Case("seta/Platformer-v1", 16, steps, settings, batched=True)
        module.train(case, 0, cases.Run(case))

    # PyTorch imports much more at its first update.
    work(1)
    return work


def forest_in_sklearn(rows: int) -> Work:
    import numpy as np

    ensemble = import_module("sklearn.ensemble")

    def work() -> None:
        table = np.fromfile("examples.f32", np.float32).reshape(rows, -1)
        forest = ensemble.RandomForestClassifier(20, min_samples_leaf=20)
        forest.fit(table[:, 1:], table[:, 0])

    return work


def tour_in_networkx(_: int) -> Work:
    """The cheapest repeats that balance every vertex, and then a circuit of Euler's."""
    networkx = import_module("networkx")

    def work() -> object:
        edges = json.loads(Path("model.json").read_text())["models"][0]["edges"]
        ends = [(edge["sourceVertexId"], edge["targetVertexId"]) for edge in edges]
        tour, graph = networkx.MultiDiGraph(ends), networkx.DiGraph(ends)
        networkx.set_edge_attributes(graph, 1, "weight")
        for vertex, data in graph.nodes(data=True):
            data["demand"] = tour.out_degree(vertex) - tour.in_degree(vertex)
        for source, flows in networkx.min_cost_flow(graph).items():
            for target, repeats in flows.items():
                tour.add_edges_from([(source, target)] * repeats)
        return list(networkx.eulerian_circuit(tour))

    return work


if __name__ == "__main__":
    job = globals()[sys.argv[1]](int(sys.argv[2]))
    started = time.perf_counter()
    job()
    print(json.dumps({"seconds": time.perf_counter() - started}))
