"""Comparing sums of floats. Two routes of the same cost may differ in their last binary places."""

from math import inf, nextafter

ROUNDING = 1 + 1e-9  # costs within this ratio of each other count as equal


def is_cheaper(cost: float, other: float) -> bool:
    """cost < other, by more than rounding could explain."""
    return cost * ROUNDING < other


def plus_step(cost: float, step_cost: float) -> float:
    """cost + step_cost. The step adds something, even where it is too small for a float to show."""
    total = cost + step_cost
    return total if total > cost else nextafter(cost, inf)
