"""What names and properties say about walking."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from pathcore.formats.notes import printable
from pathcore.formats.tiled.model import SCENE_PROPERTY, Properties
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED, GROUND, MOUNTAIN, PLAIN, ROAD, SWAMP, WALL, WATER


class Covers(IntEnum):
    """The firmest thing in a lower layer that something replaces."""

    NOTHING = 0
    WATER = 1  # and other terrain that is impassable without being solid
    TERRAIN = 2
    WALLS = 3


@dataclass(frozen=True)
class Verdict:
    """What something was taken as. A `kind` of None is nothing: what is beneath shows through."""

    kind: int | None
    why: str
    cost: float = 1.0  # if it is plain
    covers: Covers = Covers.TERRAIN
    by_user: bool = False
    is_doubtful: bool = False


_COSTS = ("cost", "movecost", "movementcost", "walkcost", "pathcost")
_OPEN_FLAGS = ("walkable", "passable", "traversable")
_SHUT_FLAGS = ("collides", "collision", "collidable", "solid", "blocked", "impassable", "wall")
_FLAGS = _OPEN_FLAGS + _SHUT_FLAGS
KNOWN_PROPERTIES = {*_COSTS, *_FLAGS, *(f"is{flag}" for flag in _FLAGS), "terrain", SCENE_PROPERTY}

# The first that a name mentions counts, so "water floor" is water.
_WORDS = {
    WALL: "wall collision collider collide collidable obstacle solid blocked blocking blocker "
    "impassable unwalkable cliff lava",
    WATER: "water lake river sea ocean pond",
    SWAMP: "swamp marsh bog mud",
    MOUNTAIN: "mountain hill",
    ROAD: "road",
    GROUND: "ground floor grass dirt sand desert walkable",
}
_NOT_THE_THING = {"no", "non", "not", "decor", "decoration", "shadow", "detail", "background"}
_MARKER_FILLERS = "(player|hero|level|point|position|pos|marker)*"


def words_in(name: str) -> set[str]:
    """The words of a name such as "OuterWalls_2", in lower case and in the singular."""
    name = name[:200]
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name) + re.findall(r"[A-Za-z]+", name)
    return {re.sub("(?<=[^so])s$", "", word.lower()) for word in words}


def from_names(names: Iterable[str], source: str) -> Verdict | None:
    """By the first name that says anything. `source` words the reason, with {} for the name."""
    for name in names:
        words, why = words_in(name), source.format(f'"{printable(name)}"')
        if words & _NOT_THE_THING:
            return None
        if "bridge" in words:
            return Verdict(GROUND, why, covers=Covers.WALLS)
        for kind, known in _WORDS.items():
            if not words.isdisjoint(known.split()):
                return Verdict(kind, why)
    return None


def marker_rank(names: Iterable[str], words: tuple[str, ...]) -> int | None:
    """Which of `words` an object is named, as "PlayerStart" is "start" and "EnemyStart" is not."""
    letters = [re.sub("[^a-z]", "", name[:200].lower()) for name in names]
    for rank, word in enumerate(words):
        if any(re.fullmatch(_MARKER_FILLERS + word + _MARKER_FILLERS, name) for name in letters):
            return rank
    return None


def from_properties(properties: Properties, named: Verdict | None, legend: Grid) -> Verdict | None:
    """What properties say. `named` is what the thing's name says, which may refine that."""
    if not properties:
        return None
    for kind, terrain in enumerate(legend.terrains):
        if str(properties.get("terrain")).lower() in (terrain.name.lower(), terrain.symbol.lower()):
            named = Verdict(kind, _property("terrain", terrain.name))
    is_declared = named is not None and "terrain" in properties
    named_cost = None if named is None or named.kind is None else legend.terrains[named.kind].cost

    flags = {name: _truth(properties.get(name, properties.get(f"is{name}"))) for name in _FLAGS}
    shut = [name for name, truth in flags.items() if truth is (name in _SHUT_FLAGS)]
    opened = [name for name, truth in flags.items() if truth is (name in _OPEN_FLAGS)]
    priced = [name for name in _COSTS if name in properties]

    if shut:
        why, cost = _property(shut[0], flags[shut[0]]), BLOCKED
    elif priced:
        why, cost = _property(priced[0], properties[priced[0]]), _cost(properties[priced[0]])
        if math.isnan(cost):
            return Verdict(None, f"{why} is not a number", is_doubtful=True)
    elif opened:
        why = _property(opened[0], flags[opened[0]])
        if named and named.kind != GROUND and named_cost != BLOCKED:
            return named
        # "Does not collide" is also true of a flower in a lake.
        return Verdict(
            GROUND, why, covers=Covers.WATER if opened[0] in _OPEN_FLAGS else Covers.NOTHING
        )
    else:
        return named if is_declared else None

    if named and named.kind == PLAIN:
        return replace(named, cost=cost, why=why)
    if named and named_cost == cost:
        return replace(named, why=f"{named.why} and {why}")
    return priced_at(cost, why, legend)


def priced_at(cost: float, why: str, legend: Grid) -> Verdict:
    for kind in (GROUND, WALL):
        if cost == legend.terrains[kind].cost and (kind == GROUND or cost == BLOCKED):
            return Verdict(kind, why)
    return Verdict(PLAIN, why, cost)


def _property(name: str, value: Any) -> str:
    shown = str(value).lower() if isinstance(value, bool) else printable(str(value))
    return f"its property {name} = {shown}"


def _truth(value: Any) -> bool | None:
    word = str(value).strip().lower()
    return True if word in ("true", "1", "yes") else False if word in ("false", "0", "no") else None


def _cost(value: Any) -> float:
    """Games write 0 or -1 for impassable. NaN if it is no number."""
    try:
        cost = float(str(value).replace(",", "."))
    except ValueError:
        return math.nan
    return BLOCKED if cost <= 0 else cost
