"""A start and a goal for a map that brings none."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pathcore.core.components import components_of
from pathcore.core.slices import drain
from pathcore.errors import Message
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid
from pathcore.world.movement import MovementRule
from pathcore.world.rules import rule_for


def distant_pair(grid: Grid) -> tuple[Cell, Cell]:
    """Two cells at far ends of the largest region, joined under every diagonal rule.

    A map with no passable cell gets its corners.

    >>> distant_pair(Grid.from_text(".#...\\n##..."))
    ((2, 0), (4, 1))
    """
    rim = _rim(_regions(grid))
    if not rim.size:
        return (0, 0), (grid.width - 1, grid.height - 1)
    one = _farthest(rim, _farthest(rim, _cell(rim[0])))
    start, goal = sorted([one, _farthest(rim, one)])
    return start, goal


def scene_on(grid: Grid, start: Cell | None = None, goals: Sequence[Cell] = ()) -> Scene:
    """A scene with the endpoints that a file gave. A missing one is put far from the other."""
    if start and goals:
        return Scene(grid, start, goals[0], more_goals=list(goals[1:]))
    if given := start or next(iter(goals), None):
        rim = _rim(_regions(grid), given)
        far = _farthest(rim, given) if rim.size else given
        missing = "goal" if start else "start"
        start, goals = start or far, goals or [far]
    else:
        start, goal = distant_pair(grid)
        missing, goals = "start or goal", [goal]
    sentence = "The file marks no {missing}, so the route runs from {start} to {goal}."
    note = Message("no-endpoints", sentence, missing=missing, start=start, goal=goals[0])
    return Scene(grid, start, goals[0], more_goals=list(goals[1:]), notes=[note])


def _regions(grid: Grid) -> NDArray[np.unsignedinteger]:
    graph = GridGraph(grid, MovementRule(rule_for(grid.tiling, default="never")))
    return graph.unframed(drain(components_of(graph)).labels)


def _rim(regions: NDArray[np.unsignedinteger], within: Cell | None = None) -> NDArray[np.intp]:
    """(x, y) of both ends of each row of a region: the one with that cell, or else the largest."""
    label = regions[within[1], within[0]] if within else 0
    if not label:
        label = 1 + np.bincount(regions.ravel(), minlength=2)[1:].argmax()
    region = regions == label
    ys = np.flatnonzero(region.any(axis=1))
    lefts = region.argmax(axis=1)[ys]
    rights = region.shape[1] - 1 - region[:, ::-1].argmax(axis=1)[ys]
    return np.column_stack([np.concatenate([lefts, rights]), np.tile(ys, 2)])


def _farthest(rim: NDArray[np.intp], cell: Cell) -> Cell:
    return _cell(rim[((rim - cell) ** 2).sum(axis=1).argmax()])


def _cell(pair: NDArray[np.intp]) -> Cell:
    return int(pair[0]), int(pair[1])
