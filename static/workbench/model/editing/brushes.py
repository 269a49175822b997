"""Which cells a stroke, a rectangle or a fill covers."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pathcore import Grid
from pathcore.core.components import reachable_from
from pathcore.geometry.sight import cells_along
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph
from pathcore.world.movement import MovementRule
from pathcore.world.rules import rule_for

Mask = NDArray[np.bool_]


def line(grid: Grid, start: Cell, end: Cell, size: int = 1) -> Mask:
    """What a round brush covers from one cell to another, with no gaps. Ends may be off the map."""
    spine = list(cells_along(start, end))
    if grid.tiling != "square":  # cells that share only a corner need not touch as hexagons
        spine += [(to_x, y) for (_, y), (to_x, _) in pairwise(spine)]
    across = np.arange(size) - (size - 1) / 2
    tip = np.argwhere(np.hypot(*np.meshgrid(across, across)) <= size / 2) - (size - 1) // 2
    xs, ys = (np.array(spine)[:, None] + tip).reshape(-1, 2).T
    inside = (xs >= 0) & (xs < grid.width) & (ys >= 0) & (ys < grid.height)
    mask = np.zeros((grid.height, grid.width), np.bool_)
    mask[ys[inside], xs[inside]] = True
    return mask


def rectangle(grid: Grid, corner: Cell, opposite: Cell) -> Mask:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    mask = np.zeros((grid.height, grid.width), np.bool_)
    mask[max(top, 0) : max(bottom + 1, 0), max(left, 0) : max(right + 1, 0)] = True
    return mask


def fill(grid: Grid, cell: Cell) -> Mask:
    """The patch of like cells round this one, on one level and inside any fence."""
    x, y = cell
    alike = (grid.kinds == grid.kinds[y, x]) & (grid.costs == grid.costs[y, x])
    patches = Grid.from_costs(alike & (grid.heights == grid.heights[y, x]), grid.tiling)
    if grid.has_fences:
        patches.set_fences(grid.fence_masks)
    graph = GridGraph(patches, MovementRule(rule_for(grid.tiling, default="never")))
    return graph.unframed(reachable_from(graph, graph.index(cell))).copy()
