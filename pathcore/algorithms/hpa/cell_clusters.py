"""The lowest level: inside a cluster, the cheapest path from every cell to each of its nodes.

A path is kept as a byte a cell, the direction of its next step. That covers the paths between
nodes, and makes inserting a start or a goal a matter of following arrows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms.hpa.layout import Layout
from pathcore.core.slices import Slices
from pathcore.world.graph import GridGraph, Indices
from pathcore.world.rules import DIAGONAL, DIRECTIONS

NO_STEP = 8  # at the node itself, and wherever a wall cuts it off


@dataclass(frozen=True, slots=True)
class CellCluster:
    nodes: tuple[int, ...]
    next_step: bytes  # [node, y, x]

    def path(self, graph: GridGraph, layout: Layout, cell: int, node: int) -> list[int]:
        """The cells from `cell` to `node`, both included. Empty if a wall parts them."""
        height, width = layout.shape
        offsets, next_step = graph.offsets, self.next_step
        local = (-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1)
        place = self.nodes.index(node) * height * width + layout.place_of(cell)
        path = [cell]
        while (direction := next_step[place]) != NO_STEP:
            place += local[direction]
            cell += offsets[direction]
            path.append(cell)
        return path if cell == node else []


def build_cell_clusters(
    graph: GridGraph, layout: Layout, numbers: Sequence[int], nodes: Sequence[tuple[int, ...]]
) -> Slices[list[tuple[CellCluster, NDArray[np.float64]]]]:
    """These clusters, given the nodes of each, and for each its costs[from node, to node]."""
    height, width = layout.shape
    area = height * width
    left, top = layout.top_left(np.array(numbers)[:, None, None])
    cells = layout.index(left + np.arange(width), top + np.arange(height)[:, None])
    moves = graph.move_array.ravel()[cells] & _moves_that_stay_inside(height, width)

    yield

    # One copy of a cluster for each of its nodes, so that all are searched at once.
    counts = [len(own) for own in nodes]
    places = layout.place_of(np.array([node for own in nodes for node in own], np.intp))
    to_node, next_step = yield from _spread(
        np.repeat(graph.cost_array.ravel()[cells], counts, axis=0).ravel(),
        np.repeat(moves, counts, axis=0).ravel(),
        np.arange(places.size) * area + places,
        width,
    )

    built, first = [], 0
    for own in nodes:
        mine = slice(first, first := first + len(own))
        cluster = CellCluster(own, next_step.reshape(-1, area)[mine].tobytes())
        built.append((cluster, to_node.reshape(-1, area)[mine, places[mine]].T))
        if len(built) % 32 == 0:
            yield
    return built


def _moves_that_stay_inside(height: int, width: int) -> NDArray[np.uint8]:
    masks = np.zeros((height, width), np.uint8)
    for direction, (dx, dy) in enumerate(DIRECTIONS):
        rows, columns = slice(dy < 0, height - (dy > 0)), slice(dx < 0, width - (dx > 0))
        masks[rows, columns] |= 1 << direction
    return masks


def _spread(
    cost: NDArray[np.float64], moves: NDArray[np.uint8], frontier: Indices, width: int
) -> Slices[tuple[NDArray[np.float64], NDArray[np.uint8]]]:
    """Each cell's cost to the frontier and its first step there, by Bellman-Ford in waves."""
    to_node = np.full(cost.size, np.inf)
    next_step = np.full(cost.size, NO_STEP, np.uint8)
    to_node[frontier] = 0
    yield
    while frontier.size:
        so_far, entering, masks = to_node[frontier], cost[frontier], moves[frontier]
        offers = so_far + entering, so_far + entering * DIAGONAL
        improved = []
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            neighbours, offer = frontier + (dy * width + dx), offers[direction & 1]
            is_better = offer < to_node.take(neighbours, mode="clip")
            better = np.logical_and(is_better, masks & (1 << direction)).nonzero()[0]
            neighbours = neighbours[better]
            to_node[neighbours] = offer[better]
            next_step[neighbours] = direction ^ 4  # the opposite way
            improved.append(neighbours)
            if direction == 3 and frontier.size > 2048:
                yield
        # A cell improved twice goes on once, with the step that won.
        frontier = np.concatenate(
            [cells[next_step[cells] == direction ^ 4] for direction, cells in enumerate(improved)]
        )
        yield
    return to_node, next_step
