"""A scene as it is typed in TOML: a map, a graph or a link, with fields as in a scene file."""

from dataclasses import replace
from typing import Any

from pathcore.errors import InputError
from pathcore.formats import link
from pathcore.formats.guarded import inside
from pathcore.formats.scene import Scene
from pathcore.formats.stored import fields
from pathcore.formats.stored.values import as_object, bad_value, read_fields
from pathcore.limits import MAX_PAGE_SIDE, check_size
from pathcore.world import symbols
from pathcore.world.grid import Grid

WORLDS = ("map", "graph", "link")


def scene_from(setup: Any) -> Scene:
    """
    >>> scene_from({"map": "S.#\\n..G", "algorithm": "bfs"}).goal
    (2, 1)
    """
    given = dict(as_object(setup))
    if len(kinds := [kind for kind in WORLDS if kind in given]) != 1:
        raise InputError("no-world", "Give exactly one of {kinds:or}.", kinds=WORLDS)
    if not isinstance(text := given.pop(kind := kinds[0]), str):
        with inside(kind):
            raise bad_value(text, "text, in quotes")
    if kind == "map":
        return _on_map(text, {"algorithm": "astar"} | given)
    with inside(kind):
        scene = link.decode(text, MAX_PAGE_SIDE) if kind == "link" else _on_graph(text)
    if isinstance(scene.world, Grid):
        return replace(scene, **read_fields(given, fields.SCENE_FIELDS, scene.world))
    return replace(scene, **read_fields(given, fields.GRAPH_FIELDS, Grid(1, 1)))


def _on_graph(text: str) -> Scene:
    from pathcore.formats import graph_text  # the page starts sooner without it

    return replace(graph_text.read(text), algorithm="astar")


def _on_map(text: str, given: dict[str, Any]) -> Scene:
    sample = fields.read_legend(given)
    with inside("map"):
        kinds, terrains, costs = symbols.parse(text, sample.terrains)
        check_size(kinds.shape[1], kinds.shape[0], MAX_PAGE_SIDE)
        grid = Grid.from_kinds(kinds, terrains, costs, sample.tiling)
        starts, goals = (_marked(text, mark) for mark in "SG")
        if len(starts) != 1 or not goals:
            raise InputError("no-ends", "Mark one start with S, and a goal with G.")
    with inside("heights"):
        if heights := given.pop("heights", ""):
            if not isinstance(heights, str) or not "".join(heights.split()).isdecimal():
                raise bad_value(heights, "text with a digit for each cell")
            grid.set_heights([[*map(int, row)] for row in heights.split()])
    ends = {"start": starts[0], "goal": goals[0], "more_goals": goals[1:]}
    return fields.read_scene(ends | given, grid)


def _marked(text: str, mark: str) -> list[list[int]]:
    rows = ["".join(line.split()) for line in text.upper().splitlines() if line.strip()]
    return [[x, y] for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol == mark]
