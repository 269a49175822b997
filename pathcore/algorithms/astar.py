"""A*: expand the open node with the lowest f = g + h.

g is the cost from the start so far, and the heuristic h estimates the
rest. If h is admissible, which is to say that it never overestimates,
the route is the cheapest. Of nodes with the same f, the one queued last
goes first (Hart, Nilsson and Raphael, 1968).

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S~G\\n..."), (0, 0), (2, 0), search).cells
[(0, 0), (1, 1), (2, 0)]
"""

from math import inf

from pathcore.core.problem import Node, Problem, Route, route_to


def search(problem: Problem[Node]) -> Route[Node]:
    frontier = problem.priority_queue()  # the open list
    frontier.push(problem.start, problem.heuristic(problem.start))
    came_from: dict[Node, Node] = {}
    cost_so_far = {problem.start: 0.0}  # g
    closed: set[Node] = set()

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)
        # If h is consistent, no cheaper way here can turn up later.
        if not problem.reopens:
            closed.add(current)

        for neighbour, step_cost in problem.successors(current):
            if neighbour in closed:
                continue
            new_cost = cost_so_far[current] + step_cost
            if new_cost < cost_so_far.get(neighbour, inf):
                cost_so_far[neighbour] = new_cost
                came_from[neighbour] = current
                f = new_cost + problem.heuristic(neighbour)
                frontier.push(neighbour, f)
    return None
