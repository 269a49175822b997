"""A level as Tiled and LDtk both describe it: layers of items, and the labels that they carry."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pathcore.formats.mapping.answers import IGNORE, Meaning, cost_of, priced
from pathcore.formats.mapping.vocabulary import (
    BACKDROP,
    BRIDGE,
    COLLISION,
    DEFAULT,
    HARMLESS,
    PARTIAL,
    WALKABLE,
    property_key,
    sense_of,
    sense_of_property,
    spelled,
)
from pathcore.formats.notes import printable
from pathcore.world.grid import Grid
from pathcore.world.terrain import BLOCKED

# A label's strength: a terrain brush of the editor, a picture's name, a class, or the game's data.
BRUSH, NAME, CLASS, DATA = range(4)

_MEANINGS: dict[Any, Meaning] = {COLLISION: "wall", WALKABLE: "ground", BRIDGE: "ground"}
_MEANINGS |= dict.fromkeys((HARMLESS, BACKDROP, PARTIAL, DEFAULT, None), IGNORE)


class Label(NamedTuple):
    key: str
    sense: Meaning | None  # None if it is not understood
    strength: int
    source: str  # as a reason words it: 'its class "Water"'

    @property
    def is_understood(self) -> bool:
        return self.sense not in (None, DEFAULT)

    @property
    def meaning(self) -> Meaning:
        return _MEANINGS.get(self.sense) or self.sense or IGNORE


def name_label(key: str, name: str, what: str, strength: int, is_drawn: bool = True) -> Label:
    """Walls that are never drawn can only be collision. As data, "dirt" may well be solid."""
    sense = sense_of(name)
    if sense == COLLISION or (sense == "wall" and not is_drawn):
        sense, strength = COLLISION, DATA
    elif sense == "ground" and strength == DATA:
        sense = None
    return Label(key, sense, strength, f'{what} "{printable(name)}"')


@dataclass(eq=False, kw_only=True)
class Labelled:
    names: list[Label] = field(default_factory=list)  # the most telling first
    properties: dict[str, Any] = field(default_factory=dict)
    has_shapes: bool = False  # for collision

    def labels(self, legend: Grid) -> list[Label]:
        """All of them, except that what its properties state takes the place of the known names."""
        properties = [
            Label(
                property_key(name, value),
                sense_of_property(name, value, legend),
                DATA,
                f"its property {printable(name)} = {printable(spelled(value)) or 'nothing'}",
            )
            for name, value in self.properties.items()
        ]
        stated = [label for label in properties if label.is_understood]
        unknown = [label for label in properties if label.sense is None]
        if self.has_shapes and all(label.sense != HARMLESS for label in stated):
            stated.append(Label("", COLLISION, DATA, "its collision shape"))
        if not stated:
            return self.names + unknown
        unknown += [label for label in self.names if not label.is_understood]
        return [_summed_up(stated, self.names, legend), *unknown]


@dataclass(eq=False, kw_only=True)
class Item(Labelled):
    """A tile, an object, an entity or a value of an IntGrid."""

    keys: list[str] = field(default_factory=list)  # the most specific first
    is_tile: bool = True  # a picture in the cells of a layer
    is_point: bool = False
    marker: tuple[int, str] | None = None  # its priority and role, if it is a start or a goal
    missing_file: str = ""  # a tileset or a template that would say more of it

    def add_name(self, kind: str, name: str, strength: int, is_drawn: bool = True) -> None:
        """Label it by a name, if that is not empty, under the key "kind:name"."""
        if name:
            what = {"object": "its name", "wang": "its terrain"}.get(kind, f"its {kind}")
            self.keys.append(f"{kind}:{name}")
            self.names.append(name_label(self.keys[-1], name, what, strength, is_drawn))


@dataclass(eq=False, kw_only=True)
class Layer(Labelled):
    name: str  # no other layer has it
    items: Sequence[Item] = ()
    is_full: bool = False  # it has a tile in every cell
    has_codes: bool = False  # its items are codes for different things, so one name cannot fit all

    @property
    def key(self) -> str:
        return f"layer:{self.name}"


def _summed_up(stated: list[Label], names: list[Label], legend: Grid) -> Label:
    """The strictest statement, as a terrain if one is named that has the stated cost."""

    def strictness(label: Label) -> tuple[bool, ...]:
        sense, is_cost = label.sense, isinstance(label.sense, float)
        return sense == PARTIAL, sense == COLLISION, is_cost, sense == WALKABLE, sense != HARMLESS

    label = max(stated, key=strictness)
    cost = BLOCKED if label.sense == COLLISION else label.sense
    for terrain in (other.sense for other in [*stated, *names]):
        own = cost_of(terrain, legend) if isinstance(terrain, str) else math.nan
        if terrain == "plain" and isinstance(cost, float):
            return label._replace(sense=cost)
        if own == cost or (cost == WALKABLE and own < BLOCKED):
            return label._replace(sense=terrain)
    is_cost = isinstance(label.sense, float)
    return label._replace(sense=priced(float(label.meaning), legend)) if is_cost else label
