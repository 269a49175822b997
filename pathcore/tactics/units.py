"""The pieces that stand on a map."""

from dataclasses import dataclass
from typing import Literal

from pathcore.world.cells import Cell
from pathcore.world.terrain import WALKER, MovementType


@dataclass(frozen=True)
class Unit:
    """A piece that can move as far as its `budget` pays for."""

    cell: Cell
    side: Literal["ally", "enemy"] = "ally"
    budget: float = 5.0
    movement: MovementType = WALKER


@dataclass(frozen=True)
class Guard:
    """A watcher. Angles are in degrees; `facing` runs clockwise from east, as y points down."""

    cell: Cell
    facing: float = 0.0
    spread: float = 90.0  # the whole width of the cone
    reach: float = 8.0  # in cells
