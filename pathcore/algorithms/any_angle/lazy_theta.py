"""Lazy Theta*: assume that the parent can see each neighbour, and check only on expansion.

A cell that turns out to be hidden falls back on its best closed neighbour, so there is one check
of sight an expansion (Nash, Koenig and Tovey, 2010). On mixed terrain the line's cost is a guess
too, until then: that it crosses the same mix of terrain as the way by the current cell.

>>> from pathcore import Grid, find_path
>>> result = find_path(Grid(9, 4), (0, 0), (8, 3), search)
>>> result.waypoints, result.stats.sight_checks < result.stats.expanded
([(0, 0), (8, 3)], True)
"""

from math import dist, inf

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.problem import Route, route_to
from pathcore.core.rounding import is_cheaper


def search(problem: GridProblem) -> Route[Cell]:
    start, goal = problem.start, problem.goal

    def heuristic(cell: Cell) -> float:
        return problem.cheapest * dist(cell, goal)

    def set_vertex(cell: Cell) -> None:
        """Check the line that was assumed. If it costs more than the guess, try the neighbours."""
        parent, guess = came_from[cell], cost_so_far[cell]
        cost = cost_so_far[parent] + problem.line_cost(parent, cell)
        if is_cheaper(guess, cost):
            for neighbour, step_cost in problem.steps_into(cell):
                if neighbour in closed and is_cheaper(cost_so_far[neighbour] + step_cost, cost):
                    parent, cost = neighbour, cost_so_far[neighbour] + step_cost
        came_from[cell], cost_so_far[cell] = parent, cost

    came_from, cost_so_far = {start: start}, {start: 0.0}
    frontier = problem.priority_queue(came_from.get, cost_so_far.get)
    frontier.push(start, heuristic(start))
    closed: set[Cell] = set()

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if current != start:
            set_vertex(current)
        if problem.is_goal(current):
            return route_to(current, came_from)
        closed.add(current)

        parent = came_from[current]
        leg_cost, leg_length = cost_so_far[current] - cost_so_far[parent], dist(parent, current)
        for neighbour, step_cost in problem.successors(current):
            if neighbour in closed:
                continue
            # Theta*'s path 2, taken on trust.
            rate = (leg_cost + step_cost) / (leg_length + dist(current, neighbour))
            new_cost = cost_so_far[parent] + rate * dist(parent, neighbour)
            if is_cheaper(new_cost, cost_so_far.get(neighbour, inf)):
                came_from[neighbour], cost_so_far[neighbour] = parent, new_cost
                frontier.push(neighbour, new_cost + heuristic(neighbour))
    return None
