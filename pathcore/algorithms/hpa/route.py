"""One query on the hierarchy: its ends, its small graph, and the cells of a route on that graph.

Nothing here changes the graph: the ends' edges are kept beside it.
"""

from array import array
from itertools import pairwise
from math import inf
from typing import NamedTuple

from pathcore.algorithms.hpa.cell_clusters import CellCluster
from pathcore.algorithms.hpa.graph_clusters import Edges
from pathcore.algorithms.hpa.hierarchy import Hierarchy
from pathcore.core.heuristics import heuristic_for
from pathcore.core.problem import Problem, Steps
from pathcore.core.query import Query
from pathcore.core.slices import Slices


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
    cluster = hierarchy.cluster_at(cell)
    paths, costs = {}, {}
    for count, node in enumerate(cluster.nodes, 1):
        if path := cluster.path(graph, level.layout, cell, node):
            paths[node] = path[::-1] if is_goal else path
            costs[node] = graph.path_cost(paths[node])
        if count % 16 == 0:
            yield
    return Insertion(cluster, paths, costs)


class AbstractProblem(Problem[int]):
    """One query on the graph of transitions, for A* to search. A node is its cell's index.

    Two edges in a row inside a cluster never beat the direct one. So a step is an edge to a way
    out together with the crossing there, and only the nodes entered are queued.

    Each node is taken at the highest level whose cluster there holds neither end. So the search
    climbs as it leaves the start and comes down near the goal, and levels never change the cost.
    """

    def __init__(self, query: Query, hierarchy: Hierarchy, start: Insertion, goal: Insertion):
        self.query, self.hierarchy, self.levels = query, hierarchy, hierarchy.levels
        self.from_start, self.to_goal = start, goal
        self._start_edges = Edges((), tuple(start.costs), array("d", start.costs.values()))
        self._upper = [
            (level.layout, {level.layout.cluster_of(end) for end in (query.start, query.goal)})
            for level in self.levels[1:]
        ]
        self._cheapest_to = {query.start: 0.0}  # a step that cannot beat this is left out
        self._way_out: dict[tuple[int, int], int] = {}  # of each step
        super().__init__(
            query.start,
            query.targets,
            query.stats,
            query.options,
            query.trace,
            heuristic_for(query).at,
        )

    def number(self, node: int) -> int:
        return node

    def height_at(self, node: int) -> int:
        height = 0
        for layout, with_an_end in self._upper:
            if layout.cluster_of(node) in with_an_end:
                break
            height += 1
        return height

    def steps_from(self, node: int) -> Steps[int]:
        cheapest_to, steps = self._cheapest_to, []
        so_far = cheapest_to[node]
        if node in self.to_goal.costs:
            steps.append((self.query.goal, self.to_goal.costs[node]))
        edges = self.levels[self.height_at(node) if self._upper else 0].edges
        _, peers, costs = self._start_edges if node == self.start else edges[node]
        for way_out, cost in zip(peers, costs):  # noqa: B905, as `strict` is slow
            if so_far + cost < cheapest_to.get(way_out, inf) or way_out == node:
                cheapest_to[way_out] = so_far + cost
                for beyond, crossing in edges[way_out].crossings:
                    if so_far + (cost + crossing) < cheapest_to.get(beyond, inf):
                        cheapest_to[beyond] = so_far + (cost + crossing)
                        self._way_out[node, beyond] = way_out
                        steps.append((beyond, cost + crossing))
        return steps

    def with_ways_out(self, entered: list[int]) -> list[int]:
        """Every node of a route, from those that it entered."""
        nodes = entered[:1]
        for here, there in pairwise(entered):
            way_out = self._way_out.get((here, there), here)
            nodes += [there] if way_out == here else [way_out, there]
        return nodes

    def refine(self, nodes: list[int]) -> Slices[list[int]]:
        """The cells of a route through these nodes, from the paths that were kept."""
        cells = [self.start]
        for count, (here, there) in enumerate(pairwise(nodes), 1):
            if here == self.start and there in self.from_start.paths:
                cells += self.from_start.paths[there][1:]
            elif there == self.query.goal and here in self.to_goal.paths:
                cells += self.to_goal.paths[here][1:]
            else:
                self._unfold(here, there, self.height_at(here), cells)
            if count % 16 == 0:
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
