"""From a query to its result: the ends are checked, the algorithm runs, the route is finished."""

from collections.abc import Callable
from functools import partial

from pathcore.algorithms import astar
from pathcore.api.targets import nearest_reachable
from pathcore.core.algorithm import Algorithm, named
from pathcore.core.options import Options
from pathcore.core.problem import GaveUp
from pathcore.core.query import Query
from pathcore.core.result import Result, Status
from pathcore.core.slices import Slices
from pathcore.core.solving import solve
from pathcore.errors import Message
from pathcore.world.terrain import BLOCKED

SMOOTHED = "algorithms.any_angle.smoothing:smoothed"
AS_CLOSE_AS_IT_CAN = Message(
    "closest", "The goal cannot be reached, so the route ends as near as it can."
)


def answer(algorithm: Algorithm, asked: Query) -> Slices[Result]:
    options = asked.options
    if asked.graph.cost_at(asked.start) == BLOCKED:
        return _blocked(Status.START_BLOCKED, "start", options.size)
    query = (yield from nearest_reachable(asked)) if options.closest else asked
    if not query.targets:
        return _blocked(Status.GOAL_BLOCKED, "goal", options.size)

    if options.heuristic == "landmarks":
        yield from use_landmarks(query)

    if query.start in query.targets and not algorithm.is_users:
        result = query.found([query.start])
    else:
        try:
            result = yield from runner_for(algorithm, options)(query)
        except GaveUp as end:
            result = query.gave_up(end.reason)

    if options.smooth and result:
        status, reason = result.status, result.reason
        result = yield from named(SMOOTHED)(query, result)
        result.status, result.reason = status, reason or result.reason
    if query is not asked and result.found:
        result.status, result.reason = Status.PARTIAL, AS_CLOSE_AS_IT_CAN
    return result


def runner_for(algorithm: Algorithm, options: Options) -> Callable[[Query], Slices[Result]]:
    """The form of the algorithm that these options need. Asking imports all that it will run."""
    if options.smooth:
        named(SMOOTHED)
    keeps_best = options.closest and options.max_expansions is not None
    if keeps_best and not algorithm.textbook:
        return _astar_keeping_best
    if not algorithm.textbook:
        return algorithm.function
    if algorithm.tuned and not (options.trace or options.turn_cost or keeps_best):
        return named(algorithm.tuned)
    return partial(solve, algorithm.function, is_users=algorithm.is_users, keeps_best=keeps_best)


def _astar_keeping_best(query: Query) -> Slices[Result]:
    result = yield from solve(astar.search, query, keeps_best=True)
    result.method = "astar"
    return result


def with_stats(result: Result, algorithm: Algorithm, query: Query, seconds: float) -> Result:
    """The result, with the name of its algorithm, its counts and its time."""
    stats = result.stats = query.stats
    stats.query_seconds = seconds - stats.build_seconds
    result.trace, result.algorithm = query.trace, algorithm.name
    result.method = result.method or algorithm.name
    return result


def use_landmarks(query: Query) -> Slices[None]:
    from pathcore.fast.landmark_bounds import landmark_heuristic
    from pathcore.fast.landmarks import standard_landmarks

    landmarks = yield from query.table(standard_landmarks)
    query.landmarks = landmark_heuristic(query, landmarks, query.options.weight)


def _blocked(status: Status, role: str, size: int) -> Result:
    what = "is blocked" if size == 1 else "has no room for a unit of this size"
    return Result(status, reason=Message(status.value, f"The {role} {what}.", size=size))
