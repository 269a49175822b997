"""Runs a search on one map, and says in a sentence what it did wrong there."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from pathcore.api.pathfinder import find_path
from pathcore.checking.maps import COSTLY_GOAL, Trial
from pathcore.checking.routes import check_path
from pathcore.checking.running import EndlessLoop, at_most
from pathcore.core.problem import SearchFunction
from pathcore.core.result import Result, Status
from pathcore.errors import InputError, Message
from pathcore.world.cells import Cell

Optimal = bool | Literal["steps"]

# For each cell of the map. A search that queues a cell once for each way in needs 8 expansions.
EXPANSIONS_ALLOWED, LINES_ALLOWED = 40, 8000

_LOSES = "Its route costs {cost:.2f}, and the cheapest costs {best:.2f}: "
_SENTENCES = {
    "raised": "It raised {kind}: {text}",
    "endless-loop": "It never came back: it was still going round a loop, at line {line}.",
    "no-closed-set": "It had expanded {cell} {times} times, and had still not finished. A closed "
    "set prevents that: skip any cell that has been expanded before.",
    "gave-up": "It gave up, though a map this small can be searched to its end.",
    "start-is-goal": "The start is the goal, so the route is that one cell, but it returned {got}.",
    "missed-route": "It found no route, though there is one.",
    "too-many-steps": "Its route has {steps} steps, and the shortest has {best}.",
    "goal-generated": _LOSES + "it stopped as soon as the goal was generated, while the cheaper "
    "way through {via} was still to be expanded.",
    "never-improved": _LOSES + "expanding {via} offered a cheaper way to {cell}, but it kept the "
    "costlier one.",
    "wrong-order": _LOSES + "it took {cell} before it had tried the cheaper way through {via}, so "
    "its queue is out of order or its heuristic is not admissible.",
}


@dataclass(frozen=True)
class Fault:
    message: Message
    route: list[Cell] = field(default_factory=list)
    error: BaseException | None = None


def fault_on(trial: Trial, search: SearchFunction, optimal: Optimal) -> Fault | None:
    cells = len(trial.rows) * len(trial.rows[0])
    limit = EXPANSIONS_ALLOWED * cells
    try:
        with at_most(LINES_ALLOWED * (cells + 4)):
            result = _search(trial, search, trace=True, max_expansions=limit)
    except EndlessLoop as error:
        return Fault(_say("endless-loop", line=error.line), error=error)
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.code in ("illegal-route", "not-a-route"):
            is_route = error.code == "illegal-route"
            return Fault(error.message, error.fields["route"] if is_route else [])
        return Fault(_say("raised", kind=type(error).__name__, text=str(error)[:300]), error=error)

    expanded: list[Any] = result.trace.expansions() if result.trace else []
    if result.status is Status.GAVE_UP:
        if len(expanded) < limit:
            return Fault(_say("gave-up"))
        cell, times = Counter(expanded).most_common(1)[0]
        return Fault(_say("no-closed-set", cell=cell, times=times))
    message = _about_route(trial, result, expanded, optimal)
    if message and message.code == "goal-generated" and not _is_hasty(search):
        message = _say("wrong-order", **message.fields)
    return Fault(message, result.cells) if message else None


def _is_hasty(search: SearchFunction) -> bool:
    """Whether it tests cells for the goal as it generates them, not as they leave its queue."""
    tested: set[Cell] = set()

    def watched(problem: Any) -> Any:
        def is_goal(cell: Cell, test: Any = problem.is_goal) -> Any:
            tested.add(cell)
            return test(cell)

        problem.is_goal = is_goal
        return search(problem)

    with suppress(Exception, EndlessLoop), at_most(8 * LINES_ALLOWED):
        result = _search(COSTLY_GOAL, watched, trace=True, max_expansions=EXPANSIONS_ALLOWED)
        expanded = {*result.trace.expansions()} if result.trace else set()
        tests_on_leaving = COSTLY_GOAL.goal in tested and tested <= expanded
        return len(result.cells) == 2 and not tests_on_leaving
    return False


def best_route(trial: Trial, optimal: Optimal) -> Result:
    return _search(trial, "bfs" if optimal == "steps" else "dijkstra")


def _about_route(
    trial: Trial, result: Result, expanded: list[Cell], optimal: Optimal
) -> Message | None:
    best = best_route(trial, optimal)
    if trial.start == trial.goal and result.cells != best.cells:
        return _say("start-is-goal", got=result.cells or None)
    if best.found and not result.found:
        return _say("missed-route")
    if optimal == "steps" and len(result.cells) > len(best.cells):
        return _say("too-many-steps", steps=len(result.cells) - 1, best=len(best.cells) - 1)
    if optimal is True and _is_costlier(result.cost, best.cost):
        return _why_costlier(trial, result, expanded, best.cost)
    return None


def _why_costlier(trial: Trial, result: Result, expanded: list[Cell], best: float) -> Message:
    """Look at the first cell of the route that could have been reached more cheaply."""
    grid, route, rule = trial.grid, result.cells, trial.diagonals
    for count, cell in enumerate(route, 1):
        cheapest = find_path(grid, trial.start, cell, "dijkstra", diagonals=rule)
        if _is_costlier(check_path(grid, route[:count], diagonals=rule), cheapest.cost):
            break
    way = cheapest.cells[:-1] or [trial.start]
    facts = {"cost": result.cost, "best": best, "cell": cell}
    untried = [step for step in way if step not in expanded]
    if not untried:
        return _say("never-improved", via=way[-1], **facts)
    last = [step for step in expanded if step != trial.goal][-1:]
    was_just_generated = cell == trial.goal and last == route[-2:-1]
    code = "goal-generated" if was_just_generated else "wrong-order"
    return _say(code, via=untried[0], **facts)


def _search(trial: Trial, algorithm: Any, **options: Any) -> Result:
    ends = trial.start, trial.goal
    return find_path(trial.grid, *ends, algorithm, diagonals=trial.diagonals, **options)


def _is_costlier(cost: float, than: float) -> bool:
    return cost > than and not math.isclose(cost, than)


def _say(code: str, **fields: Any) -> Message:
    return Message(code, _SENTENCES[code], **fields)
