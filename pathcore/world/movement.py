"""The movement rule: everything about a unit that decides its steps and their costs."""

import math
from typing import NamedTuple

from pathcore.limits import MAX_HEIGHT, MAX_SIDE
from pathcore.world.rules import check_squares, rule_for
from pathcore.world.terrain import (
    WALKER,
    MovementType,
    checked_number,
    checked_whole,
    movement_type,
)

SQRT2 = math.sqrt(2)


class MovementRule(NamedTuple):
    """With a grid, this fixes the graph. Make one with `movement_rule`, which checks it."""

    diagonals: str = "clear"  # on hexagons, the tiling
    size: int = 1
    movement: MovementType = WALKER
    climb: float = math.inf
    drop: float = math.inf
    uphill_cost: float = 0.0
    diagonal_cost: float = SQRT2


MOVEMENT_OPTIONS = MovementRule._fields
GRAPH_OPTIONS = (*MOVEMENT_OPTIONS, "blocked", "extra_costs")  # all that shape a query's graph


def movement_rule(
    tiling: str,
    *,
    diagonals: str | None = None,
    size: int | None = None,
    movement: MovementType | str | None = None,
    climb: float | None = None,
    drop: float | None = None,
    uphill_cost: float | None = None,
    diagonal_cost: float | None = None,
) -> MovementRule:
    """The rule that these options ask for on a grid of this tiling. None is an option left out.

    `climb`, `drop` and `uphill_cost` replace the movement type's own. A flier ignores them.

    >>> movement_rule("square", movement=MovementType("goat", climb=3, drop=5), climb=1)[3:6]
    (1.0, 5.0, 0.0)
    """
    rule = rule_for(tiling, diagonals)
    size = 1 if size is None else checked_whole(size, "size", 1, MAX_SIDE)
    if size > 1:
        check_squares(tiling, "size")
    movement = WALKER if movement is None else movement_type(movement)
    climb = movement.climb if climb is None else checked_number(climb, "climb")
    drop = movement.drop if drop is None else checked_number(drop, "drop")
    if uphill_cost is None:
        uphill_cost = movement.uphill_cost
    else:
        uphill_cost = checked_number(uphill_cost, "uphill_cost", high=MAX_HEIGHT)
    if movement.flies:
        climb, drop, uphill_cost = math.inf, math.inf, 0.0
    if diagonal_cost is not None:
        diagonal_cost = checked_number(diagonal_cost, "diagonal_cost", 1, 2)
        check_squares(tiling, "diagonal_cost")
    if diagonal_cost is None or rule == "never":
        diagonal_cost = SQRT2
    return MovementRule(rule, size, movement, climb, drop, uphill_cost, diagonal_cost)
