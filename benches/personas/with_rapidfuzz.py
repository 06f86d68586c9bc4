"""Clusters strings with rapidfuzz and scikit-learn, on one thread.

The file that is named holds a string on each line. Prints the processor's seconds and the labels.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path


def main() -> None:
    # By name, since only this benchmark needs them installed.
    process = import_module("rapidfuzz.process")
    levenshtein = import_module("rapidfuzz.distance.Levenshtein")
    cluster = import_module("sklearn.cluster")

    strings = Path(sys.argv[1]).read_text().split()
    model = cluster.AffinityPropagation(
        affinity="precomputed",
        damping=0.6,
        max_iter=500,
        convergence_iter=30,
        random_state=0,
    )
    times = []
    # The first round warms the libraries up.
    for _ in range(2):
        started = time.process_time()
        # Given the same list twice, it works out each pair once.
        distances = process.cdist(
            strings, strings, scorer=levenshtein.distance, workers=1
        )
        labels = model.fit_predict(-distances.astype(float))
        times.append(time.process_time() - started)
    answer = {
        "seconds": min(times),
        "labels": labels.tolist(),
        "distances": distances.tolist(),
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
