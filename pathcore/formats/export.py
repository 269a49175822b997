"""Every way to take a scene or its route away. Each says what it cannot hold."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from pathcore.core.result import Result
from pathcore.core.step_table import StepTable, as_spreadsheet_text
from pathcore.errors import Message
from pathcore.formats.guarded import check_bytes
from pathcore.formats.notes import printable
from pathcore.formats.placement import Placement
from pathcore.formats.scene import Scene
from pathcore.formats.stored import scene_json
from pathcore.formats.stored.values import plain_number
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.network import Graph
from pathcore.world.terrain import BLOCKED, DEFAULT_TERRAINS, GROUND, PLAIN, WALL
from pathcore.world.world import label_of


class Exported(NamedTuple):
    text: str
    left_out: Sequence[str]  # a Message each


@dataclass(frozen=True)
class Export:
    """`write(scene, result)`. A result of None is worked out, if this export needs one."""

    label: str
    suffix: str
    mime_type: str
    write: Callable[[Scene, Result | None], Exported]
    holds: Literal["world", "route", "search"] = "world"
    kind: type = object  # of world, that it is for


def scene_file(scene: Scene, result: Result | None = None) -> Exported:
    return Exported(scene_json.dumps(scene), [])


def text_map(scene: Scene, result: Result | None = None) -> Exported:
    grid, left_out = _in_built_in_terrains(scene.grid)
    plain = grid.kinds == PLAIN
    digits = np.clip(grid.costs.round(), 1, 9)
    if rounded := int(np.count_nonzero(plain & (digits != grid.costs))):
        sentence = (
            "The exact cost of {count:,} cells: text has only the digits 1 to 9, so they are "
            "rounded, and routes may change. CSV keeps them."
        )
        left_out.append(Message("costs-rounded", sentence, count=rounded))
    rows = Grid.from_kinds(grid.kinds, plain_costs=digits).to_text().splitlines()
    for (x, y), letter in _markers(scene, grid, left_out).items():
        rows[y] = rows[y][:x] + letter + rows[y][x + 1 :]
    return Exported("\n".join([*rows, ""]), left_out + _beyond_the_map(scene))


def csv_map(scene: Scene, result: Result | None = None) -> Exported:
    grid, left_out = _in_built_in_terrains(scene.grid)
    markers = _markers(scene, grid, left_out)
    # A spreadsheet would take = for the start of a formula.
    spellings = [t.name if t.symbol == "=" else t.symbol for t in DEFAULT_TERRAINS]
    lines, size = [], 0
    for y in range(grid.height):
        row = [
            str(plain_number(cost)) if kind == PLAIN else spellings[kind]
            for kind, cost in zip(grid.kinds[y].tolist(), grid.costs[y].tolist(), strict=True)
        ]
        for (x, marker_y), letter in markers.items():
            if marker_y == y:
                row[x] = letter
        lines.append(",".join(row) + "\n")
        size += len(lines[-1])
        check_bytes(size, "The CSV file for this map")
    return Exported("".join(lines), left_out + _beyond_the_map(scene))


def moving_ai_map(scene: Scene, result: Result | None = None) -> Exported:
    from pathcore.formats.readers.movingai import write_map

    costs = scene.grid.costs
    left_out = [Message("endpoints-left-out", "The start and the goal.")]
    if priced := int(np.count_nonzero((costs != 1) & (costs != BLOCKED))):
        sentence = (
            "The cost of {count:,} cells: in this format every passable cell costs 1, so routes "
            "may change."
        )
        left_out.append(Message("costs-left-out", sentence, count=priced))
    if len(scene.grid.terrains) > len(DEFAULT_TERRAINS):
        left_out.append(Message("terrains-left-out", "Your own terrains."))
    return Exported(write_map(scene.grid), left_out + _beyond_the_map(scene))


def tiled_map(scene: Scene, result: Result | None = None) -> Exported:
    from pathcore.formats.readers.tiled.writing import write_tmx

    return Exported(write_tmx(scene), [])


def graph_text(scene: Scene, result: Result | None = None) -> Exported:
    from pathcore.formats.graph_text import write

    return Exported(write(scene), _settings_left_out(scene))


def path_csv(scene: Scene, result: Result | None = None) -> Exported:
    result = scene.solve() if result is None else result
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    left_out = [
        Message("counts-left-out", "The cost and the search's counts. The path as JSON has them.")
    ]
    if not isinstance(scene.world, Grid):
        writer.writerows([["node"], *([as_spreadsheet_text(label_of(n))] for n in result.nodes)])
    elif result.any_angle:
        writer.writerows([("x", "y"), *(map(plain_number, point) for point in result.waypoints)])
        sentence = "The cells crossed: the rows are the points at which the route turns."
        left_out.append(Message("cells-left-out", sentence))
    else:
        writer.writerow(("x", "y", "terrain"))
        writer.writerows(
            (*cell, as_spreadsheet_text(scene.grid.terrain_at(cell))) for cell in result.cells
        )
    if not result.found:
        left_out.append(Message("no-route", "A route to the goal. {reason}", reason=result.reason))
    return Exported(text.getvalue(), left_out)


def path_json(scene: Scene, result: Result | None = None) -> Exported:
    result = scene.solve() if result is None else result
    return Exported(json_by_lines(describe(scene, result)), [])


def steps_markdown(scene: Scene, result: Result | None = None) -> Exported:
    return Exported(_steps(scene, result).to_markdown(), [])


def steps_csv(scene: Scene, result: Result | None = None) -> Exported:
    return Exported(_steps(scene, result).to_csv(), [])


def _steps(scene: Scene, result: Result | None) -> StepTable:
    trace = (None if result is None else result.trace) or scene.solve(trace=True).trace
    assert trace is not None
    return trace.table()


def python_script(
    scene: Scene,
    result: Result | None = None,
    expression: str | None = None,
    source: str | None = None,
) -> Exported:
    """`expression` is a heuristic in dx and dy that this user typed, and `source` their search."""
    from pathcore.formats.script import write_script

    return Exported(*write_script(scene, result, expression, source))


EXPORTS = {
    "scene": Export("Scene (everything)", ".json", "application/json", scene_file),
    "text": Export("Text map", ".txt", "text/plain", text_map, kind=Grid),
    "csv": Export("CSV map", ".csv", "text/csv", csv_map, kind=Grid),
    "movingai": Export("Moving AI map", ".map", "text/plain", moving_ai_map, kind=Grid),
    "tiled": Export("Tiled map", ".tmx", "application/xml", tiled_map, kind=Grid),
    "graph": Export("Graph as text", ".txt", "text/plain", graph_text, kind=Graph),
    "path-csv": Export("Path as CSV", ".path.csv", "text/csv", path_csv, "route"),
    "path-json": Export("Path as JSON", ".path.json", "application/json", path_json, "route"),
    "python": Export("Python script", ".py", "text/x-python", python_script, "route"),
    "steps-md": Export("Steps as Markdown", ".md", "text/markdown", steps_markdown, "search"),
    "steps-csv": Export("Steps as CSV", ".steps.csv", "text/csv", steps_csv, "search"),
}


def exports_for(scene: Scene) -> dict[str, Export]:
    return {key: each for key, each in EXPORTS.items() if isinstance(scene.world, each.kind)}


def describe(scene: Scene, result: Result) -> dict[str, Any]:
    """A result as JSON values. With no path, the cost is null."""
    on_grid = {
        "any_angle": result.any_angle,
        "waypoints": list(result.waypoints),
        "cells": result.cells,
    }
    return {
        "status": result.status.value,
        "found": result.found,
        "cost": result.cost if result.cost < BLOCKED else None,
        "reason": result.reason,
        "algorithm": result.algorithm,
        "method": result.method,
        "start": scene.start,
        "goals": scene.goals,
        **(on_grid if isinstance(scene.world, Grid) else {"nodes": result.nodes}),
        "stats": asdict(result.stats),
    }


def json_by_lines(values: dict[str, Any]) -> str:
    """A field a line, where `indent` would give every number its own."""
    lines = (f'  "{name}": {json.dumps(v, default=_item)}' for name, v in values.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _item(number: np.generic) -> Any:
    return number.item()


def _in_built_in_terrains(grid: Grid) -> tuple[Grid, list[Message]]:
    """The same costs, with each added or repriced terrain turned into its plain cost."""
    kinds, names = grid.kinds.copy(), []
    for kind, terrain in enumerate(grid.terrains):
        if terrain not in DEFAULT_TERRAINS:
            kinds[grid.kinds == kind] = PLAIN
            names.append(printable(terrain.name))
    kinds[(kinds == PLAIN) & (grid.costs == BLOCKED)] = WALL
    sentence = "These terrains, whose cells keep only their cost: {names:list}."
    left_out = [Message("terrains-left-out", sentence, names=names)]
    return Grid.from_kinds(kinds, plain_costs=grid.costs), left_out if names else []


def _markers(scene: Scene, grid: Grid, left_out: list[Message]) -> dict[Cell, str]:
    """Where S and G can be written. They read back as ground, so they hide no other terrain."""
    markers: dict[Cell, str] = {}
    for cell, letter in [(scene.start, "S"), *((goal, "G") for goal in scene.goals)]:
        is_ground = grid.kinds[cell[::-1]] in (GROUND, PLAIN) and grid.cost_at(cell) == 1
        if not is_ground or markers.setdefault(cell, letter) != letter:
            role = "start" if letter == "S" else "goal"
            sentence = "The {role} at {cell}: {letter} can stand only on free ground."
            left_out.append(
                Message("endpoints-left-out", sentence, role=role, cell=cell, letter=letter)
            )
    return markers


def _beyond_the_map(scene: Scene) -> list[Message]:
    """What a file of bare cells cannot hold."""
    grid, left_out = scene.grid, []
    if grid.tiling != "square":
        sentence = "The hexagons: it opens as a square grid, so routes will change."
        left_out.append(Message("hexagons-left-out", sentence))
    rules = {"fences": grid.has_fences, "heights": grid.has_heights, "portals": grid.has_portals}
    if names := [name for name, is_set in rules.items() if is_set]:
        sentence = "The {rules:and}, so routes may change. A scene file or a Tiled map keeps them."
        left_out.append(Message("step-rules-left-out", sentence, rules=names))
    if any(terrain.opaque != terrain.solid for terrain in grid.terrains):
        left_out.append(Message("opacity-left-out", "Which terrains block sight."))
    return left_out + _settings_left_out(scene)


def _settings_left_out(scene: Scene) -> list[Message]:
    parts: Iterable[tuple[str, object]] = (
        ("algorithm", scene.algorithm != "auto"),
        ("options", scene.options),
        ("waypoints", scene.waypoints),
        ("blocked cells", scene.blocked),
        ("extra costs", scene.extra_costs),
        ("units", scene.units),
        ("guards", scene.guards),
        ("panes", scene.panes),
        ("view", scene.view != "top" or scene.mode != "explore" or scene.fog or scene.show_field),
        ("lesson", scene.lesson),
        ("caption", scene.caption),
        ("cell size and origin", scene.placement != Placement()),
    )
    names = [name for name, is_set in parts if is_set]
    sentence = "The scene's {parts:list}. A scene file keeps everything."
    return [Message("settings-left-out", sentence, parts=names)] if names else []
