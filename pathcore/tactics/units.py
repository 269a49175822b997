"""The pieces that stand on a map."""

import math
from dataclasses import dataclass
from typing import Literal

from pathcore.errors import InputError
from pathcore.world.cells import Cell
from pathcore.world.terrain import WALKER, MovementType

MAX_GUARD_REACH = 32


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

    def __post_init__(self) -> None:
        if not (math.isfinite(self.facing) and 0 <= self.spread <= 360):
            raise InputError(
                f"A guard faces {self.facing}° with a spread of {self.spread}°. "
                "Give a finite facing, and a spread from 0 to 360."
            )
        if not 0 <= self.reach <= MAX_GUARD_REACH:
            raise InputError(f"A guard's reach is {self.reach}. Give 0 to {MAX_GUARD_REACH} cells.")
