"""Greedy by step: rank a cell only by the step that reached it.

On each axis the step scores −1 if it came nearer the goal, +1 if it
went farther, and 0 if it did neither. With several goals it is judged
against the nearest.
"""

from functools import partial
from math import dist

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.problem import Route, route_to


def search(problem: GridProblem) -> Route[Cell]:
    frontier = problem.priority_queue()  # the open list
    frontier.push(problem.start, 0)
    came_from = {problem.start: problem.start}  # all that is reached

    while frontier:
        current = frontier.pop()
        yield current  # a chance to pause
        if problem.is_goal(current):
            return route_to(current, came_from)

        goal = min(problem.aims, key=partial(dist, current))
        for neighbour, _ in problem.successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                frontier.push(neighbour, score(current, neighbour, goal))
    return None


def score(here: Cell, there: Cell, goal: Cell) -> int:
    across = abs(there[0] - goal[0]) - abs(here[0] - goal[0])
    down = abs(there[1] - goal[1]) - abs(here[1] - goal[1])
    return across + down
