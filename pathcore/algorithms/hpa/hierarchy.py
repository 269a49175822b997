"""The graph of nodes at every level.

A hierarchy is valid for the graph that it was built from. That of a later graph is a new one, which
shares each cluster that has no changed cell in it or beside it.
"""

import math
from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.algorithms.hpa.cell_clusters import CellCluster, build_cell_clusters
from pathcore.algorithms.hpa.entrances import Crossings, crossings_out_of
from pathcore.algorithms.hpa.graph_clusters import Edges, GraphCluster, build_graph_cluster
from pathcore.algorithms.hpa.layout import Layout
from pathcore.core.options import Options
from pathcore.core.query import Job
from pathcore.core.slices import SharedWork, Slices
from pathcore.errors import InputError
from pathcore.world.graph import GridGraph, Indices

GROWTH = 4  # a cluster is this many of the level below across

MAX_BYTES = 1_200_000_000
MAX_RELAXATIONS = 3_000_000_000  # steps and edges tried in a build; under a minute
BYTES_A_CLUSTER, BYTES_A_NODE = 400, 450  # measured, beside the tables

# These bound the work between two yields.
BORDER_CELLS_AT_ONCE = 4096
PATH_CELLS_AT_ONCE = 131_072
NODES_AT_ONCE = 1000


class Outline(NamedTuple):
    """A cluster before its paths are found: its number, and the crossings out of each node."""

    number: int
    exits: dict[int, list[tuple[int, float]]]


class Level:
    """One size of cluster. A node is known by its cell's index on the graph."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.clusters: dict[int, CellCluster | GraphCluster] = {}
        self.edges: dict[int, Edges] = {}
        self.node_counts = np.zeros(layout.count, np.int64)
        self.edge_counts = np.zeros(layout.count, np.int64)  # an edge has one direction
        self.drawn: dict[int, NDArray[np.float32]] = {}  # each cluster's edges, for traces

    def copy(self) -> "Level":
        level = Level(self.layout)
        level.clusters, level.edges = self.clusters.copy(), self.edges.copy()
        level.node_counts, level.edge_counts = self.node_counts.copy(), self.edge_counts.copy()
        level.drawn = self.drawn.copy()
        return level

    def install(
        self, outline: Outline, cluster: CellCluster | GraphCluster, costs: NDArray[np.float64]
    ) -> None:
        """Put a cluster in the place of its old self."""
        number, exits = outline
        if number in self.clusters:
            for node in self.clusters[number].nodes:
                del self.edges[node]
        self.clusters[number] = cluster
        count = 0
        groups: dict[tuple[int, ...], tuple[int, ...]] = {}  # so that equal peers are one tuple
        for node, row in zip(cluster.nodes, costs.tolist(), strict=True):
            peers = cluster.nodes
            if math.inf in row:
                is_joined = [cost < math.inf for cost in row]
                peers, row = tuple(compress(peers, is_joined)), compress(row, is_joined)
                peers = groups.setdefault(peers, peers)
            self.edges[node] = Edges(tuple(exits[node]), peers, array("d", row))
            count += len(exits[node]) + len(peers) - 1
        self.edge_counts[number] = count
        self.drawn.pop(number, None)


def hierarchy_for(job: Job) -> Slices["Hierarchy"]:
    """The hierarchy of the job's graph. Searches that overlap take turns at one build."""
    graph, work = job.own.get(hierarchy_for, (None, None))
    if graph is not job.graph:
        earlier = None
        with suppress(InputError):  # that map was too large, but this one may not be
            earlier = work and (yield from job.building(work.result()))
        work = SharedWork(partial(_built, job.graph, job.options, earlier))
        job.own[hierarchy_for] = job.graph, work
    hierarchy: Hierarchy = yield from job.building(work.result())
    return hierarchy


def _built(graph: GridGraph, options: Options, earlier: "Hierarchy | None") -> Slices["Hierarchy"]:
    if earlier:
        levels = [level.copy() for level in earlier.levels]
        changed = graph.changed_from(earlier.graph)
        stale = [level.layout.touching(changed) for level in levels]
    else:
        sides = [options.cluster_size * GROWTH**height for height in range(options.levels)]
        levels = [Level(Layout(graph, side)) for side in sides]
        stale = [np.arange(level.layout.count) for level in levels]
    hierarchy = Hierarchy(graph, options, levels)
    yield from hierarchy.build(stale)
    return hierarchy


