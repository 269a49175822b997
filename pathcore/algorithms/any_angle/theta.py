"""Theta*: A*, except that a neighbour may take the current cell's parent as its own.

It does so if the parent has a line of sight to it, and that line costs no more than going by the
current cell (Nash, Daniel, Koenig and Felner, 2007). The route bends only at cell centres, and is
close to the shortest, but not always the shortest.

>>> from pathcore import Grid, find_path
>>> find_path(Grid.from_text("S.#..\\n....G"), (0, 0), (4, 1), search).waypoints
[(0, 0), (2, 1), (4, 1)]
"""

from math import dist, inf

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.problem import Route, route_to
from pathcore.core.rounding import is_cheaper


def search(problem: GridProblem) -> Route[Cell]:
    start, goal = problem.start, problem.goal

    def heuristic(cell: Cell) -> float:  # a route can be this straight, so octile would be too high
        return problem.cheapest * dist(cell, goal)

    came_from, cost_so_far = {start: start}, {start: 0.0}
    frontier = problem.priority_queue(came_from.get, cost_so_far.get)
    frontier.push(start, heuristic(start))
    closed: set[Cell] = set()

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)
        closed.add(current)

        for neighbour, step_cost in problem.successors(current):
            if neighbour in closed:
                continue
            via, new_cost = current, cost_so_far[current] + step_cost  # path 1, as in A*

            # Path 2, the one difference from A*. With no line of sight, a line costs inf.
            parent = came_from[current]
            straight = cost_so_far[parent] + problem.line_cost(parent, neighbour)
            if not is_cheaper(new_cost, straight):
                via, new_cost = parent, straight

            if is_cheaper(new_cost, cost_so_far.get(neighbour, inf)):
                came_from[neighbour], cost_so_far[neighbour] = via, new_cost
                frontier.push(neighbour, new_cost + heuristic(neighbour))
    return None
