"""Greedy by step: rank a cell only by the step that reached it.

On each axis the step scores −1 if it came nearer the goal, +1 if it went farther, and 0 if
it did neither. With several goals it is judged against the nearest.
"""

import math

from pathcore.core.query import Query, Slices
from pathcore.core.result import Result
from pathcore.fast.best_first import best_first


def search(query: Query) -> Slices[Result]:
    cell_at = query.graph.cell
    goals = query.graph.cells(query.goals)

    def score(parent: int, cell: int) -> float:
        before, (x, y) = cell_at(parent), cell_at(cell)
        goal_x, goal_y = min(goals, key=lambda goal: math.dist(goal, before))
        across = abs(x - goal_x) - abs(before[0] - goal_x)
        down = abs(y - goal_y) - abs(before[1] - goal_y)
        return across + down

    return best_first(query, rank=score)
