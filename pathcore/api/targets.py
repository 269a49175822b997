"""Where a search may end: at a goal, within some steps of one, or as close as it can get."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from pathcore.core.components import reaching_from
from pathcore.core.options import Options
from pathcore.core.query import Query
from pathcore.core.slices import Slices
from pathcore.errors import InputError
from pathcore.world.cells import Box, Cell, Cells
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid
from pathcore.world.rules import centre, steps_apart


def checked_goals(grid: Grid, goal: Cells) -> list[Cell]:
    """One goal or many, as a list of the grid's cells."""
    if callable(goal):
        raise InputError(
            "goal-is-a-function",
            "The goal is a function. On a grid, give the cells that pass it, as a list or a mask.",
        )
    if isinstance(goal, dict):
        raise InputError(
            "goals-with-values",
            "Each goal has a value here, which would be ignored. Give a list of the cells alone, "
            "or give the dict to distance_field.",
        )
    goals = grid.cells(goal, "goal")
    if not goals:
        raise InputError("no-goals", "The list of goals is empty. Give at least one cell.")
    return goals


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
