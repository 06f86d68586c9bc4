"""Times scikit-learn's forest on the examples that main.rs has written, on one core."""

import importlib
import sys
import time
from collections.abc import Callable

import numpy as np

ROUNDS = 3


def fastest(work: Callable[[], object]) -> float:
    """In milliseconds of the CPU."""
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1e3 * min(times)


def main() -> None:
    # By name, since scikit-learn has no type annotations.
    sklearn = importlib.import_module("sklearn")
    file, count, trees, leaf, draws, balanced = sys.argv[1:]
    table = np.loadtxt(file, delimiter=",", dtype=np.float32)
    train, test = np.split(table, [int(count)])
    forest = sklearn.ensemble.RandomForestClassifier(
        int(trees),
        min_samples_leaf=int(leaf),
        max_samples=float(draws),
        class_weight="balanced" if balanced == "true" else None,
        random_state=0,
    )
    growing = fastest(lambda: forest.fit(train[:, 1:], train[:, 0]))
    predicting = fastest(lambda: forest.predict_proba(test[:, 1:]))
    chances = forest.predict_proba(test[:, 1:])[:, 1]
    auc = sklearn.metrics.roc_auc_score(test[:, 0], chances)
    print(
        f"  scikit-learn {sklearn.__version__}: grows in {growing:.1f} ms,",
        f"predicts in {predicting:.1f} ms, AUC {auc:.3f}",
    )


if __name__ == "__main__":
    main()
