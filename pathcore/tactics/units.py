"""The pieces that stand on a map."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeVar

from pathcore.errors import InputError
from pathcore.world.cells import Cell, whole_cell
from pathcore.world.terrain import WALKER, MovementType, movement_type

MAX_GUARD_REACH = 32


@dataclass(frozen=True)
class Unit:
    """A piece that can move as far as its `budget` pays for."""

    cell: Cell
    side: Literal["ally", "enemy"] = "ally"
    budget: float = 5.0
    movement: MovementType = WALKER

    def __post_init__(self) -> None:
        if self.side not in ("ally", "enemy"):
            raise InputError(f"A unit's side is {self.side!r}. Give 'ally' or 'enemy'.")
        object.__setattr__(self, "cell", whole_cell(self.cell, "unit's cell"))
        object.__setattr__(self, "movement", movement_type(self.movement))


@dataclass(frozen=True)
class Guard:
    """A watcher. Angles are in degrees; `facing` runs clockwise from east, as y points down."""

    cell: Cell
    facing: float = 0.0
    spread: float = 90.0  # the whole width of the cone
    reach: float = 8.0  # in cells

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", whole_cell(self.cell, "guard's cell"))
        if not all(isinstance(value, Real) for value in (self.facing, self.spread, self.reach)):
            raise InputError(f"A guard's facing, spread and reach must be numbers: {self}.")
        if not (math.isfinite(self.facing) and 0 <= self.spread <= 360):
            raise InputError(
                f"A guard faces {self.facing}° with a spread of {self.spread}°. "
                "Give a finite facing, and a spread from 0 to 360."
            )
        if not 0 <= self.reach <= MAX_GUARD_REACH:
            raise InputError(f"A guard's reach is {self.reach}. Give 0 to {MAX_GUARD_REACH} cells.")


Piece = TypeVar("Piece", Unit, Guard)


def checked_piece(piece: object, kind: type[Piece]) -> Piece:
    if not isinstance(piece, kind):
        raise InputError(
            f"{piece!r} is not a {kind.__name__}. Make one with {kind.__name__}(cell)."
        )
    return piece
