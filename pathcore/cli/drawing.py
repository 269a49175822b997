"""A map and its route in the terminal, scaled down if it is wider than the window."""

import os
import shutil
import sys
from typing import Any

import numpy as np

from pathcore.formats.notes import printable
from pathcore.formats.scene import Scene
from pathcore.world.grid import Grid
from pathcore.world.rules import is_shifted
from pathcore.world.terrain import BLOCKED, PLAIN
from pathcore.world.world import label_of

ROUTE = "*"
_COLOURS = {ROUTE: "1;33", "S": "1;32", "G": "1;31", "w": "34", "~": "32", "^": "35", ".": "2"}


def draw(scene: Scene, route: list[Any]) -> str:
    """Of a graph, only the route."""
    if not isinstance(grid := scene.world, Grid):
        return " -> ".join(printable(label_of(node)) for node in route)
    columns = shutil.get_terminal_size((120, 0)).columns
    is_spaced = grid.tiling != "square" and 2 * grid.width < columns
    across = -(-grid.width // max(columns, 1))
    down = 1 if across == 1 else 2 * across  # a character is about twice as tall as it is wide

    kinds, costs = grid.kinds[::down, ::across], grid.costs[::down, ::across]
    picture = np.array([terrain.symbol for terrain in grid.terrains])[kinds]
    plain = kinds == PLAIN
    picture[plain] = np.clip(costs[plain].round(), 1, 9).astype(int).astype(str)
    picture[plain & (costs == BLOCKED)] = "#"
    for cells, mark in ((route, ROUTE), (scene.goals, "G"), ([scene.start], "S")):
        for x, y in cells:
            picture[y // down, x // across] = mark

    rows = _as_hexagons(picture.tolist(), grid.tiling) if is_spaced else picture.tolist()
    text = "\n".join("".join(row).rstrip() for row in rows)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = text.translate({ord(c): f"\x1b[{code}m{c}\x1b[0m" for c, code in _COLOURS.items()})
    return text if across == 1 else f"{text}\n(a character is {across} × {down} cells)"


def _as_hexagons(rows: list[list[str]], tiling: str) -> list[list[str]]:
    if tiling.startswith("pointy"):
        return [[" " * is_shifted(tiling, 0, y), " ".join(row)] for y, row in enumerate(rows)]
    return [
        [f"{cell if is_shifted(tiling, x, 0) == half else ' '} " for x, cell in enumerate(row)]
        for row in rows
        for half in (False, True)
    ]
