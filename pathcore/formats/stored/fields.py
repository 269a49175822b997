"""A scene as JSON values, but for its cells, heights and fences. Links and files share this."""

import math
from dataclasses import replace
from typing import Any

from pathcore.api.catalogue import ALGORITHMS
from pathcore.core.options import OPTIONS, checked
from pathcore.errors import InputError
from pathcore.formats.guarded import inside
from pathcore.formats.placement import Placement
from pathcore.formats.scene import Pane, Scene
from pathcore.formats.stored.values import (
    AMOUNT,
    CELL,
    COST,
    FLAG,
    SIGNED,
    TEXT,
    WHOLE,
    Codec,
    as_object,
    bad_value,
    by_name,
    list_of,
    number,
    one_of,
    optional,
    read_fields,
    record,
    write_fields,
)
from pathcore.limits import MAX_TERRAINS
from pathcore.tactics.units import Guard, Unit
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid, Portal
from pathcore.world.network import Graph
from pathcore.world.rules import TILINGS
from pathcore.world.terrain import DEFAULT_TERRAINS, FLIER, MOVEMENT_TYPES, MovementType, Terrain

VERSION = 3  # each version adds fields to the one before, so one reader serves them all

_LIMIT = Codec(AMOUNT.read, lambda limit: AMOUNT.write(math.inf if limit is None else limit))
_OWN_MOVEMENT = record(
    MovementType,
    name=TEXT,
    costs=by_name(COST),
    default=optional(COST),
    climb=_LIMIT,
    drop=_LIMIT,
    uphill_cost=AMOUNT,
    flies=FLAG,
)


def _read_movement(value: Any, grid: Grid) -> MovementType:
    if isinstance(value, str):
        return MOVEMENT_TYPES[one_of(MOVEMENT_TYPES).read(value, grid)]
    if value == {"name": "flier", "default": 1}:  # as version 1 spelled it before heights
        return FLIER
    movement: MovementType = _OWN_MOVEMENT.read(value, grid)
    return movement


def _write_movement(movement: MovementType) -> Any:
    built_in = MOVEMENT_TYPES.get(movement.name) == movement
    return movement.name if built_in else _OWN_MOVEMENT.write(movement)


def _read_options(given: Any, grid: Grid) -> dict[str, Any]:
    """Each value is checked, but not whether the algorithm takes it: such a scene still opens."""
    options = dict(as_object(given))
    movement = options.get("movement")
    if isinstance(movement, dict):
        options["movement"] = _read_movement(movement, grid)
    options = checked(options)
    for name in options:
        if OPTIONS[name].kind in ("cells", "cell costs"):
            raise InputError(
                "field-as-option",
                "{option} is a field of the scene, not one of its options.",
                option=name,
            )
    if isinstance(movement, str):
        options["movement"] = movement
    return options


def _write_options(options: dict[str, Any]) -> dict[str, Any]:
    written = checked(options)
    if callable(written.get("heuristic")):
        raise InputError(
            "code-in-scene",
            "A heuristic of your own is code, and code is never saved in a link or a scene. "
            "Name a built-in heuristic, or leave it out.",
        )
    if "movement" in written:
        movement = options["movement"]
        written["movement"] = (
            movement if isinstance(movement, str) else _OWN_MOVEMENT.write(movement)
        )
    return written


def _read_extra_cost(entry: Any, grid: Grid) -> tuple[Cell, float]:
    if not isinstance(entry, list) or len(entry) != 3:
        raise bad_value(entry, "[x, y, extra cost]")
    return grid.cell(entry[:2]), AMOUNT.read(entry[2], grid)


_ALGORITHM = one_of(ALGORITHMS)
_OPTIONS = Codec(_read_options, _write_options)
_MOVEMENT = Codec(_read_movement, _write_movement)
_EXTRA_COSTS = Codec(
    lambda entries, grid: dict(list_of(Codec(_read_extra_cost)).read(entries, grid)),
    lambda extras: [[*CELL.write(cell), AMOUNT.write(extra)] for cell, extra in extras.items()],
)
_UNIT = record(
    Unit,
    cell=CELL,
    side=one_of(("ally", "enemy")),
    budget=AMOUNT,
    movement=_MOVEMENT,
    attack=list_of(WHOLE, 2),
)
_GUARD = record(Guard, cell=CELL, facing=number(-1e9, 1e9), spread=number(0, 360), reach=AMOUNT)
_PLACEMENT = record(
    Placement,
    layout=TEXT,
    cell_width=SIGNED,
    cell_height=SIGNED,
    origin_x=SIGNED,
    origin_y=SIGNED,
)

