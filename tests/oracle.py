"""The movement rules stated afresh and solved by scipy. It shares no code with pathcore."""

import math
import os
from dataclasses import dataclass, field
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


@dataclass
class World:
    """A map and a unit under every rule, as plain data. Cells are (x, y) and arrays are [y, x]."""

    costs: np.ndarray
    rule: str = "clear"  # a diagonal rule or a hex tiling
    fences: set = field(default_factory=set)  # each step (a, b) that is blocked
    heights: np.ndarray | None = None
    portals: dict = field(default_factory=dict)  # the cost of each step (a, b)
    size: int = 1
    climb: float = math.inf
    drop: float = math.inf
    uphill_cost: float = 0.0
    diagonal_cost: float = math.sqrt(2)

    @property
    def cells(self):
        return [(x, y) for y, x in np.ndindex(self.costs.shape)]

    def body(self, cell):
        return [(cell[0] + dx, cell[1] + dy) for dx in range(self.size) for dy in range(self.size)]

    def standing_cost(self, cell):
        """The costliest cell under the unit, or inf if it does not fit there."""
        height, width = self.costs.shape
        body = self.body(cell)
        if not all(0 <= x < width and 0 <= y < height for x, y in body):
            return math.inf
        if any((a, b) in self.fences and (b, a) in self.fences for a in body for b in body):
            return math.inf
        return max(float(self.costs[y, x]) for x, y in body)

    def height(self, cell):
        return 0.0 if self.heights is None else float(self.heights[cell[1], cell[0]])

    def is_unfenced(self, here, there):
        return self.fences.isdisjoint(zip(self.body(here), self.body(there), strict=True))

    def is_open(self, here, there):
        """Whether a step is legal in itself, never mind the ways round."""
        if math.inf in (self.standing_cost(here), self.standing_cost(there)):
            return False
        pairs = zip(self.body(here), self.body(there), strict=True)
        rises = [self.height(b) - self.height(a) for a, b in pairs]
        return (
            self.is_unfenced(here, there) and -self.drop <= min(rises) <= max(rises) <= self.climb
        )

    def walking_cost(self, here, there):
        (x, y), (to_x, to_y) = here, there
        if max(abs(to_x - x), abs(to_y - y)) != 1 or not self.is_open(here, there):
            return math.inf
        length = 1.0
        if "-" in self.rule:
            apart = math.dist(hex_centre(self.rule, *here), hex_centre(self.rule, *there))
            if not math.isclose(apart, 1):
                return math.inf
        elif x != to_x and y != to_y:
            is_fine = self.is_unfenced if self.rule == "always" else self.is_open
            ways = sum(is_fine(here, via) and is_fine(via, there) for via in ((x, to_y), (to_x, y)))
            if ways < {"never": 3, "clear": 2, "corner": 1, "always": 1}[self.rule]:
                return math.inf
            length = self.diagonal_cost
        rise = max(map(self.height, self.body(there))) - max(map(self.height, self.body(here)))
        return length * self.standing_cost(there) + self.uphill_cost * max(rise, 0)

    def step_cost(self, here, there):
        """What one step costs, on foot or by portal, or inf if it is not legal."""
        through = self.portals.get((here, there), math.inf)
        if through < math.inf and math.inf in map(self.standing_cost, (here, there)):
            through = math.inf
        return min(through, self.walking_cost(here, there))

    def steps_from(self, cell):
        x, y = cell
        ends = {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        ends |= {b for a, b in self.portals if a == cell}
        return [(end, cost) for end in ends if (cost := self.step_cost(cell, end)) < math.inf]

    def walk_cost(self, cells):
        """The cost of a chain of cells, or inf if any step is illegal."""
        return sum(self.step_cost(here, there) for here, there in pairwise(cells))

    def costs_from(self, start, stop_at=()):
        """[y, x]: the cheapest cost from `start` to every cell. No route goes on from `stop_at`."""
        return self._shortest(start, self._edges(set(stop_at) - {start}))

    def costs_to(self, goal):
        """[y, x]: the cheapest cost from every cell to `goal`."""
        return self._shortest(goal, [(head, tail, cost) for tail, head, cost in self._edges()])

    def optimum(self, start, goal):
        return float(self.costs_from(start)[goal[1], goal[0]])

    def _edges(self, dead_ends=()):
        width = self.costs.shape[1]
        return [
            (y * width + x, to_y * width + to_x, cost)
            for x, y in self.cells
            if (x, y) not in dead_ends
            for (to_x, to_y), cost in self.steps_from((x, y))
        ]

    def _shortest(self, source, edges):
        if self.standing_cost(source) == math.inf:
            return np.full(self.costs.shape, math.inf)
        index = source[1] * self.costs.shape[1] + source[0]
        return shortest_from(edges, self.costs.size, index).reshape(self.costs.shape)
