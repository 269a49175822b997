"""A quadtree: split the map until each square is one terrain, and search the squares.

Any two cells of a square see each other, so a chain of squares becomes a route by stepping over
each border between them. That route is then pulled straight. It is not always the shortest.

>>> from pathcore import Grid, find_path
>>> result = find_path(Grid(64, 64), (0, 0), (63, 20), "quadtree")
>>> result.waypoints, result.stats.details
([(0, 0), (63, 20)], {'nodes': 1, 'grid cells': 4096})
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms.any_angle.point_graph import (
    MAX_DRAWN,
    Edge,
    PointGraph,
    search_points,
)
from pathcore.algorithms.any_angle.smoothing import without_needless_bends
from pathcore.core.lines import found_through
from pathcore.core.query import Job, Query
from pathcore.core.result import Result
from pathcore.core.slices import Slices
from pathcore.world.cells import Cell, Point
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

Square = tuple[int, int, int]  # left, top and side

REFINING_PASSES = 4


class _Squares:
    """The leaves of the tree. Each is aligned to its side, so the side says where it is."""

    def __init__(self, sides: NDArray[np.uint16], passable: NDArray[np.int32]) -> None:
        self._side_at = sides.item
        self.passable = passable  # a Square a row, the largest first

    def at(self, x: int, y: int) -> Square:
        side = self._side_at(y, x)
        return x - x % side, y - y % side, side

    def around(self, graph: GridGraph, square: Square) -> Iterator[tuple[Square, Point, float]]:
        """Each square one move away, the middle of the border with it, and its cost."""
        left, top, side = square
        right, bottom = left + side - 1, top + side - 1
        stride, cost = graph.stride, graph.cost
        for x, border in ((left - 1, left - 0.5), (right + 1, right + 0.5)):
            y = top
            while y <= bottom and 0 <= x < graph.width:
                other = self.at(x, y)
                shared = min(side, other[2])
                if (rate := cost[(y + 1) * stride + x + 1]) < BLOCKED:
                    yield other, (border, y + (shared - 1) / 2), rate
                y += shared
        for y, border in ((top - 1, top - 0.5), (bottom + 1, bottom + 0.5)):
            x = left
            while x <= right and 0 <= y < graph.height:
                other = self.at(x, y)
                shared = min(side, other[2])
                if (rate := cost[(y + 1) * stride + x + 1]) < BLOCKED:
                    yield other, (x + (shared - 1) / 2, border), rate
                x += shared
        for direction, x, y in (
            (1, right, top),
            (3, right, bottom),
            (5, left, bottom),
            (7, left, top),
        ):
            corner = (y + 1) * stride + x + 1
            if graph.moves[corner] >> direction & 1:
                beyond = corner + graph.offsets[direction]
                to_x, to_y = graph.cell(beyond)
                yield self.at(to_x, to_y), ((x + to_x) / 2, (y + to_y) / 2), cost[beyond]


def _split(graph: GridGraph) -> Slices[_Squares]:
    """Build from the cells up, joining four equal squares into one, which gives the same tree."""
    levels = [graph.cost_array[1:-1, 1:-1]]  # each square's cost, or NaN if it is mixed
    while min(levels[-1].shape) > 1:
        height, width = (length // 2 * 2 for length in levels[-1].shape)
        a, b, c, d = (levels[-1][y:height:2, x:width:2] for y in (0, 1) for x in (0, 1))
        levels.append(np.where((a == b) & (a == c) & (a == d), a, np.nan))
        yield

    sides: NDArray[np.uint16] = np.zeros((0, 0), np.uint16)
    passable = []
    for level, costs in reversed(list(enumerate(levels))):
        inherited = sides.repeat(2, axis=0).repeat(2, axis=1)
        sides = np.zeros(costs.shape, np.uint16)
        sides[: inherited.shape[0], : inherited.shape[1]] = inherited
        is_leaf = (sides == 0) & ~np.isnan(costs)
        sides[is_leaf] = 1 << level
        ys, xs = np.nonzero(is_leaf & (costs < BLOCKED))
        passable.append(np.stack([xs, ys, np.ones_like(xs)], axis=1, dtype=np.int32) << level)
        yield
    return _Squares(sides, np.concatenate(passable))


def prepare(job: Job) -> Slices[None]:
    yield from job.table(_split)


def search(query: Query) -> Slices[Result]:
    graph = query.graph
    squares = yield from query.table(_split)
    start, goal = graph.cell(query.start), graph.cell(query.goal)
    # A square's node is its centre, except that the start and the goal stand for their own.
    ends: dict[Square, Point] = {squares.at(*start): start, squares.at(*goal): goal}

    def node_of(square: Square) -> Point:
        left, top, side = square
        return ends.get(square) or (left + (side - 1) / 2, top + (side - 1) / 2)

    def edges_of(node: Point) -> list[Edge]:
        x, y = int(node[0]), int(node[1])
        square, rate = squares.at(x, y), graph.cost[graph.index((x, y))]
        edges: list[Edge] = []
        if node == start and node_of(square) == goal:
            edges.append((goal, rate * dist(start, goal)))
        for other, border, other_rate in squares.around(graph, square):
            there = node_of(other)
            edges.append((there, rate * dist(node, border) + other_rate * dist(border, there)))
        return edges

    def nodes() -> Iterator[Point]:
        return (node_of(tuple(square)) for square in squares.passable.tolist())

    if query.trace:
        query.trace.draw(
            "squares", "boxes", "structure", squares.passable[:MAX_DRAWN, [0, 1, 2, 2]]
        )
    points = PointGraph("centres", len(squares.passable), nodes, edges_of)
    route = yield from search_points(query, points)
    if not route.found:
        return route
    chain = [squares.at(int(x), int(y)) for x, y in route.waypoints]
    cells = yield from _refined(chain, start, goal)
    path = yield from without_needless_bends(query, [graph.index(cell) for cell in cells])
    return found_through(query, path)


def _refined(chain: Sequence[Square], start: Cell, goal: Cell) -> Slices[list[Cell]]:
    """The start, a pair of cells astride each border, and the goal.

    Each pair moves along its border towards the line between its neighbours, a few times over.
    """
    borders = [(here, there) for here, there in pairwise(chain) if here != there]
    middles = [(left + side // 2, top + side // 2) for _, (left, top, side) in borders]
    pairs = [(start, start), *((cell, cell) for cell in middles), (goal, goal)]
    for _ in range(REFINING_PASSES):
        for number, (here, there) in enumerate(borders, 1):
            pairs[number] = _crossing(here, there, pairs[number - 1][1], pairs[number + 1][0])
            if number % 32 == 1:
                yield
    return [cell for pair in pairs for cell in pair]


def _crossing(here: Square, there: Square, before: Cell, after: Cell) -> tuple[Cell, Cell]:
    """Neighbouring cells of two squares that touch, near the line from `before` to `after`."""
    on_border = _nearest(here, _nearest(there, before))
    axis = 0 if on_border[0] != _nearest(there, on_border)[0] else 1  # the one that is crossed
    near, far = abs(before[axis] - on_border[axis]) + 0.5, abs(after[axis] - on_border[axis]) + 0.5
    x, y = (round(a + (b - a) * near / (near + far)) for a, b in zip(before, after, strict=True))
    leaving = _nearest(here, _nearest(there, (x, y)))
    return leaving, _nearest(there, leaving)


def _nearest(square: Square, cell: Cell) -> Cell:
    left, top, side = square
    return min(max(cell[0], left), left + side - 1), min(max(cell[1], top), top + side - 1)
