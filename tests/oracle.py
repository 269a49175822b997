"""The movement rules stated afresh and solved by scipy. It shares no code with pathcore."""

import math
import os
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

SHARED = Path(os.environ.get("PATHCORE_SHARED", Path(__file__).parents[2] / "shared"))


def shared_file(name):
    """A file of the reference folder beside the checkout. Skips the test where there is none."""
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not here: the public maps are not part of the repository")
    return SHARED / name


def hex_centre(tiling, x, y):
    shifted = 1 if tiling.endswith("odd") else 0
    if tiling.startswith("pointy"):
        return x + (y % 2 == shifted) / 2, y * math.sqrt(3) / 2
    return x * math.sqrt(3) / 2, y + (x % 2 == shifted) / 2


def step_cost(costs, rule, here, there):
    """What one step costs, or inf if it is not legal. `rule` is a diagonal rule or a hex tiling."""
    (x, y), (to_x, to_y) = here, there
    height, width = costs.shape
    if not (0 <= to_x < width and 0 <= to_y < height) or costs[y, x] == math.inf:
        return math.inf
    entered = float(costs[to_y, to_x])
    if "-" in rule:
        touching = math.isclose(math.dist(hex_centre(rule, *here), hex_centre(rule, *there)), 1)
        return entered if touching else math.inf
    if max(abs(to_x - x), abs(to_y - y)) != 1:
        return math.inf
    if x == to_x or y == to_y:
        return entered
    open_sides = int(costs[y, to_x] < math.inf) + int(costs[to_y, x] < math.inf)
    needed = {"never": 3, "clear": 2, "corner": 1, "always": 0}[rule]
    return entered * math.sqrt(2) if open_sides >= needed else math.inf


def steps_from(costs, rule, cell):
    x, y = cell
    around = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    priced = [(there, step_cost(costs, rule, cell, there)) for there in around]
    return [(there, cost) for there, cost in priced if cost < math.inf]


def walk_cost(costs, rule, cells):
    """The cost of a chain of cells, or inf if any step is illegal."""
    return sum(step_cost(costs, rule, here, there) for here, there in pairwise(cells))


def costs_from(costs, rule, start):
    """[y, x]: the cheapest cost from `start` to every cell."""
    height, width = costs.shape
    edges = [
        (y * width + x, to_y * width + to_x, cost)
        for y in range(height)
        for x in range(width)
        for (to_x, to_y), cost in steps_from(costs, rule, (x, y))
    ]
    source = start[1] * width + start[0]
    return shortest_from(edges, width * height, source).reshape(height, width)


def shortest_from(edges, count, source):
    try:
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import dijkstra
    except ImportError:  # in Pyodide
        return bellman_ford(edges, count, source)
    tails, heads, weights = zip(*edges, strict=True) if edges else ((), (), ())
    return dijkstra(csr_matrix((weights, (tails, heads)), shape=(count, count)), indices=source)


def bellman_ford(edges, count, source):
    best = [math.inf] * count
    best[source] = 0.0
    improved = True
    while improved:
        improved = False
        for tail, head, weight in edges:
            if best[tail] + weight < best[head]:
                best[head], improved = best[tail] + weight, True
    return np.array(best)


def optimum(costs, rule, start, goal):
    if costs[start[1], start[0]] == math.inf:
        return math.inf
    return float(costs_from(costs, rule, start)[goal[1], goal[0]])
