"""The higher levels: a cluster of clusters, whose kept paths run over the nodes one level down."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.slices import Slices
from pathcore.world.graph import Indices

RELAXATIONS_AT_ONCE = 65_536  # bounds both the memory of a wave and the time between yields


class Edges(NamedTuple):
    """The ways on from one node."""

    crossings: tuple[tuple[int, float], ...]  # to a node of another cluster, and at what cost
    peers: tuple[int, ...]  # the nodes that it can reach inside its cluster, itself among them
    costs: "array[float]"  # to each of those


@dataclass(frozen=True, slots=True)
class GraphCluster:
    nodes: tuple[int, ...]
    members: tuple[int, ...]  # the nodes of the level below that lie inside
    next_hop: "array[int]"  # [node, member]: an index into `members`

    def path(self, member: int, node: int) -> list[int]:
        """The members from `member` to `node`, both included. An edge must join the two."""
        row = self.nodes.index(node) * len(self.members)
        at, path = self.members.index(member), [member]
        while path[-1] != node:
            at = self.next_hop[row + at]
            path.append(self.members[at])
        return path


class _Arrivals(NamedTuple):
    """[member, n]: where its nth incoming edge is from, and its cost. Short rows end in inf."""

    sources: Indices
    costs: NDArray[np.float64]


def build_graph_cluster(
    nodes: tuple[int, ...], inside: Iterable[int], edges: Mapping[int, Edges]
) -> Slices[tuple[GraphCluster, NDArray[np.float64]]]:
    """A cluster and its costs[from node, to node], from the lower level's nodes `inside` it."""
    if not nodes:
        return GraphCluster((), (), array("i")), np.empty((0, 0))
    parts = list(dict.fromkeys(edges[member].peers for member in inside))
    members = tuple(member for part in parts for member in part)
    number_of = {member: number for number, member in enumerate(members)}
    within, across = _within_parts(parts, edges), _across_parts(number_of, edges)
    ends = np.array([number_of[node] for node in nodes], np.intp)

    costs, next_hop = np.empty((len(nodes), len(nodes))), array("i")
    step = max(RELAXATIONS_AT_ONCE // within.costs.size, 1)
    for first in range(0, len(nodes), step):
        targets = ends[first : first + step]
        to_node = np.full((targets.size, len(members)), np.inf)
        hops = np.zeros(to_node.shape, np.intc)
        entered = np.arange(targets.size) * len(members) + targets
        to_node.ravel()[entered] = 0
        # An edge within a part is a cheapest path already, so the two kinds take turns.
        while entered.size:
            reached = _relax(entered, within, to_node, hops)
            entered = _relax(np.concatenate([entered, reached]), across, to_node, hops)
            yield
        costs[:, first : first + step] = to_node[:, ends].T
        next_hop.frombytes(hops.tobytes())
    return GraphCluster(nodes, members, next_hop), costs


def _within_parts(parts: Sequence[tuple[int, ...]], edges: Mapping[int, Edges]) -> _Arrivals:
    shape = sum(map(len, parts)), max(map(len, parts))
    arrivals = _Arrivals(np.zeros(shape, np.intp), np.full(shape, np.inf))
    first = 0
    for part in parts:
        size = len(part)
        rows = np.frombuffer(b"".join([edges[member].costs for member in part]))
        arrivals.sources[first : first + size, :size] = np.arange(first, first + size)
        arrivals.costs[first : first + size, :size] = rows.reshape(size, size).T
        first += size
    return arrivals


def _across_parts(number_of: Mapping[int, int], edges: Mapping[int, Edges]) -> _Arrivals:
    # Crossings come in pairs, so as many arrive at a node as leave it.
    shape = len(number_of), max(len(edges[member].crossings) for member in number_of)
    arrivals = _Arrivals(np.zeros(shape, np.intp), np.full(shape, np.inf))
    filled = [0] * len(number_of)
    for member, source in number_of.items():
        for neighbour, cost in edges[member].crossings:
            if (target := number_of.get(neighbour)) is not None:
                slot = target, filled[target]
                arrivals.sources[slot], arrivals.costs[slot] = source, cost
                filled[target] += 1
    return arrivals


def _relax(
    frontier: Indices, arrivals: _Arrivals, to_node: NDArray[np.float64], hops: NDArray[np.intc]
) -> Indices:
    """Carry the frontier's costs back along one kind of edge, and list what that improved.

    Both lists are flat positions in `to_node[node, member]`.
    """
    best = to_node.ravel()
    member = frontier % to_node.shape[1]
    sources = (arrivals.sources[member] + (frontier - member)[:, None]).ravel()
    offers = (arrivals.costs[member] + best[frontier][:, None]).ravel()
    better = np.flatnonzero(offers < best[sources])
    sources, offers = sources[better], offers[better]
    np.minimum.at(best, sources, offers)
    won = offers == best[sources]
    sources, via = sources[won], member[better[won] // arrivals.costs.shape[1]]
    hops.ravel()[sources] = via
    return np.compress(hops.ravel()[sources] == via, sources)  # of those that tied, one goes on
