"""The one runner: a function of a problem is run, and what it returns becomes a Result."""

from typing import Any

from pathcore.core.problem import GaveUp, Problem, SearchFunction, run
from pathcore.core.result import Result, gave_up, unreachable
from pathcore.core.slices import Slices
from pathcore.core.tree_problem import TreeProblem


def solve(search: SearchFunction, problem: Problem[Any], is_users: bool = False) -> Slices[Result]:
    """A user's route is not taken on trust."""
    if problem.options.revisit == "always":
        problem = TreeProblem(problem)
    try:
        route = yield from run(search, problem)
    except GaveUp as end:
        return gave_up(problem.stats, end.reason)
    if route is None or (isinstance(route, list | tuple) and not route):
        return unreachable()
    return problem.result_for(route, is_checked=is_users)
