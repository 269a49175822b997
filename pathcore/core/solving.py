"""Runs a function of a problem on a grid query, and makes a Result of what it returns."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import dist
from typing import Any

from pathcore.core.grid_problem import GridProblem
from pathcore.core.heuristics import Heuristic
from pathcore.core.observer import Observer
from pathcore.core.problem import GaveUp, Problem, SearchFunction, route_to, run
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.routes import checked_route
from pathcore.core.slices import Slices
from pathcore.core.turning import TurningProblem, with_turn_costs
from pathcore.errors import InputError, Message
from pathcore.world.cells import Cell
from pathcore.world.rules import centre

BEST_SO_FAR = Message(
    "closest-so-far", "The expansion limit was reached, so the route ends as near as it had got."
)


def problem_for(query: Query, heuristic: Heuristic | None = None) -> GridProblem | TurningProblem:
    cells = GridProblem(query, heuristic)
    return TurningProblem(cells) if query.options.turn_cost else cells


def solve(
    search: SearchFunction,
    query: Query,
    heuristic: Heuristic | None = None,
    is_users: bool = False,
    keeps_best: bool = False,
) -> Slices[Result]:
    """A user's route is not taken on trust. If it `keeps_best`, giving up leaves a partial one."""
    problem: Problem[Any] = problem_for(query, heuristic)
    cells = problem.cells if isinstance(problem, TurningProblem) else problem
    assert isinstance(cells, GridProblem)
    observer = (problem.observer or problem.observe()) if keeps_best else None
    try:
        route = yield from run(search, problem)
    except GaveUp as end:
        if observer:
            with suppress(InputError):  # a user's search may have jumped, where we cannot follow
                return (yield from _best_so_far(cells, observer))
        return query.gave_up(end.reason)
    if route is None or (isinstance(route, list | tuple) and not route):
        return query.unreachable()

    if cells is not problem and isinstance(route, Iterable):
        route = [node[:2] if isinstance(node, tuple) else node for node in route]
    if is_users:
        return _found(cells, _checked(cells, route, cells.goals))
    return _found(cells, list(map(query.graph.index, route)))


def _found(problem: GridProblem, path: list[int]) -> Result:
    if problem.draws_lines:
        from pathcore.core.lines import found_through

        return found_through(problem.query, path)
    return with_turn_costs(problem.query, path)


def _checked(problem: GridProblem, route: Any, goals: Any = None) -> list[int]:
    from pathcore.geometry.segments import line_cost

    lines = partial(line_cost, problem.graph, radius=problem.options.radius)
    return checked_route(
        problem.graph, route, problem.start, goals, lines if problem.draws_lines else None
    )


def _best_so_far(problem: GridProblem, observer: Observer[Any]) -> Slices[Result]:
    """The route to the node reached that is nearest a goal in a straight line, then cheapest."""
    tiling = problem.graph.tiling
    goals = [centre(tiling, *goal) for goal in problem.aims]
    best, nearest = (float("inf"), 0.0), observer.start
    for count, (node, (g, _)) in enumerate(observer.reached.items(), 1):
        cell: Cell = centre(tiling, node[0], node[1])
        if (rank := (round(min([dist(cell, goal) for goal in goals]), 9), g)) < best:
            best, nearest = rank, node
        if count % 256 == 0:
            yield
    route = [node[:2] for node in route_to(nearest, observer.came_from)]
    result = _found(problem, _checked(problem, route))
    if route[-1] not in problem.goals:
        result.status, result.reason = Status.PARTIAL, BEST_SO_FAR
    return result
