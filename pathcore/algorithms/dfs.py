"""Depth-first search: always go on from the node found last, and back up only at a dead end.

Neighbours are stacked in order, so the last of them is tried first.

>>> from pathcore import Grid, find_path
>>> find_path(Grid(2, 2), (0, 0), (1, 0), search, diagonals="never").cells
[(0, 0), (0, 1), (1, 1), (1, 0)]
"""

from pathcore.core.problem import Node, Problem, Route, route_to


def search(problem: Problem[Node]) -> Route[Node]:
    frontier = problem.stack()  # last in, first out
    frontier.push(problem.start)
    came_from: dict[Node, Node] = {}
    closed: set[Node] = set()

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)
        closed.add(current)

        for neighbour, _ in problem.successors(current):
            if neighbour not in closed:
                came_from[neighbour] = current
                frontier.push(neighbour)
    return None
