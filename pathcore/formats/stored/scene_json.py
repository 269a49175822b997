"""A scene as a JSON file that a person can read and edit: a field a line, then a row a line."""

import json
from typing import Any

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.endpoints import scene_on
from pathcore.formats.guarded import check_bytes, inside, parse_json
from pathcore.formats.scene import Scene
from pathcore.formats.stored import fields
from pathcore.formats.stored.values import (
    AMOUNT,
    CELL,
    COST,
    FLAG,
    SIGNED,
    bad_value,
    list_of,
    record,
)
from pathcore.limits import MAX_FILE_BYTES, MAX_SIDE, check_size
from pathcore.world import symbols
from pathcore.world.grid import Fence, Grid
from pathcore.world.terrain import PLAIN

FORMAT = "pathcore-scene"

_HEIGHTS = list_of(list_of(SIGNED))
_FENCES = list_of(record(Fence, a=CELL, b=CELL, one_way=FLAG), MAX_FILE_BYTES)


def dumps(scene: Scene) -> str:
    """The text of a scene file.

    >>> print(dumps(Scene(Grid.from_costs([[1, 0, 3], [1, 1, 2.5]]), goal=(2, 1))), end="")
    {
      "format": "pathcore-scene",
      "version": 3,
      "start": [0, 0],
      "goal": [2, 1],
      "map": [
        ".#3",
        [".", ".", 2.5]
      ]
    }
    """
    given = {"format": FORMAT, "version": fields.VERSION}
    if isinstance(grid := scene.world, Grid):
        given |= {"start": scene.start, "goal": scene.goal} | fields.write_scene(scene)
        tables = {
            "map": [_row(grid, y) for y in range(grid.height)],
            "heights": _HEIGHTS.write(grid.heights.tolist()) if grid.has_heights else [],
            "fences": _FENCES.write(grid.fences),
        }
    else:
        from pathcore.formats.graph_text import write

        given |= fields.write_graph_scene(scene)
        tables = {"graph": write(scene).split("\n")[:-1]}
    lines = [f'"{name}": {_spelled(value)}' for name, value in given.items()]
    for name, rows in tables.items():
        if rows:
            lines.append(f'"{name}": [\n    ' + ",\n    ".join(map(_spelled, rows)) + "\n  ]")
    text = "{\n  " + ",\n  ".join(lines) + "\n}\n"
    check_bytes(len(text.encode()), "The scene file for this map")
    return text


def loads(text: str, max_side: int = MAX_SIDE) -> Scene:
    """The scene in the text of a scene file."""
    given = parse_json(text)
    if not isinstance(given, dict) or given.pop("format", None) != FORMAT:
        raise InputError(
            "not-a-scene",
            'This JSON is neither a scene, which has "format": "{format}", nor a Tiled map '
            "or an LDtk project. For rows of numbers, use CSV or Grid.from_costs.",
            format=FORMAT,
        )
    fields.check_version(given.pop("version", None), "scene")
    if (lines := given.pop("graph", None)) is not None:
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise bad_value(lines, "the graph as a list of lines")
        return fields.read_graph_scene(given, "".join(f"{line}\n" for line in lines))
    sample = fields.read_legend(given)
    with inside("map"):
        grid = _read_rows(given.pop("map", None), sample, max_side)
    with inside("heights"):
        if "heights" in given:
            grid.set_heights(_HEIGHTS.read(given.pop("heights"), grid))
    with inside("fences"):
        if "fences" in given:
            grid.set_fences(_FENCES.read(given.pop("fences"), grid))
    has_start, has_goal = "start" in given, "goal" in given
    scene = fields.read_scene(given, grid)
    if not (has_start and has_goal):
        ends = scene_on(grid, scene.start if has_start else None, [scene.goal] * has_goal)
        scene.start, scene.goal, scene.notes = ends.start, ends.goal, ends.notes
    return scene


def _spelled(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _row(grid: Grid, y: int) -> str | list[Any]:
    """A string of symbols, or a list where some plain cost is not a digit."""
    try:
        return symbols.write(grid.kinds[y : y + 1], grid.costs[y : y + 1], grid.terrains)
    except InputError:
        terrains = grid.terrains
        return [
            AMOUNT.write(cost) if kind == PLAIN else terrains[kind].symbol
            for kind, cost in zip(grid.kinds[y].tolist(), grid.costs[y].tolist(), strict=True)
        ]


def _read_rows(rows: Any, sample: Grid, max_side: int) -> Grid:
    """A grid with the tiling and terrains of `sample`, from rows as `dumps` writes them."""
    if not (isinstance(rows, list) and rows and all(isinstance(row, str | list) for row in rows)):
        raise bad_value(rows, "a list of rows, each a string of symbols or a list of cells")
    width = len(rows[0])
    check_size(width, len(rows), max_side)
    for y, row in enumerate(rows):
        if len(row) != width:
            raise InputError(
                "ragged-rows",
                "Row {row} has {count} cells, but row 1 has {width}.",
                row=y + 1,
                count=len(row),
                width=width,
            )

    costs = np.full((len(rows), width), np.nan)
    lines = []
    for y, row in enumerate(rows):
        if isinstance(row, list):
            spelled = [isinstance(cell, str) and len(cell) == 1 for cell in row]
            with inside(f"Row {y + 1}"):
                costs[y] = [
                    np.nan if is_symbol else COST.read(cell, sample) or np.inf
                    for cell, is_symbol in zip(row, spelled, strict=True)
                ]
            row = "".join(
                c if is_symbol else "1" for c, is_symbol in zip(row, spelled, strict=True)
            )
        if not row.isprintable() or " " in row:
            raise InputError(
                "blank-in-row", "Row {row} has a blank in it. Use . for ground.", row=y + 1
            )
        lines.append(row)
    kinds, _, digits = symbols.parse("\n".join(lines), sample.terrains)
    np.copyto(costs, digits, where=np.isnan(costs))
    return Grid.from_kinds(kinds, sample.terrains, costs, sample.tiling)
