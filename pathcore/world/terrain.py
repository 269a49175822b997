"""Terrains, and the movement types that price them differently."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from pathcore.errors import InputError
from pathcore.limits import MAX_COST, MAX_HEIGHT, MIN_COST

BLOCKED = math.inf


def checked_amount(value: Any, what: str, hint: str = "") -> float:
    """A cost, a budget or a time as a float: 0, positive or inf."""
    is_number: bool = isinstance(value, Real)
    if not is_number or not (0 <= value <= MAX_COST or value == math.inf):
        raise InputError(
            "bad-amount",
            "{what} is {value:short}. Give 0, or a positive number to {limit:g}.{hint}",
            what=what,
            value=value,
            limit=MAX_COST,
            hint=hint,
        )
    return float(value)


def checked_cost(cost: object, owner: str) -> float:
    """A cost as a float, with 0 and infinity both meaning blocked."""
    amount = checked_amount(cost, f"The cost of {owner}", " 0 or inf is impassable.") or BLOCKED
    if amount < MIN_COST:
        raise InputError(
            "cost-too-small",
            "The cost of {owner} is {value}, and the least is {limit:g}. Scale the costs up.",
            owner=owner,
            value=amount,
            limit=MIN_COST,
        )
    return amount


def span_of(low: float, high: float) -> str:
    return f"from {low:,.12g} to {high:,.12g}" if high < math.inf else f"of {low:,.12g} or more"


def checked_number(value: Any, option: str, low: float = 0, high: float = math.inf) -> float:
    """The value of an option as a float from `low` to `high`."""
    is_number: bool = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:
        raise InputError(
            "bad-number",
            "{option}={value:short} will not do. Give a number {span}.",
            option=option,
            value=value,
            low=low,
            high=high,
            span=span_of(low, high),
        )
    return float(value) if value <= MAX_COST else math.inf


def checked_whole(value: Any, option: str, low: float = 0, high: float = math.inf) -> int:
    if not checked_number(value, option, low, high).is_integer():
        raise InputError(
            "not-whole",
            "{option}={value} will not do. Give a whole number.",
            option=option,
            value=value,
        )
    return int(value)


@dataclass(frozen=True, init=False)
class Terrain:
    """A kind of cell. A `solid` one stops fliers while it is impassable.

    An `opaque` one blocks sight, whatever it costs. Unless told, a terrain is opaque if solid.
    """

    name: str
    symbol: str
    cost: float
    solid: bool
    opaque: bool

    def __init__(
        self, name: str, symbol: str, cost: float, solid: bool = False, opaque: bool | None = None
    ) -> None:
        vars(self).update(
            name=name,
            symbol=symbol,
            cost=checked_cost(cost, f"terrain {name!r}"),
            solid=bool(solid),
            opaque=bool(solid if opaque is None else opaque),
        )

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
    """How one kind of unit prices the terrains, and what slopes it can take.

    Terrains named in `costs` cost that. The rest cost `default`, walls excepted, or what
    the map says if there is no default. A step may rise by `climb` and fall by `drop`, and costs
    `uphill_cost` more for each unit that it rises. A unit that `flies` ignores heights.

    >>> boat = MovementType("boat", {"water": 1}, default=0)
    """

    name: str
    costs: tuple[tuple[str, float], ...]
    default: float | None
    climb: float
    drop: float
    uphill_cost: float
    flies: bool

    def __init__(
        self,
        name: str,
        costs: Mapping[str, float] | Iterable[tuple[str, float]] = (),
        default: float | None = None,
        climb: float | None = None,
        drop: float | None = None,
        uphill_cost: float = 0.0,
        flies: bool = False,
    ) -> None:
        try:
            costs = dict(costs)
        except (TypeError, ValueError):
            raise InputError(
                "bad-movement-costs",
                "The costs of {name!r} must map terrain names to costs.",
                name=name,
            ) from None
        priced = {
            terrain: checked_cost(cost, f"{terrain!r} for {name!r}")
            for terrain, cost in costs.items()
        }
        if default is not None:
            default = checked_cost(default, f"other terrains for {name!r}")
        vars(self).update(
            name=name,
            costs=tuple(sorted(priced.items())),
            default=default,
            climb=math.inf if climb is None else checked_number(climb, "climb"),
            drop=math.inf if drop is None else checked_number(drop, "drop"),
            uphill_cost=checked_number(uphill_cost, "uphill_cost", high=MAX_HEIGHT),
            flies=bool(flies),
        )


WALKER = MovementType("walker")
FLIER = MovementType("flier", default=1, flies=True)
MOVEMENT_TYPES = {"walker": WALKER, "flier": FLIER}


def movement_type(value: object) -> MovementType:
    if isinstance(value, MovementType):
        return value
    if isinstance(value, str) and value in MOVEMENT_TYPES:
        return MOVEMENT_TYPES[value]
    raise InputError(
        "unknown-movement",
        "{option}={value:short} is not known. Give 'walker', 'flier' or a MovementType.",
        option="movement",
        value=value,
    )
