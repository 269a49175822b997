"""Breadth-first search: expand nodes in the order in which they were found.

The route has the fewest steps, but a diagonal counts the same as a
straight step and a swamp the same as a road. Queuing the straight
neighbours first avoids some needless diagonals.

>>> from pathcore import Grid, find_path
>>> find_path(Grid(3, 3), (0, 1), (2, 1), search, order="clockwise").cells
[(0, 1), (1, 0), (2, 1)]
>>> find_path(Grid(3, 3), (0, 1), (2, 1), search, order="straight-first").cells
[(0, 1), (1, 1), (2, 1)]
"""

from pathcore.core.problem import Node, Problem, Route, route_to


def search(problem: Problem[Node]) -> Route[Node]:
    frontier = problem.queue()  # first in, first out
    frontier.push(problem.start)
    came_from = {problem.start: problem.start}  # all that is reached

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)

        for neighbour, _ in problem.successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                frontier.push(neighbour)
    return None
