"""IDA*: depth-first passes, each cut off where f = g + h passes a bound that keeps rising.

The next bound is the lowest f that was cut off, so the first route
found is the cheapest (Korf, 1985). A grid has very many routes to each
cell, so a pass keeps a transposition table of the cheapest that it has
seen, and skips the rest. Even so the work can explode.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S3G\\n..."), (0, 0), (2, 0), search).stats.details
{'passes': 2}
"""

from math import inf
from operator import itemgetter

from pathcore.core.problem import Node, Problem, Route

EXPANSION_LIMIT = 200_000


def search(problem: Problem[Node]) -> Route[Node]:
    problem.give_up_after(EXPANSION_LIMIT)
    bound = problem.heuristic(problem.start)
    while bound < inf:
        problem.start_over(bound)
        next_bound = inf
        cheapest_seen = {problem.start: 0.0}
        route: list[Node] = []
        # In place of recursion: each entry is f, g, node and depth.
        stack = [(bound, 0.0, problem.start, 0)]

        while stack:
            f, g, current, depth = stack.pop()
            if g > cheapest_seen[current]:
                continue
            if f > bound:
                next_bound = min(next_bound, f)
                continue
            route[depth:] = [current]
            yield current  # a chance to pause
            if problem.is_goal(current):
                return route

            children = []
            for neighbour, step_cost in problem.successors(current):
                new_cost = g + step_cost
                if new_cost < cheapest_seen.get(neighbour, inf):
                    cheapest_seen[neighbour] = new_cost
                    f = new_cost + problem.heuristic(neighbour)
                    children.append((f, new_cost, neighbour, depth + 1))
            # The child with the lowest f goes on top.
            stack += sorted(children, key=itemgetter(0), reverse=True)
        bound = next_bound
    return None
