"""Jump point search on mixed terrain (Carlson and others, 2023).

Between terrains a route may bend, as light does. So a cell on a border is a jump point, and its
neighbours are pruned by comparing the ways to them one by one.
"""

from pathcore.core.grid_problem import Cell, Direction, GridProblem
from pathcore.core.rounding import SURELY_CHEAPER


def is_on_a_border(problem: GridProblem, cell: Cell) -> bool:
    """Where rounding could mislead the pruning, every cell counts as one, and none is pruned."""
    return problem.is_on_a_border(cell) or not problem.adds_precisely


def neighbours_on_a_border(problem: GridProblem, cell: Cell, arrival: Direction) -> list[Direction]:
    """The ways to the neighbours to which the cell behind has no better way.

    Of two ways that cost the same, the better ends with the straighter step.
    """
    behind = cell[0] - arrival[0], cell[1] - arrival[1]
    first_steps = dict(problem.steps_from(behind))
    other_ways = [(behind, end, cost) for end, cost in first_steps.items()]
    for between, so_far in first_steps.items():
        if max(abs(between[0] - cell[0]), abs(between[1] - cell[1])) == 1:
            other_ways += [(between, end, so_far + c) for end, c in problem.steps_from(between)]

    through = {end: first_steps[cell] + c for end, c in problem.steps_from(cell) if end != behind}
    for last_but_one, end, cost in other_ways if problem.adds_precisely else ():
        if end in through:
            is_straighter = bend(last_but_one, end) < bend(cell, end)
            if cost <= through[end] * (1 if is_straighter else SURELY_CHEAPER):
                del through[end]
    return [(x - cell[0], y - cell[1]) for x, y in through]


def bend(a: Cell, b: Cell) -> int:
    """0 for a horizontal step, 1 for a vertical one and 2 for a diagonal."""
    return 0 if a[1] == b[1] else 1 if a[0] == b[0] else 2
