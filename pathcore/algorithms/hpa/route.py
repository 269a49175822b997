"""The three phases of a query: insert the ends, search the graph, refine the route into cells.

Nothing here changes the graph: the ends' edges are kept beside it.
"""

import math
from array import array
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from pathcore.algorithms.hpa.cell_clusters import CellCluster
from pathcore.algorithms.hpa.graph_clusters import Edges
from pathcore.algorithms.hpa.hierarchy import Hierarchy
from pathcore.core.query import Query, Slices
from pathcore.core.trace import DROP, EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.fast.buffers import borrowed
from pathcore.world.rules import DIAGONAL

SETTLED = -math.inf  # as a cost so far, it cannot be beaten
EDGES_A_SLICE = 4096


class Insertion(NamedTuple):
    """A start or a goal, joined to each node of its cluster that it can reach."""

    cluster: CellCluster
    paths: dict[int, list[int]]  # by node, in the order walked
    costs: dict[int, float]

    @property
    def cells_walked(self) -> int:
        return sum(map(len, self.paths.values()))


def insert(hierarchy: Hierarchy, cell: int, is_goal: bool) -> Slices[Insertion]:
    """Follow the kept paths from `cell` to its cluster's nodes. A goal's are walked in reverse."""
    graph, level = hierarchy.graph, hierarchy.levels[0]
    cluster = level.clusters[level.layout.cluster_of(cell)]
    assert isinstance(cluster, CellCluster)
    paths, costs = {}, {}
    for count, node in enumerate(cluster.nodes, 1):
        if path := cluster.path(graph, level.layout, cell, node):
            paths[node] = path[::-1] if is_goal else path
            costs[node] = graph.path_cost(paths[node])
        if count % 64 == 0:
            yield
    return Insertion(cluster, paths, costs)


class Route:
    """One query's way through the hierarchy.

    Each node is taken at the highest level whose cluster there holds neither end. So the search
    climbs as it leaves the start and comes down near the goal, and levels never change the cost.
    """

    def __init__(self, query: Query, hierarchy: Hierarchy, start: Insertion, goal: Insertion):
        self.query, self.levels, self.start, self.goal = query, hierarchy.levels, start, goal
        self._from_start = Edges((), tuple(start.costs), array("d", start.costs.values()))
        self._upper = [
            (level.layout, {level.layout.cluster_of(end) for end in (query.start, query.goal)})
            for level in self.levels[1:]
        ]
        self.nodes: list[int] = []  # from the start to the goal, once they are found
        self.ran_out = False  # of budget

    def height_at(self, node: int) -> int:
        height = 0
        for layout, with_an_end in self._upper:
            if layout.cluster_of(node) in with_an_end:
                break
            height += 1
        return height

    def search(self) -> Slices[None]:
        """A* over the nodes. Of two with the same f, the one queued last goes first.

        Two edges in a row inside a cluster never beat the direct one. So a step is an edge to a
        way out together with the crossing there, and only the nodes entered are queued.
        """
        query, graph, stats = self.query, self.query.graph, self.query.stats
        start, goal, to_goal = query.start, query.goal, self.goal.costs
        edges, has_levels = self.levels[0].edges, len(self.levels) > 1
        record = query.trace.record if query.trace else None
        budget, edges_tried = query.budget(), 0

        stride, straight = graph.stride, graph.cheapest
        aside = straight * (1 if graph.rule == "never" else DIAGONAL - 1)
        goal_row, goal_column = divmod(goal, stride)
        frontier: dict[float, list[tuple[int, float]]] = {}  # by f: nodes, and their costs so far
        lowest_first: list[float] = []
        came_from: dict[int, tuple[int, int]] = {}  # the node entered before, and the way out

        with borrowed(graph) as buffers:
            cost_so_far, touch = buffers.cost_so_far, buffers.touched.append

            def enqueue(node: int, cost: float, parent: int, way_out: int) -> None:
                # The usual estimate, spelled out: calling for it would add a fifth to the search.
                dx, dy = abs(node % stride - goal_column), abs(node // stride - goal_row)
                f = cost + (dx * straight + dy * aside if dx > dy else dy * straight + dx * aside)
                if record:
                    record(
                        RELAX if node in came_from else GENERATE, node, parent, cost, f - cost, f
                    )
                cost_so_far[node], came_from[node] = cost, (parent, way_out)
                touch(node)
                stats.generated += 1
                if f in frontier:
                    frontier[f].append((node, cost))
                else:
                    frontier[f] = [(node, cost)]
                    heappush(lowest_first, f)

            enqueue(start, 0.0, NO_PARENT, NO_PARENT)
            while lowest_first:
                stack = frontier[lowest_first[0]]
                current, so_far = stack.pop()
                if not stack:
                    del frontier[heappop(lowest_first)]
                if so_far > cost_so_far[current] and current != goal:
                    if record and cost_so_far[current] != SETTLED:
                        record(DROP, current)
                    continue  # it has since been reached more cheaply
                if stats.expanded >= budget:
                    self.ran_out = True
                    break
                stats.expanded += 1
                if record:
                    record(EXPAND, current)
                if current == goal:
                    self.nodes = _chain_to(goal, came_from)
                    break

                if current in to_goal and so_far + to_goal[current] < cost_so_far[goal]:
                    enqueue(goal, so_far + to_goal[current], current, current)
                if has_levels:
                    edges = self.levels[self.height_at(current)].edges
                _, peers, costs = self._from_start if current == start else edges[current]
                for way_out, cost in zip(peers, costs):  # noqa: B905, as `strict` is slow
                    cost += so_far
                    if cost < cost_so_far[way_out] or way_out == current:
                        cost_so_far[way_out] = cost
                        touch(way_out)
                        for node, crossing in edges[way_out][0]:
                            if cost + crossing < cost_so_far[node]:
                                enqueue(node, cost + crossing, current, way_out)
                cost_so_far[current] = SETTLED

                edges_tried += len(peers)
                if edges_tried > EDGES_A_SLICE:
                    edges_tried = 0
                    yield

    def refine(self) -> Slices[list[int]]:
        """The cells of the route, from the paths that were kept."""
        query = self.query
        cells = [query.start]
        for count, (here, there) in enumerate(pairwise(self.nodes), 1):
            if here == query.start and there in self.start.paths:
                cells += self.start.paths[there][1:]
            elif there == query.goal and here in self.goal.paths:
                cells += self.goal.paths[here][1:]
            else:
                self._unfold(here, there, self.height_at(here), cells)
            if count % 256 == 0:
                yield
        return cells

    def _unfold(self, here: int, there: int, height: int, cells: list[int]) -> None:
        """Add the cells of one edge, but for its first."""
        level = self.levels[height]
        number = level.layout.cluster_of(here)
        cluster = level.clusters[number]
        if level.layout.cluster_of(there) != number:
            cells.append(there)
        elif isinstance(cluster, CellCluster):
            cells += cluster.path(self.query.graph, level.layout, here, there)[1:]
        else:
            for one, other in pairwise(cluster.path(here, there)):
                self._unfold(one, other, height - 1, cells)


def _chain_to(end: int, came_from: dict[int, tuple[int, int]]) -> list[int]:
    chain = [end]
    parent, way_out = came_from[end]
    while parent != NO_PARENT:
        chain += [parent] if way_out == parent else [way_out, parent]
        parent, way_out = came_from[parent]
    return chain[::-1]
