"""Each library behind one interface: made from `costs[y, x]`, its `find` gives a route's cells.

All solve the same problem: a step costs the cell entered, and no diagonal cuts a corner.
"""

import math
from itertools import pairwise

import numpy as np
import tcod.path
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from w9_pathfinding import envs, pf

from pathcore import Grid, Pathfinder
from tests.benchmarks.common import PathfindingPeer, cells_cost


def legal_steps(costs):
    """For each (dx, dy), the cells from which that step may be taken."""
    height, width = costs.shape
    framed = np.pad(np.isfinite(costs), 1)

    def beside(dx, dy):
        return framed[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]

    return {
        (dx, dy): beside(0, 0) & beside(dx, dy) & beside(dx, 0) & beside(0, dy)
        for dx in (-1, 0, 1)
        for dy in (-1, 0, 1)
        if dx or dy
    }


def check_routes(name, costs, pairs, routes, optima):
    """Stop unless each route is legal, joins its pair and costs the optimum."""
    legal = legal_steps(costs)
    for pair, cells, best in zip(pairs, routes, optima, strict=True):
        cells = [tuple(map(int, cell)) for cell in cells]
        steps = pairwise(cells)
        is_legal = all(legal[to_x - x, to_y - y][y, x] for (x, y), (to_x, to_y) in steps)
        joins = not cells or (cells[0], cells[-1]) == pair
        cost = cells_cost(costs, cells)
        if not (is_legal and joins and math.isclose(cost, best, rel_tol=1e-7)):
            raise SystemExit(f"{name} is wrong for {pair}: its route costs {cost}, the best {best}")


class Auto:
    algorithm = "auto"

    def __init__(self, costs):
        self.finder = Pathfinder(Grid.from_costs(costs), self.algorithm).prepare()

    def find(self, start, goal):
        return self.finder.find(start, goal).cells


class AStar(Auto):
    algorithm = "astar"


class UnpreparedAuto(Auto):
    def __init__(self, costs):
        self.finder = Pathfinder(Grid.from_costs(costs))


class W9:
    def __init__(self, costs):
        self.grid = envs.Grid(
            np.where(np.isfinite(costs), costs, -1).tolist(),
            diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
            diagonal_movement_cost_multiplier=math.sqrt(2),
        )
        self.find = pf.AStar(self.grid).find_path


class Tcod:
    STRAIGHT, DIAGONAL = 2378, 3363  # it counts in whole numbers; these are 1 : √2 to 5 in 10⁸

    def __init__(self, costs):
        whole = np.where(np.isfinite(costs), costs / costs.min(), 0).astype(np.int32)
        graph = tcod.path.CustomGraph(costs.shape)
        for (dx, dy), legal in legal_steps(costs).items():
            length = self.DIAGONAL if dx and dy else self.STRAIGHT
            graph.add_edge((dy, dx), length, cost=whole, condition=legal.astype(np.int8))
        graph.set_heuristic(cardinal=self.STRAIGHT, diagonal=self.DIAGONAL)
        self.finder = tcod.path.Pathfinder(graph)

    def find(self, start, goal):
        self.finder.clear()
        self.finder.add_root(start[::-1])
        cells = self.finder.path_to(goal[::-1])[:, ::-1]
        return cells if tuple(cells[0]) == start else []


class Scipy:
    """Its Dijkstra cannot stop at a goal, so every query floods the map."""

    def __init__(self, costs):
        self.width = costs.shape[1]
        tails, heads, weights = [], [], []
        for (dx, dy), legal in legal_steps(costs).items():
            tails.append(np.flatnonzero(legal).astype(np.int32))
            heads.append(tails[-1] + dy * self.width + dx)
            weights.append(math.hypot(dx, dy) * costs.take(heads[-1]))
        edges = np.concatenate(weights), (np.concatenate(tails), np.concatenate(heads))
        self.graph = csr_matrix(edges, shape=(costs.size, costs.size))

    def node(self, cell):
        return cell[1] * self.width + cell[0]

    def optimum(self, start, goal):
        return dijkstra(self.graph, indices=self.node(start))[self.node(goal)]

    def find(self, start, goal):
        _, parents = dijkstra(self.graph, indices=self.node(start), return_predecessors=True)
        path = [self.node(goal)]
        while (parent := parents.item(path[-1])) >= 0:
            path.append(parent)
        cells = [(node % self.width, node // self.width) for node in reversed(path)]
        return cells if cells[0] == start else []


LIBRARIES = {
    "auto": Auto,
    "astar": AStar,
    "pathfinding": PathfindingPeer,
    "w9": W9,
    "tcod": Tcod,
    "scipy": Scipy,
}
