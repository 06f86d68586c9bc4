"""Tours against the least cost that networkx finds for the same flow."""

import itertools
import json
import os
import random
import subprocess
from pathlib import Path

import networkx
import pytest

SUPER_LARGE = Path(__file__).parents[3] / "shared/data/models/SuperLarge.json"


def fewest_steps(edges, start, required):
    """Each required edge once, and the cheapest repeats that make one walk with a free end."""
    graph = networkx.DiGraph()
    for source, target in edges.values():
        graph.add_edge(source, target, weight=1)
        graph.add_edge(target, "end", weight=0)
    demand = dict.fromkeys(graph, 0)
    for source, target in (edges[name] for name in required):
        demand[source] += 1
        demand[target] -= 1
    demand[start] -= 1
    demand["end"] += 1
    networkx.set_node_attributes(graph, demand, "demand")
    return len(required) + networkx.min_cost_flow_cost(graph)


def check(path, out):
    model = json.loads(path.read_text())["models"][0]
    edges = {
        e["id"]: (e.get("sourceVertexId", ""), e["targetVertexId"])
        for e in model["edges"]
    }
    # A first edge may come from nowhere.
    assert networkx.is_strongly_connected(
        networkx.DiGraph([e for e in edges.values() if e[0]])
    )
    command = [os.environ["SETA_BIN"], "model", path, "--generator", "tour", "--json"]
    found = json.loads(subprocess.check_output([*command, "--out", out]))
    [test] = found["tests"]
    assert set(test) == set(edges)
    assert all(edges[a][1] == edges[b][0] for a, b in itertools.pairwise(test))

    start = model["startElementId"]
    if start in edges:
        assert test[0] == start
        least = 1 + fewest_steps(edges, edges[start][1], set(edges) - {start})
    else:
        assert edges[test[0]][0] == start
        least = fewest_steps(edges, start, set(edges))
    assert (found["steps"], len(test), found["shortest"]) == (least, least, True)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_model_has_the_optimal_tour(seed, tmp_path):
    luck = random.Random(seed)
    count = luck.randint(1, 400 if seed % 4 == 0 else 25)
    pairs = [(one, (one + 1) % count) for one in range(count)]
    for _ in range(luck.randint(0, 3 * count)):
        # Most edges lead to a few vertices, so many must be walked again.
        pairs.append((luck.randrange(count), int(count * luck.random() ** 3)))
    model = {
        "startElementId": luck.choice(["v0", f"e{len(pairs) - 1}"]),
        "vertices": [{"id": f"v{one}"} for one in range(count)],
        "edges": [
            {
                "id": f"e{index}",
                "sourceVertexId": f"v{source}",
                "targetVertexId": f"v{target}",
            }
            for index, (source, target) in enumerate(pairs)
        ],
    }
    path = tmp_path / "model.json"
    path.write_text(json.dumps({"models": [model]}))
    check(path, tmp_path)


@pytest.mark.skipif(not SUPER_LARGE.exists(), reason="there are no published models")
def test_super_large_has_the_optimal_tour(tmp_path):
    check(SUPER_LARGE, tmp_path)
