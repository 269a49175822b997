"""Dijkstra's algorithm: expand the open node with the lowest g.

g is the cost from the start so far. No step costs less than nothing, so
once a node is expanded its g is final, and the route is the cheapest
(Dijkstra, 1959). It is also called uniform-cost search.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S323G"), (0, 0), (4, 0), search).cost
9.0
"""

from math import inf

from pathcore.core.problem import Node, Problem, Route, route_to


def search(problem: Problem[Node]) -> Route[Node]:
    frontier = problem.priority_queue()  # the open list
    frontier.push(problem.start, 0.0)
    came_from: dict[Node, Node] = {}
    cost_so_far = {problem.start: 0.0}

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)

        for neighbour, step_cost in problem.successors(current):
            new_cost = cost_so_far[current] + step_cost
            if new_cost < cost_so_far.get(neighbour, inf):
                cost_so_far[neighbour] = new_cost
                came_from[neighbour] = current
                frontier.push(neighbour, new_cost)
    return None
