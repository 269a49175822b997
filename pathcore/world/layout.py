"""Where to draw the nodes of a graph that does not say.

Nodes should be as far apart as the number of edges between them. Multidimensional scaling from a
few pivots gives a rough picture (Brandes and Pich, 2006), and on a small graph stress majorization
then refines it (Gansner, Koren and North, 2004).
"""

from collections.abc import Hashable, Iterable, Mapping
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Point

SPACING = 100.0  # between the ends of an edge, unless given positions say otherwise
MOST_REFINED = 150  # nodes
PIVOTS, ROUNDS, TRIES = 12, 120, 8

Points = NDArray[np.float64]  # a row of x and y for each node


def laid_out(
    nodes: list[Hashable], edges: Iterable[tuple[Any, Any]], given: Mapping[Any, Point]
) -> dict[Hashable, Point]:
    """A position for every node. The `given` ones stay where they are."""
    if len(given) == len(nodes):
        return {node: given[node] for node in nodes}
    numbers = {node: number for number, node in enumerate(nodes)}
    ends = np.array([(numbers[a], numbers[b]) for a, b in edges], np.intp).reshape(-1, 2)
    is_free = np.array([node not in given for node in nodes])
    points = np.array([given.get(node, (0, 0)) for node in nodes], np.float64)
    spacing = spacing_of(points[~is_free], points[ends[~is_free[ends].any(axis=1)]])

    is_small = len(nodes) <= MOST_REFINED
    hops = _hops_from_pivots(len(nodes), ends, len(nodes) if is_small else PIVOTS) * spacing
    middle = points[~is_free].mean(axis=0) if given else 0
    points[is_free] = (_scaled(hops) + middle)[is_free]
    if is_small:  # the result depends on the start, so it takes the best of a few
        gauss = Random(0).gauss  # the page has no numpy.random
        shakes = np.reshape([gauss(0, spacing) for _ in range(TRIES * points.size)], (TRIES, -1, 2))
        shakes[0] /= 100
        tries = shakes[: TRIES if len(nodes) < 40 else 1] * is_free[:, None]
        points = min(_refined(points + tries, hops, is_free), key=lambda each: _stress(each, hops))
    if not given:
        points = _level(points)
    return {
        node: given.get(node) or (x, y) for node, (x, y) in zip(nodes, points.tolist(), strict=True)
    }


def spacing_of(points: Points, segments: NDArray[np.float64]) -> float:
    """The usual length of an edge, from `segments[edge, end]`, or else the room between points."""
    lengths = np.hypot(*(segments[:, 0] - segments[:, 1]).T)
    if lengths.any():
        return float(np.median(lengths[lengths > 0]))
    return float(np.ptp(points, axis=0).max() / len(points) ** 0.5 if len(points) else 0) or SPACING


def _hops_from_pivots(count: int, ends: NDArray[np.intp], pivots: int) -> NDArray[np.float64]:
    """[pivot, node]. With fewer pivots than nodes, each is the node farthest from those before."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for a, b in ends.tolist():
        neighbours[a].append(b)
        neighbours[b].append(a)
    rows: list[list[float]] = []
    for pivot in range(pivots):
        source = pivot if pivots == count or not rows else int(np.min(rows, axis=0).argmax())
        hops, frontier = [np.inf] * count, [source]
        hops[source] = 0
        for node in frontier:  # which grows: breadth-first search
            for other in neighbours[node]:
                if hops[other] == np.inf:
                    hops[other] = hops[node] + 1
                    frontier.append(other)
        rows.append(hops)
    table = np.array(rows)
    table[table == np.inf] = table.max(where=table < np.inf, initial=1) * 0.75 + 1  # other parts
    return table


def _scaled(hops: NDArray[np.float64]) -> Points:
    """The two directions in which the nodes' distances to the pivots differ most."""
    squares = hops.T**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    points: Points = centred @ axes[:, [0, min(1, len(axes) - 1)]]
    return points * float(hops.max() / max(np.ptp(points[:, 0]), 1e-9))


def _refined(points: Points, hops: NDArray[np.float64], is_free: NDArray[np.bool_]) -> Points:
    """In each of some tries, move each free node to where the others would like it on average."""
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)[..., None]
    for _ in range(ROUNDS if len(hops) > 1 else 0):
        apart = points[:, :, None] - points[:, None]
        stretch = hops / np.maximum(np.hypot(apart[..., 0], apart[..., 1]), 1e-9)
        wanted = points[:, None] + apart * stretch[..., None]
        mean = (wanted * weights).sum(axis=2) / weights.sum(axis=1)
        points = np.where(is_free[:, None], points + 0.8 * (mean - points), points)
    return points


def _stress(points: Points, hops: NDArray[np.float64]) -> float:
    apart = np.hypot(*(points[:, None] - points).T)
    return round(float(((apart[hops > 0] / hops[hops > 0] - 1) ** 2).sum()), 3)


def _level(points: Points) -> Points:
    """Turned to be as wide as it can, with the first node on the left and the second above it."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    turned *= np.where([turned[0, 0] > 0, turned[min(1, len(turned) - 1), 1] < 0], -1, 1)
    levelled: Points = (turned - turned.min(axis=0)).round()
    return levelled
