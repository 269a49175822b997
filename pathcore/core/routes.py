"""Checks a route step by step: one that a user made, or one from before an edit."""

from collections.abc import Callable, Collection, Mapping, Set
from functools import partial
from itertools import pairwise
from typing import Any

from pathcore.errors import InputError
from pathcore.world.cells import Cell, whole_cell
from pathcore.world.graph import GridGraph
from pathcore.world.rules import steps_apart
from pathcore.world.terrain import BLOCKED

_FAULTS = {
    "outside": "Step {step} of the route, {here} to {there}, leaves the map.",
    "blocked": "Step {step} of the route, {here} to {there}, enters a blocked cell.",
    "not-neighbours": "Step {step} of the route, {here} to {there}, joins cells that are not "
    "neighbours.",
    "forbidden": "Step {step} of the route, {here} to {there}, breaks the rules of movement.",
    "no-line": "Step {step} of the route, {here} to {there}, is not a clear line.",
    "no-edge": "Step {step} of the route, {here:short} to {there:short}, is not an edge.",
    "first-cell": "The route begins at {there}, which is blocked or off the map.",
    "wrong-start": "The route begins at {there}, which is not the start.",
    "wrong-end": "The route ends at {there}, which is not a goal.",
}


def checked_route(
    graph: GridGraph,
    route: Any,
    start: Cell | None = None,
    goals: Collection[Cell] | None = None,
    line_cost: Callable[[int, int], float] | None = None,
) -> list[int]:
    """The indices of a legal chain of cells. Given `line_cost`, they are joined by lines instead.

    Otherwise it raises "illegal-route", whose fields are the `route`, the `fault`, and the `step`
    that is the first bad one: it leads from `here` to `there`, which is `route[step]`.
    """
    cells = cells_of(route)
    illegal = partial(illegal_route, cells)

    def is_inside(cell: Cell) -> bool:
        return 0 <= cell[0] < graph.width and 0 <= cell[1] < graph.height

    path = list(map(graph.index, cells))
    if start is not None and cells[0] != start:
        raise illegal("wrong-start", 0)
    if not is_inside(cells[0]) or graph.cost_at(path[0]) == BLOCKED:
        raise illegal("first-cell", 0)
    for step, (here, there) in enumerate(pairwise(path), 1):
        if not is_inside(cells[step]):
            raise illegal("outside", step)
        if graph.cost_at(there) == BLOCKED:
            raise illegal("blocked", step)
        if line_cost:
            if line_cost(here, there) == BLOCKED:
                raise illegal("no-line", step)
        elif graph.step_cost(here, there) == BLOCKED:
            rule = graph.rule if graph.is_hex else "always"
            is_beside = steps_apart(rule, *cells[step - 1], *cells[step]) == 1
            raise illegal("forbidden" if is_beside else "not-neighbours", step)
    if goals is not None and cells[-1] not in goals:
        raise illegal("wrong-end", len(cells) - 1)
    return path


def illegal_route(route: list[Any], fault: str, step: int) -> InputError:
    ends = {"here": route[max(step - 1, 0)], "there": route[step]}
    return InputError("illegal-route", _FAULTS[fault], route=route, fault=fault, step=step, **ends)


def is_legal(graph: GridGraph, cells: list[Cell]) -> bool:
    """Whether a chain of cells, all on the map, can be walked."""
    path = list(map(graph.index, cells))
    return graph.cost_at(path[0]) < BLOCKED and not illegal_steps(graph, path)


def has_room_along(graph: GridGraph, waypoints: list[Cell], radius: float) -> bool:
    """Whether a round unit can follow a line, or a portal, from each waypoint to the next."""
    from pathcore.geometry.segments import line_cost

    path = list(map(graph.index, waypoints))
    return all(graph.cost_at(index) < BLOCKED for index in path) and all(
        min(line_cost(graph, a, b, radius), graph.step_cost(a, b)) < BLOCKED
        for a, b in pairwise(path)
    )


def illegal_steps(graph: GridGraph, path: list[int]) -> list[int]:
    """Each `step` for which no legal one leads from `path[step - 1]` to `path[step]`."""
    moves_at = graph.moves_at
    bit_of = {offset: 1 << direction for direction, offset in enumerate(graph.offsets)}
    return [
        step
        for step, (here, there) in enumerate(pairwise(path), 1)
        if not moves_at(here) & bit_of.get(there - here, 0)
        and graph.step_cost(here, there) == BLOCKED
    ]


def cells_of(route: Any) -> list[Cell]:
    try:
        cells = [] if isinstance(route, Mapping | Set) else [whole_cell(cell) for cell in route]
    except (TypeError, InputError):
        cells = []
    if not cells:
        raise InputError(
            "not-a-route",
            "The route is {route:short}. Give a list of cells, each (x, y), from start to goal.",
            route=route,
        )
    return cells
