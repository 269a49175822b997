"""Terrains, and the movement types that price them differently."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from pathcore.errors import InputError
from pathcore.limits import MAX_COST

BLOCKED = math.inf


def checked_amount(value: Any, what: str, hint: str = "") -> float:
    """A cost, a budget or a time as a float: 0, positive or inf."""
    is_number: bool = isinstance(value, Real)
    if not is_number or not (0 <= value <= MAX_COST or value == math.inf):
        raise InputError(
            f"{what} is {reprlib.repr(value)}. Give 0, or a positive number to {MAX_COST:g}.{hint}"
        )
    return float(value)


def checked_cost(cost: object, owner: str) -> float:
    """A cost as a float, with 0 and infinity both meaning blocked."""
    return checked_amount(cost, f"The cost of {owner}", " 0 or inf is impassable.") or BLOCKED


@dataclass(frozen=True)
class Terrain:
    """A kind of cell. While impassable, a `solid` one also stops fliers and guards' sight."""

    name: str
    symbol: str
    cost: float
    solid: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "cost", checked_cost(self.cost, f"terrain {self.name!r}"))

    @property
    def is_wall(self) -> bool:
        return self.solid and self.cost == BLOCKED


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
        try:
            costs = dict(costs)
        except (TypeError, ValueError):
            raise InputError(f"The costs of {name!r} must map terrain names to costs.") from None
        priced = {
            terrain: checked_cost(cost, f"{terrain!r} for {name!r}")
            for terrain, cost in costs.items()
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
