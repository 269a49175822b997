"""Greedy best-first search: expand the open node with the lowest h.

It ignores what a node cost to reach. By default the heuristic h is the
straight-line distance to the goal.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S9G\\n..."), (0, 0), (2, 0), search).cost  # straight through
10.0
"""

from pathcore.core.problem import Node, Problem, Route, route_to


def search(problem: Problem[Node]) -> Route[Node]:
    frontier = problem.priority_queue()  # the open list
    frontier.push(problem.start, problem.heuristic(problem.start))
    came_from = {problem.start: problem.start}  # all that is reached

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)

        for neighbour, _ in problem.successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                frontier.push(neighbour, problem.heuristic(neighbour))
    return None
