"""A heuristic that the user typed. It runs in the worker alone, and is never saved or shared."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import SLICE, Slices
from pathcore.world.cells import Cell
from pathcore.world.rules import centre

Heuristic = Callable[[float, float], float]


class ExpressionError(Exception):
    pass


def heuristic_from(expression: str) -> Heuristic:
    """The expression as a function of dx and dy, with the names of `math` at hand."""
    try:
        code = compile(expression.strip(), "your heuristic", "eval")
    except (SyntaxError, ValueError) as error:
        raise ExpressionError(f"That is not an expression: {error.args[0]}.") from None
    names = {name: value for name, value in vars(math).items() if name[0] != "_"} | {"math": math}

    def heuristic(dx: float, dy: float) -> float:
        names.update(dx=dx, dy=dy)
        try:
            value = eval(code, names)
            if isinstance(value, Real) and math.isfinite(value):
                return float(value)
            problem = f"it gave {type(value).__name__} {value!r:.30}, not a finite number"
        except (Exception, SystemExit) as error:
            problem = f"{type(error).__name__}: {error}"
        raise ExpressionError(f"At dx={dx:g}, dy={dy:g}: {problem}.")

    return heuristic


def overestimates(
    heuristic: Heuristic,
    weight: float,
    true_costs: NDArray[np.float64],
    goals: Sequence[Cell],
    tiling: str,
) -> Slices[NDArray[np.bool_]]:
    """The cells from which the weighted heuristic claims more than the cheapest route costs."""
    estimate, aims = cache(heuristic), [centre(tiling, *goal) for goal in goals]
    too_high = np.zeros(true_costs.shape, np.bool_)
    for y, row in enumerate(true_costs):
        for x, truth in enumerate(row.tolist()):
            if truth < math.inf:
                at_x, at_y = centre(tiling, x, y)
                claim = min(estimate(abs(at_x - to_x), abs(at_y - to_y)) for to_x, to_y in aims)
                too_high[y, x] = claim * weight > truth * (1 + 1e-9)
            if x % (SLICE // 8) == 0:
                yield
    return too_high
