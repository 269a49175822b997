"""Comparing sums of floats. Two routes of the same cost may differ in their last binary places."""

from math import inf, nextafter

from pathcore.world.graph import GridGraph

ROUNDING = 1 + 1e-9  # costs within this ratio of each other count as equal
SURELY_CHEAPER = 1 - 2**-20  # times the cost of two steps: less by more than rounding could explain
LONGEST_ROUTE = 2**32  # in cheapest steps: on a costlier route, rounding could explain even that


def is_cheaper(cost: float, other: float) -> bool:
    """cost < other, by more than rounding could explain."""
    return cost * ROUNDING < other


def plus_step(cost: float, step_cost: float) -> float:
    """cost + step_cost. The step adds something, even where it is too small for a float to show."""
    total = cost + step_cost
    return total if total > cost else nextafter(cost, inf)


def can_add_precisely(graph: GridGraph) -> bool:
    """Whether even a route over every cell would be no longer than LONGEST_ROUTE."""
    return graph.fact(_total_cost) < LONGEST_ROUTE * graph.cheapest


def _total_cost(graph: GridGraph) -> float:
    return float(graph.cost_array.sum(where=graph.cost_array < inf))
