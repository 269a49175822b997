"""Terrains, and the movement types that price them differently."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from pathcore.errors import InputError

BLOCKED = math.inf


def checked_cost(cost: object, owner: str) -> float:
    """A cost as a float, with 0 and infinity both meaning blocked."""
    if not isinstance(cost, Real) or not (float(cost) >= 0):
        raise InputError(
            f"The cost of {owner} is {reprlib.repr(cost)}. "
            "Give a positive number, or 0 or inf for impassable."
        )
    return float(cost) or BLOCKED


@dataclass(frozen=True)
class Terrain:
    """A kind of cell. While impassable, a `solid` one also stops fliers and guards' sight."""

    name: str
    symbol: str
    cost: float
    solid: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "cost", checked_cost(self.cost, f"terrain {self.name!r}"))


# A plain cell has no terrain to speak of, just a cost of its own: a digit in text, or a
# number from an array. The cost listed here is never used.
GROUND, ROAD, MOUNTAIN, SWAMP, WATER, WALL, PLAIN = range(7)
DEFAULT_TERRAINS = (
    Terrain("ground", ".", 1),
    Terrain("road", "=", 0.5),
    Terrain("mountain", "^", 2),
    Terrain("swamp", "~", 3),
    Terrain("water", "w", BLOCKED),
    Terrain("wall", "#", BLOCKED, solid=True),
    Terrain("plain", "1", 1),
)


@dataclass(frozen=True, init=False)
class MovementType:
    """How one kind of unit prices the terrains.

    Terrains named in `costs` cost that. The rest cost `default`, walls excepted, or what
    the map says if there is no default.

    >>> boat = MovementType("boat", {"water": 1}, default=0)
    """

    name: str
    costs: tuple[tuple[str, float], ...]
    default: float | None

    def __init__(
        self,
        name: str,
        costs: Mapping[str, float] | Iterable[tuple[str, float]] = (),
        default: float | None = None,
    ) -> None:
        priced = {
            terrain: checked_cost(cost, f"{terrain!r} for {name!r}")
            for terrain, cost in dict(costs).items()
        }
        if default is not None:
            default = checked_cost(default, f"other terrains for {name!r}")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "costs", tuple(sorted(priced.items())))
        object.__setattr__(self, "default", default)


WALKER = MovementType("walker")
FLIER = MovementType("flier", default=1)
MOVEMENT_TYPES = {"walker": WALKER, "flier": FLIER}


def movement_type(value: object) -> MovementType:
    if isinstance(value, MovementType):
        return value
    if isinstance(value, str) and value in MOVEMENT_TYPES:
        return MOVEMENT_TYPES[value]
    raise InputError(
        f"movement={reprlib.repr(value)} is not known. Give 'walker', 'flier' or a MovementType."
    )
