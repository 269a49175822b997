"""A heuristic that the user typed. It runs in the worker alone, and is never saved or shared."""

import math
from collections.abc import Callable
from numbers import Real

from pathcore import InputError

Heuristic = Callable[[float, float], float]


def heuristic_from(expression: str) -> Heuristic:
    """The expression as a function of dx and dy, with the names of `math` at hand."""
    try:
        code = compile(expression, "your heuristic", "eval")
    except (SyntaxError, ValueError) as error:
        raise InputError(
            "heuristic-error", "That is not an expression: {cause}.", cause=error.args[0]
        ) from None
    names = {name: value for name, value in vars(math).items() if name[0] != "_"} | {"math": math}

    def heuristic(dx: float, dy: float) -> float:
        names.update(dx=dx, dy=dy)
        try:
            value = eval(code, names)
            if isinstance(value, Real) and math.isfinite(value):
                return float(value)
            cause = f"it gave {type(value).__name__} {value!r:.30}, not a finite number"
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
        raise InputError(
            "heuristic-error", "At dx={dx:g}, dy={dy:g}: {cause}.", dx=dx, dy=dy, cause=cause
        )

    return heuristic
