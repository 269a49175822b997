"""A*: expand the cell with the lowest f = g + weight × h.

g is the cost so far and h estimates the rest. If h never overestimates and the weight is at
most 1, the route is the cheapest; with a larger weight it costs at most that many times more.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S~G\\n..."), (0, 0), (2, 0), "astar").cells
[(0, 0), (1, 1), (2, 0)]
"""

from pathcore.algorithms.turning import best_first_with_turns
from pathcore.core.heuristics import estimate_for
from pathcore.core.query import Job, Query, Slices
from pathcore.core.result import Result
from pathcore.fast.best_first import best_first
from pathcore.fast.landmarks import build_landmarks, complete_estimate, full_count


def prepare(job: Job) -> Slices[None]:
    if job.options.heuristic == "landmarks":
        yield from build_landmarks(job.graph, full_count(job.graph))


def search(query: Query) -> Slices[Result]:
    options = query.options
    if options.heuristic == "landmarks":
        estimate = yield from complete_estimate(query, options.weight)
    else:
        estimate = estimate_for(query, options.heuristic, options.weight)
    loop = best_first_with_turns if options.turn_cost else best_first
    return (yield from loop(query, estimate))
