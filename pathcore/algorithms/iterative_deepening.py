"""Iterative deepening: depth-first passes, each cut off one step deeper than the last.

Like breadth-first search it finds the route with the fewest steps, and
like depth-first search its open list stays short. The price is that
each pass does all the work of the one before again (Korf, 1985). A node
at the limit is tested for the goal, and gets no children.

>>> from pathcore import Graph, find_path
>>> tree = Graph({"S": ["A", "B"], "A": ["C"], "B": ["G"]})
>>> find_path(tree, "S", "G", search, ties="name", trace=True).trace.expansions()
['S', 'S', 'A', 'B', 'S', 'A', 'C', 'B', 'G']
"""

from itertools import count
from math import inf

from pathcore.core.problem import Node, Problem, Route, route_to

EXPANSION_LIMIT = 200_000


def search(problem: Problem[Node]) -> Route[Node]:
    problem.give_up_after(EXPANSION_LIMIT)
    for limit in count():
        problem.start_over(limit, "depth")
        frontier = problem.stack()  # last in, first out
        frontier.push(problem.start)
        came_from: dict[Node, Node] = {}
        depth = {problem.start: 0}

        while frontier:
            current = frontier.pop()
            yield current  # a chance to pause
            if problem.is_goal(current):
                return route_to(current, came_from)
            if depth[current] == limit:
                problem.expand(current)
                continue
            for neighbour, _ in problem.successors(current):
                # A node that is met again higher up can now go deeper.
                if depth[current] + 1 < depth.get(neighbour, inf):
                    depth[neighbour] = depth[current] + 1
                    came_from[neighbour] = current
                    frontier.push(neighbour)

        if limit not in depth.values():  # so nothing was cut off
            return None
        if limit == problem.options.depth_limit:
            problem.give_up(f"No goal is within the depth limit of {limit}.")
    return None
