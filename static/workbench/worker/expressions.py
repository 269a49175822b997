"""A heuristic that the user typed. It runs in the worker alone, and is never saved or shared."""

import math
from collections.abc import Callable
from functools import cache
from heapq import heappop, heappush
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pathcore import InputError, Pathfinder
from pathcore.api.field import field_slices
from pathcore.core.slices import Slices
from pathcore.core.turning import ANY_WAY, headings_from
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph

if TYPE_CHECKING:
    from workbench.worker.runs import Run

Heuristic = Callable[[float, float], float]
CELLS_A_SLICE = 256


def heuristic_from(expression: str) -> Heuristic:
    """The expression as a function of dx and dy, with the names of `math` at hand."""
    try:
        code = compile(expression, "your heuristic", "eval")
    except (SyntaxError, ValueError) as error:
        raise InputError(
            "heuristic-error", "That is not an expression: {cause}.", cause=error.args[0]
        ) from None
    names = {name: value for name, value in vars(math).items() if name[0] != "_"} | {"math": math}

    def heuristic(dx: float, dy: float) -> float:
        names.update(dx=dx, dy=dy)
        try:
            value = eval(code, names)
            if isinstance(value, Real) and math.isfinite(value):
                return float(value)
            cause = f"it gave {type(value).__name__} {value!r:.30}, not a finite number"
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
        raise InputError(
            "heuristic-error", "At dx={dx:g}, dy={dy:g}: {cause}.", dx=dx, dy=dy, cause=cause
        )

    return heuristic


def overestimates(run: "Run") -> Slices[NDArray[np.bool_] | None]:
    """The cells at which the heuristic, before any weight, is above the cost of the best route.

    That route obeys every option of the question: where it may stop, and what turning costs.
    """
    scene, turn_cost = run.scene, run.options.get("turn_cost", 0)
    options = run.question | {"heuristic": cache(run.options["heuristic"]), "turn_cost": 0}
    problem: Any = Pathfinder(scene.grid, "astar", **options).problem(scene.start, scene.goals)
    if not (goals := list(problem.goals)):
        return None
    if turn_cost:
        true_costs = yield from _costs_with_turns(problem.graph, goals, turn_cost)
    else:
        true_costs = (yield from field_slices(scene.grid, goals, **run.graph_options)).costs
    too_high = np.zeros(true_costs.shape, np.bool_)
    for y, row in enumerate(true_costs):
        for x, truth in enumerate(row.tolist()):
            if truth < math.inf:
                too_high[y, x] = problem.heuristic((x, y)) > truth * (1 + 1e-9)
            if x % CELLS_A_SLICE == 0:
                yield
    return too_high


def _costs_with_turns(
    graph: GridGraph, goals: list[Cell], turn_cost: float
) -> Slices[NDArray[np.float64]]:
    """Dijkstra back from the goals, over each cell and the heading by which the route leaves it."""
    costs = [math.inf] * graph.area
    frontier = sorted((0.0, graph.index(goal), ANY_WAY) for goal in goals)
    closed = set()
    while frontier:
        to_goal, here, leaving = heappop(frontier)
        if (here, leaving) in closed or to_goal > costs[here] + turn_cost:
            continue
        closed.add((here, leaving))
        costs[here] = min(costs[here], to_goal)
        for before, step_cost in graph.predecessors(here):
            heading = headings_from(graph, before).get(here - before, ANY_WAY)
            turns = ANY_WAY != heading != leaving != ANY_WAY
            heappush(frontier, (to_goal + step_cost + turn_cost * turns, before, heading))
        if len(closed) % CELLS_A_SLICE == 0:
            yield
    return graph.unframed(np.array(costs))
