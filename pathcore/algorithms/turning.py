"""Until `auto` calls `solve` itself."""

from pathcore.algorithms import astar
from pathcore.core.heuristics import Heuristic
from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.core.solving import solve


def best_first_with_turns(query: Query, heuristic: Heuristic) -> Slices[Result]:
    return solve(astar.search, query, heuristic)