SCENE_FIELDS = {
    "title": TEXT,
    "caption": TEXT,
    "placement": _PLACEMENT,
    "start": CELL,
    "goal": CELL,
    "algorithm": _ALGORITHM,
    "options": _OPTIONS,
    "more_goals": list_of(CELL),
    "waypoints": list_of(CELL),
    "blocked": list_of(CELL),
    "extra_costs": _EXTRA_COSTS,
    "units": list_of(_UNIT, 10_000),
    "guards": list_of(_GUARD, 1000),
    "seen_cost": AMOUNT,
    "mode": one_of(("explore", "compare", "tactics")),
    "view": one_of(("top", "quarter")),
    "panes": list_of(record(Pane, algorithm=_ALGORITHM, options=_OPTIONS), 3),
    "show_field": FLAG,
    "fog": FLAG,
    "show_axes": FLAG,
    "show_tree": FLAG,
    "predict": FLAG,
    "lesson": TEXT,
    "step": optional(WHOLE),
}
# A graph's text holds its start and goals. The fields `start` and `goals` overrule it.
_OF_A_GRAPH = ("title", "caption", "algorithm", "options", "panes", "show_tree", "predict")
GRAPH_FIELDS = {name: SCENE_FIELDS[name] for name in (*_OF_A_GRAPH, "lesson", "step")}
GRAPH_FIELDS["mode"] = one_of(("explore", "compare"))

_LEGEND_FIELDS = {
    "tiling": one_of(TILINGS),
    "costs": by_name(COST),
    "terrains": list_of(
        record(Terrain, name=TEXT, symbol=TEXT, cost=COST, solid=FLAG), MAX_TERRAINS
    ),
    "opaque": by_name(FLAG),
}
_PORTALS = list_of(record(Portal, a=CELL, b=CELL, cost=COST, one_way=FLAG))


def check_version(version: Any, what: str) -> None:
    named = {"what": what, "version": version, "newest": VERSION}
    if type(version) is not int or version < 1:
        raise InputError(
            "bad-version",
            "This {what} gives its version as {version:short}. Give {newest}.",
            **named,
        )
    if version > VERSION:
        raise InputError(
            "newer-version",
            "This {what} is version {version}, and this pathcore reads up to version {newest}. "
            "Open it in a newer pathcore.",
            **named,
        )


def write_legend(grid: Grid) -> dict[str, Any]:
    """The grid's tiling, added terrains, and changes of cost or opacity."""
    pairs = zip(grid.terrains, DEFAULT_TERRAINS, strict=False)
    legend = {
        "tiling": "" if grid.tiling == "square" else grid.tiling,
        "costs": {ours.name: ours.cost for ours, usual in pairs if ours.cost != usual.cost},
        "terrains": grid.terrains[len(DEFAULT_TERRAINS) :],
        "opaque": {t.name: t.opaque for t in grid.terrains if t.opaque != t.solid},
    }
    return {name: _LEGEND_FIELDS[name].write(value) for name, value in legend.items() if value}


def read_legend(given: dict[str, Any]) -> Grid:
    """A grid of one cell, with the tiling and terrains that `given` describes."""
    legend = read_fields(
        {name: given[name] for name in _LEGEND_FIELDS if name in given}, _LEGEND_FIELDS, Grid(1, 1)
    )
    sample = Grid(1, 1, legend.get("tiling", "square"))
    with inside("costs"):
        for name, cost in legend.get("costs", {}).items():
            sample.set_cost(name, cost)
    with inside("terrains"):
        for terrain in legend.get("terrains", ()):
            sample.add_terrain(terrain.name, terrain.cost, terrain.symbol, terrain.solid)
    with inside("opaque"):
        for name, is_opaque in legend.get("opaque", {}).items():
            sample.set_opaque(name, is_opaque)
    return sample


def write_scene(scene: Scene) -> dict[str, Any]:
    """Every field that is not at its default. Refuses what could not be read back."""
    written = write_fields(scene, SCENE_FIELDS) | write_legend(scene.grid)
    read_legend(written)
    read_scene(written, scene.grid)
    if scene.grid.has_portals:
        written["portals"] = _PORTALS.write(scene.grid.portals)
        _PORTALS.read(written["portals"], scene.grid)
    return written


def write_graph_scene(scene: Scene) -> dict[str, Any]:
    """The same for a scene on a graph."""
    written = write_fields(scene, GRAPH_FIELDS)
    read_fields(written, GRAPH_FIELDS, Grid(1, 1))
    return written


def read_graph_scene(given: dict[str, Any], text: str, graph: Graph | None = None) -> Scene:
    """Given the `graph`, it does not read the text."""
    from pathcore.formats.graph_text import read_despite_mistakes

    with inside("graph"):
        scene = read_despite_mistakes(text) if graph is None else Scene(graph, graph_text=text)
    values = read_fields(given, GRAPH_FIELDS | {"start": TEXT, "goals": list_of(TEXT)}, Grid(1, 1))
    if "start" in values:
        values["start"] = scene.world.node(values["start"], "start")
    if goals := [scene.world.node(goal, "goal") for goal in values.pop("goals", ())]:
        values |= {"goal": goals[0], "more_goals": goals[1:]}
    return replace(scene, **values)


def read_scene(given: dict[str, Any], grid: Grid) -> Scene:
    """The scene on this grid, which is given its portals."""
    own = {name: value for name, value in given.items() if name not in _LEGEND_FIELDS}
    values = read_fields(own, SCENE_FIELDS | {"portals": _PORTALS}, grid)
    if "portals" in values:
        with inside("portals"):
            grid.set_portals(values.pop("portals"))
    return Scene(grid, **values)
