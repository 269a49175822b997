"""IDA*: depth-first passes, each cut off where f = g + h passes a bound that keeps rising.

The next bound is the lowest f that was cut off, so the first route found is the cheapest.
A grid has very many routes to each cell, so a pass remembers the cheapest that it has seen
and skips the rest. Even so the work can explode: by default it gives up at DEFAULT_BUDGET.
"""

import math

from pathcore.core.heuristics import estimate_for
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, NO_PARENT

DEFAULT_BUDGET = 200_000


def search(query: Query) -> Slices[Result]:
    graph, stats, trace = query.graph, query.stats, query.trace
    remaining = estimate_for(query).at
    bound = remaining(query.start)
    passes = 0

    while bound < math.inf:
        passes = stats.details["passes"] = passes + 1
        if trace:
            trace.phase("pass", f"Pass {passes} starts over, up to f = {bound:.2f}.", fresh=True)
        next_bound = math.inf
        cheapest_seen = {query.start: 0.0}
        path: list[int] = []
        stack = [(bound, query.start, 0.0, 0)]  # f, cell, cost so far, depth
        while stack:
            f, current, so_far, depth = stack.pop()
            if so_far > cheapest_seen[current]:
                continue
            if f > bound:
                next_bound = min(next_bound, f)
                continue
            if query.budget(DEFAULT_BUDGET) <= 0:
                return query.gave_up()
            stats.expanded += 1
            if stats.expanded % SLICE == 0:
                yield
            path[depth:] = [current]
            if trace:
                parent = path[-2] if depth else NO_PARENT
                trace.record(EXPAND, current, parent, so_far, remaining(current), f)
            if current in query.targets:
                return query.found(path)

            children = []
            for offset, length, _ in graph.move_table[graph.moves[current]]:
                neighbour = current + offset
                new_cost = so_far + length * graph.cost[neighbour]
                if new_cost < cheapest_seen.get(neighbour, math.inf):
                    cheapest_seen[neighbour] = new_cost
                    f = new_cost + remaining(neighbour)
                    children.append((f, neighbour, new_cost, depth + 1))
            stats.generated += len(children)
            stack += sorted(children, reverse=True)  # the most promising on top
        bound = next_bound
    return query.unreachable()