class Hierarchy:
    """All the levels, lowest first. No search sees it until it is built."""

    def __init__(self, graph: GridGraph, options: Options, levels: list[Level]) -> None:
        self.graph, self.levels = graph, levels
        self.cluster_size, self.spacing = options.cluster_size, options.spacing

    def cluster_at(self, cell: int) -> CellCluster:
        lowest = self.levels[0]
        cluster = lowest.clusters[lowest.layout.cluster_of(cell)]
        assert isinstance(cluster, CellCluster)
        return cluster

    def are_near(self, one: int, other: int) -> bool:
        return self.levels[0].layout.are_near(one, other)

    def rebuilt_since(self, earlier: "Hierarchy") -> list[list[int]]:
        """For each level, the clusters that it does not share with an earlier hierarchy."""
        return [
            [n for n, cluster in level.clusters.items() if cluster is not old.clusters[n]]
            if level is not old
            else []
            for level, old in zip(self.levels, earlier.levels, strict=True)
        ]

    def build(self, stale: list[Indices]) -> Slices[None]:
        """Build these clusters of each level."""
        self._check_size()
        surveys = []  # all come first, so that a refusal comes before the work
        for level, numbers in zip(self.levels, stale, strict=True):
            surveys.append((yield from self._survey(level, numbers)))
        yield from self._build_lowest(surveys[0])
        for below, level, survey in zip(self.levels, self.levels[1:], surveys[1:], strict=False):
            for outline in self._outlines(survey):
                parts = level.layout.parts(outline.number, below.layout)
                inside = [node for number in parts for node in below.clusters[number].nodes]
                built = yield from build_graph_cluster(tuple(outline.exits), inside, below.edges)
                level.install(outline, *built)
                yield

    def _survey(self, level: Level, stale: Indices) -> Slices["_Survey"]:
        """Find the transitions of the stale clusters."""
        layout, survey = level.layout, []
        level.node_counts[stale] = 0
        step = max(BORDER_CELLS_AT_ONCE // (4 * layout.side), 1)
        for first in range(0, stale.size, step):
            numbers = stale[first : first + step]
            crossings = crossings_out_of(
                self.graph, layout, numbers, self.cluster_size, self.spacing
            )
            nodes = crossings.nodes[np.diff(crossings.nodes, prepend=-1) != 0]
            np.add.at(level.node_counts, layout.cluster_of(nodes), 1)
            survey.append((layout, numbers.tolist(), crossings))
            if first // step % 64 == 63 or first + step >= stale.size:
                self._check_size()
            yield
        return survey

    def _outlines(self, survey: "_Survey") -> Iterator[Outline]:
        graph = self.graph
        offsets, lengths = np.array(graph.offsets), np.array(graph.lengths)
        for layout, numbers, (nodes, directions) in survey:
            across = nodes + offsets[directions]
            costs = lengths[directions] * graph.cost_array.ravel()[across]
            ends = np.searchsorted(layout.cluster_of(nodes), numbers, "right").tolist()
            steps = list(zip(nodes.tolist(), across.tolist(), costs.tolist(), strict=True))
            for number, first, end in zip(numbers, [0, *ends], ends, strict=False):
                outline = Outline(number, {})
                for node, neighbour, cost in steps[first:end]:
                    outline.exits.setdefault(node, []).append((neighbour, cost))
                yield outline

    def _build_lowest(self, survey: "_Survey") -> Slices[None]:
        level = self.levels[0]
        height, width = level.layout.shape
        room = min(PATH_CELLS_AT_ONCE // (height * width), NODES_AT_ONCE)
        for batch in _batches(self._outlines(survey), room):
            numbers = [outline.number for outline in batch]
            nodes = [tuple(outline.exits) for outline in batch]
            built = yield from build_cell_clusters(self.graph, level.layout, numbers, nodes)
            for outline, (cluster, costs) in zip(batch, built, strict=True):
                level.install(outline, cluster, costs)
                yield

    def _check_size(self) -> None:
        """Refuse as soon as the nodes counted so far are too many."""
        needed = relaxations = 0
        for below, level in zip([None, *self.levels], self.levels, strict=False):
            counts = level.node_counts
            if below is None:
                path_bytes = counts.sum() * math.prod(level.layout.shape)
                relaxations += 8 * int(path_bytes)
            else:
                members = _totals(below.node_counts, below.layout)
                path_bytes = 4 * counts @ members
                relaxations += int(counts @ _totals(below.node_counts**2, below.layout))
            needed += int(path_bytes + 8 * counts @ counts + BYTES_A_NODE * counts.sum())
            needed += BYTES_A_CLUSTER * counts.size

        asked = {"cluster_size": self.cluster_size, "levels": len(self.levels)}
        if needed > MAX_BYTES:
            raise InputError(
                "hierarchy-too-large",
                "HPA* with clusters of {cluster_size} on {levels} level(s) would pass its limit of "
                "{megabytes:,} MB on this map. Try the default options, or use {able:or}.",
                megabytes=MAX_BYTES // 10**6,
                able=["auto"],
                **asked,
            )
        if relaxations > MAX_RELAXATIONS:
            raise InputError(
                "hierarchy-too-slow",
                "HPA* with clusters of {cluster_size} on {levels} level(s) would take minutes to "
                "build on this map. Try fewer levels, smaller clusters or a wider spacing.",
                **asked,
            )


_Survey = list[tuple[Layout, list[int], Crossings]]  # batches of clusters, and their crossings


def _batches(outlines: Iterator[Outline], room: int) -> Iterator[list[Outline]]:
    """Groups of clusters with about `room` nodes between them."""
    batch, used = [], 0
    for outline in outlines:
        batch.append(outline)
        used += max(len(outline.exits), 1)
        if used >= room:
            yield batch
            batch, used = [], 0
    if batch:
        yield batch


def _totals(values: NDArray[np.int64], layout: Layout) -> NDArray[np.int64]:
    """From a value for each cluster of `layout`, the sum for each cluster of the level above."""
    table = values.reshape(layout.rows, layout.columns)
    for axis in (0, 1):
        table = np.add.reduceat(table, np.arange(0, table.shape[axis], GROWTH), axis)
    return table.ravel()
