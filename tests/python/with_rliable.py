"""rliable's interquartile mean and interval for each table of runs by tasks on standard input.

It has an interpreter of its own, since rliable needs older libraries than the other tests do.
"""

import json
import sys

import numpy as np
from rliable import library, metrics

np.random.seed(0)
tables = {str(n): np.array(table) for n, table in enumerate(json.load(sys.stdin))}
means, intervals = library.get_interval_estimates(
    tables, lambda scores: np.array([metrics.aggregate_iqm(scores)]), reps=5000
)
print(json.dumps([[*means[name], *intervals[name].ravel()] for name in tables]))
