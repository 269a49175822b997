"""Jump point search on mixed terrain (Carlson and others, 2023).

Between terrains a route may bend, as light does. So a cell on a border is a jump point, and its
neighbours are pruned by comparing the ways to them one by one.
"""

from math import inf

from pathcore.core.grid_problem import Cell, Direction, GridProblem
from pathcore.world.graph import GridGraph

SURELY_CHEAPER = 1 - 2**-20  # times a cost: less by more than rounding could explain
LONGEST_ROUTE = 2**32  # in cheapest steps: past this, rounding could mislead the pruning


def can_add_precisely(graph: GridGraph) -> bool:
    """Whether no route is so costly that a step could be lost in rounding.

    If one may be, every cell counts as a border and nothing is pruned.
    """
    return graph.fact(_total_cost) < LONGEST_ROUTE * graph.cheapest


def _total_cost(graph: GridGraph) -> float:
    return float(graph.cost_array.sum(where=graph.cost_array < inf))


def is_on_a_border(problem: GridProblem, cell: Cell) -> bool:
    """Whether a passable neighbour costs more or less than this cell."""
    graph = problem.graph
    if graph.is_uniform:
        return False
    index, cost = problem.number(cell), graph.cost
    other_costs = {cost[index + offset] for offset in graph.offsets} - {cost[index], inf}
    return bool(other_costs) or not can_add_precisely(graph)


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
    for last_but_one, end, cost in other_ways if can_add_precisely(problem.graph) else ():
        if end in through:
            is_straighter = bend(last_but_one, end) < bend(cell, end)
            if cost <= through[end] * (1 if is_straighter else SURELY_CHEAPER):
                del through[end]
    return [(x - cell[0], y - cell[1]) for x, y in through]


def bend(a: Cell, b: Cell) -> int:
    """0 for a horizontal step, 1 for a vertical one and 2 for a diagonal."""
    return 0 if a[1] == b[1] else 1 if a[0] == b[0] else 2
