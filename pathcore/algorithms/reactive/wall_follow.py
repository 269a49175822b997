"""Wall following: head for the goal; at an obstacle, keep it on the left until past it.

The walker leaves the wall once it is nearer the goal than where it hit
and can step nearer still. If it comes to the same cell with the same
heading twice it is going round in circles, and gives up.
"""

from math import dist

from pathcore.core.grid_problem import Cell, Direction, GridProblem
from pathcore.core.problem import Route


def search(problem: GridProblem) -> Route[Cell]:
    goal, route = problem.goal, [problem.start]
    hit_distance: float | None = None  # None while in the open
    followed: set[tuple[Cell, Direction]] = set()

    while (here := route[-1]) != goal:
        yield here  # a chance to pause
        legal = problem.directions(here)
        if hit_distance is None or dist(here, goal) < hit_distance:
            wanted = problem.directions_towards(here, goal)
            if ways := [direction for direction in wanted if direction in legal]:
                hit_distance, heading = None, ways[0]
            else:
                hit_distance, heading = dist(here, goal), right_of(wanted[-1])
                followed.clear()

        if hit_distance is not None:
            # Along a wall it takes straight steps only: left if it can, else ahead, right or back.
            right = right_of(heading)
            back = right_of(right)
            ways = [way for way in (right_of(back), heading, right, back) if way in legal]
            if not ways or (here, ways[0]) in followed:
                problem.give_up("It went all the way round an obstacle and found no way on.")
            heading = ways[0]
            followed.add((here, heading))
        route.append((here[0] + heading[0], here[1] + heading[1]))
    return route


def right_of(direction: Direction) -> Direction:
    dx, dy = direction
    return -dy, dx
