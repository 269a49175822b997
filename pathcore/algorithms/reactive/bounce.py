"""Bounce: step straight at the goal, and when that is blocked, step anywhere at random.

It gets past a pebble and seldom out of a pocket, so by default it gives
up after STEPS_PER_SIDE steps for each cell of the map's width and
height.
"""

from random import Random

from pathcore.core.grid_problem import Cell, GridProblem
from pathcore.core.problem import Route

STEPS_PER_SIDE = 20


def search(problem: GridProblem) -> Route[Cell]:
    problem.give_up_after(STEPS_PER_SIDE * (problem.width + problem.height))
    random, goal = Random(problem.options.seed), problem.goal
    route = [problem.start]

    while (here := route[-1]) != goal:
        yield here  # a chance to pause
        legal = problem.directions(here)
        if not legal:
            problem.give_up("It cannot take a step.")
        ahead = problem.directions_towards(here, goal)[0]
        dx, dy = ahead if ahead in legal else random.choice(legal)
        route.append((here[0] + dx, here[1] + dy))
    return route
