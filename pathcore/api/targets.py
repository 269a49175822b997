"""Where a search may end: at a goal, within some steps of one, or as close as it can get."""

from dataclasses import replace
from itertools import product
from math import dist, inf
from typing import Any

import numpy as np

from pathcore.core.components import reaching_from
from pathcore.core.grid_problem import GridProblem
from pathcore.core.observer import Observer
from pathcore.core.options import Options
from pathcore.core.problem import route_to
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.core.turning import TurningProblem
from pathcore.errors import Message
from pathcore.world.cells import Box, Cell
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid
from pathcore.world.rules import centre, steps_apart

AS_CLOSE_AS_IT_CAN = Message(
    "closest", "The goal cannot be reached, so the route ends as near as it can."
)
BEST_SO_FAR = Message(
    "closest-so-far", "The expansion limit was reached, so the route ends as near as it had got."
)


def cells_within(grid: Grid, graph: GridGraph, goals: list[Cell], options: Options) -> list[int]:
    """Where a unit can stand with some part of its body `within` so many steps of a goal."""
    steps, overhang = min(options.within, graph.width + graph.height), graph.size - 1
    found: list[int] = []
    for x, y in goals:
        covering = Box(x - overhang, y - overhang, x + 1, y + 1)
        ys, xs = np.mgrid[covering.grown(steps, graph.width, graph.height).slices]
        nearest_part = np.clip(x, xs, xs + overhang), np.clip(y, ys, ys + overhang)
        near = steps_apart(graph.rule, *nearest_part, x, y) <= steps
        if options.in_sight:
            near[near] = _can_see(grid, xs[near], ys[near], graph.size, (x, y))
        found += ((ys[near] + 1) * graph.stride + xs[near] + 1).tolist()
    return found


def _can_see(grid: Grid, xs: Any, ys: Any, size: int, goal: Cell) -> Any:
    """For a unit at each of these places, whether any part of its body can see the goal."""
    from pathcore.geometry.vision import in_sight

    sees = np.zeros(xs.size, np.bool_)
    for dx, dy in product(range(size), repeat=2):
        part = np.minimum(xs + dx, grid.width - 1), np.minimum(ys + dy, grid.height - 1)
        sees |= in_sight(grid, *goal, *part)
    return sees


def nearest_reachable(query: Query) -> Slices[Query]:
    """The query itself if it can succeed, or else one whose targets are the nearest cells.

    Cells equally near are all targets, so the search picks the cheapest of them.
    """
    is_reachable = yield from query.building(reaching_from(query.graph, query.start))
    if any(map(is_reachable.data.__getitem__, query.targets)):
        return query
    nearest = yield from nearest_to_a_goal(query, np.flatnonzero(is_reachable))
    return replace(query, goals=nearest, targets=frozenset(nearest), within=0)


def nearest_to_a_goal(query: Query, cells: Any) -> Slices[tuple[int, ...]]:
    """Of an array of indices, those nearest a goal in a straight line."""
    graph, at_once = query.graph, 2**15
    lowest, nearest = np.inf, list[int]()
    for first in range(0, cells.size, at_once):
        some = cells[first : first + at_once]
        xs, ys = centre(graph.tiling, some % graph.stride - 1, some // graph.stride - 1)
        squared = np.full(some.size, np.inf)
        for goal in graph.cells(query.goals):
            goal_x, goal_y = centre(graph.tiling, *goal)
            np.minimum(squared, (xs - goal_x) ** 2 + (ys - goal_y) ** 2, out=squared)
            yield
        # Squared distances are multiples of a quarter, give or take rounding on hexagons.
        if squared.min() < lowest - 0.1:
            lowest, nearest = squared.min(), []
        nearest += some[squared < lowest + 0.1].tolist()
    return tuple(nearest)


def best_so_far(problem: GridProblem | TurningProblem, observer: Observer[Any]) -> Slices[Result]:
    """The route to the node reached that is nearest a goal in a straight line, then cheapest."""
    cells = problem.cells if isinstance(problem, TurningProblem) else problem
    tiling = cells.graph.tiling
    goals = [centre(tiling, *goal) for goal in cells.aims]
    best, nearest = (inf, 0.0), observer.start
    for count, (node, (g, _)) in enumerate(observer.reached.items(), 1):
        point = centre(tiling, node[0], node[1])
        if (rank := (round(min([dist(point, goal) for goal in goals]), 9), g)) < best:
            best, nearest = rank, node
        if count % 256 == 0:
            yield
    route = [node[:2] for node in route_to(nearest, observer.came_from)]
    result = cells.result_along(cells.checked(route))
    if route[-1] not in cells.goals:
        result.status, result.reason = Status.PARTIAL, BEST_SO_FAR
    return result
