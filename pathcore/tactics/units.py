"""The pieces that stand on a map."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeVar

from pathcore.errors import InputError
from pathcore.world.cells import Cell, whole_cell
from pathcore.world.terrain import WALKER, MovementType, checked_whole, movement_type

MAX_GUARD_REACH = 32


@dataclass(frozen=True)
class Unit:
    """A piece that can move as far as its `budget` pays for, and `attack` (nearest, furthest)."""

    cell: Cell
    side: Literal["ally", "enemy"] = "ally"
    budget: float = 5.0
    movement: MovementType = WALKER
    attack: tuple[int, int] = (1, 1)  # in steps

    def __post_init__(self) -> None:
        if self.side not in ("ally", "enemy"):
            raise InputError(
                "bad-side", "A unit's side is {side:short}. Give 'ally' or 'enemy'.", side=self.side
            )
        object.__setattr__(self, "cell", whole_cell(self.cell, "unit's cell"))
        object.__setattr__(self, "movement", movement_type(self.movement))
        if not isinstance(self.attack, tuple | list) or len(self.attack) != 2:
            raise InputError(
                "bad-attack",
                "A unit's attack is {value:short}. Give its minimum and maximum, such as (1, 2).",
                value=self.attack,
            )
        object.__setattr__(self, "attack", checked_attack(*self.attack))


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
            raise InputError(
                "bad-guard",
                "A guard's facing, spread and reach must be numbers: {guard}.",
                guard=repr(self),
            )
        if not (math.isfinite(self.facing) and 0 <= self.spread <= 360):
            raise InputError(
                "bad-guard-cone",
                "A guard faces {facing}° with a spread of {spread}°. "
                "Give a finite facing, and a spread from 0 to 360.",
                facing=self.facing,
                spread=self.spread,
            )
        if not 0 <= self.reach <= MAX_GUARD_REACH:
            raise InputError(
                "bad-guard-reach",
                "A guard's reach is {reach}. Give 0 to {limit} cells.",
                reach=self.reach,
                limit=MAX_GUARD_REACH,
            )


def checked_attack(minimum: int, maximum: int) -> tuple[int, int]:
    minimum = checked_whole(minimum, "minimum")
    return minimum, checked_whole(maximum, "maximum", minimum)


Piece = TypeVar("Piece", Unit, Guard)


def checked_piece(piece: object, kind: type[Piece]) -> Piece:
    if not isinstance(piece, kind):
        raise InputError(
            "not-a-piece",
            "{value:short} is not a {kind}. Make one with {kind}(cell).",
            value=piece,
            kind=kind.__name__,
        )
    return piece
