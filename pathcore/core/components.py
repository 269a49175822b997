"""Connected components: which cells can reach which, so that "no path" needs no search.

They are valid for the graph that they were found on. After an edit they are found again.

Each row is cut into runs of cells that steps join, and runs that touch the row below are joined.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.query import known_table, table_of
from pathcore.core.slices import Slices, drain
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

SOUTH_EAST, SOUTH, SOUTH_WEST, WEST = 3, 4, 5, 6
AT_ONCE = 2**15  # cells or pairs between yields

Labels = NDArray[np.unsignedinteger]


class Components:
    """`labels`, by the graph's index, is 0 if blocked, and differs for cells that no route joins.

    Where some steps are one-way, equal labels do not promise a route.
    """

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self._label_of = labels.data

    def joins(self, start: int, targets: Iterable[int]) -> bool:
        """Whether they share a label. If they do not, no route joins them."""
        return self._label_of[start] in map(self._label_of.__getitem__, targets)


def find_components(graph: GridGraph) -> Slices[Components]:
    return Components((yield from _label(graph, np.bitwise_or, list(graph.portal_steps()))))


def components_of(graph: GridGraph) -> Slices[Components]:
    return table_of(graph, find_components)


def leads_to(graph: GridGraph, start: int, goal: int) -> bool:
    """Whether some route leads from one cell to the other."""
    if graph.is_reversible:
        known = known_table(graph, find_components) or drain(components_of(graph))
        return known.joins(start, (goal,)) and graph.cost_at(start) < BLOCKED
    labels, links = known_table(graph, _link) or drain(table_of(graph, _link))
    return labels.item(goal) in links.reached_from(labels.item(start))


def reachable_from(graph: GridGraph, index: int) -> NDArray[np.bool_]:
    """By the graph's index, the cells that can be reached from this one: none, if it is blocked."""
    return drain(reaching_from(graph, index))


def reaching_from(graph: GridGraph, index: int) -> Slices[NDArray[np.bool_]]:
    """`reachable_from`, in slices."""
    if graph.is_reversible:
        labels = (yield from components_of(graph)).labels
        reachable: NDArray[np.bool_] = (labels == labels[index]) & (labels != 0)
        return reachable
    labels, links = yield from table_of(graph, _link)
    is_reached = np.zeros(graph.area + 1, np.bool_)
    is_reached[list(links.reached_from(labels.item(index)))] = True
    reachable = np.empty(graph.area, np.bool_)
    for part in _parts(graph.area):
        reachable[part] = is_reached[labels[part]]
        yield
    return reachable


def regions_of(graph: GridGraph) -> Labels:
    """By index: 0 if blocked, or a number that two cells share just if each reaches the other."""
    if graph.is_reversible:
        return drain(components_of(graph)).labels
    labels, links = drain(table_of(graph, _link))
    region_of = links.strong_components(range(1, int(labels.max()) + 1))
    return np.array([0, *map(region_of.get, range(1, len(region_of) + 1))], np.uint32)[labels]


class _Links(dict[int, list[int]]):
    """From each label, those that a one-way step or a portal leads to."""

    _latest: tuple[int, set[int]] = 0, set()  # a run of questions is often from one place

    def reached_from(self, first: int) -> set[int]:
        source, reached = self._latest
        if source != first:
            reached = set(_flood(self, first, set()) if first else ())
            self._latest = first, reached
        return reached

    def strong_components(self, labels: Iterable[int]) -> dict[int, int]:
        """Kosaraju's algorithm: flood the reversed links, from whatever was finished last."""
        backward: dict[int, list[int]] = {}
        for label, onward in self.items():
            for other in onward:
                backward.setdefault(other, []).append(label)
        seen: set[int] = set()
        finished = [other for label in labels for other in _flood(self, label, seen)]
        seen = set()
        groups = filter(None, [_flood(backward, label, seen) for label in reversed(finished)])
        return {label: number for number, group in enumerate(groups, 1) for label in group}


def _flood(links: Mapping[int, list[int]], first: int, seen: set[int]) -> list[int]:
    """The labels not yet `seen` that depth-first search reaches, in the order it finishes them."""
    if first in seen:
        return []
    seen.add(first)
    finished, stack = [], [(first, iter(links.get(first, ())))]
    while stack:
        label = next((other for other in stack[-1][1] if other not in seen), 0)
        if label:
            seen.add(label)
            stack.append((label, iter(links.get(label, ()))))
        else:
            finished.append(stack.pop()[0])
    return finished


def _link(graph: GridGraph) -> Slices[tuple[Labels, _Links]]:
    """Labels by two-way steps alone, and the links between them."""
    labels = yield from _label(graph, np.bitwise_and, [])
    links = _Links()
    for here, there in graph.portal_steps():
        links.setdefault(int(labels[here]), []).append(int(labels[there]))
    moves, moves_in = graph.move_array.ravel(), graph.move_in_array.ravel()
    for part in _parts(graph.area, AT_ONCE // 4):
        one_way = moves[part] & ~moves_in[part]
        for direction, offset in enumerate(graph.offsets if one_way.any() else ()):
            cells = np.flatnonzero(one_way & 1 << direction) + part.start
            pairs = zip(labels[cells].tolist(), labels[cells + offset].tolist(), strict=True)
            for label, onward in set(pairs):
                links.setdefault(label, []).append(onward)
            yield
    return labels, links


def _label(graph: GridGraph, either_or_both: Any, portals: list[tuple[int, int]]) -> Slices[Labels]:
    """Label what is joined by portals, and by steps that go either way, or else both ways."""
    costs = graph.cost_array.ravel()
    moves_out, moves_in = graph.move_array.ravel(), graph.move_in_array.ravel()
    # Under the other rules, cells that a diagonal step joins are also joined by two straight ones.
    slips_through = graph.is_hex or graph.rule == "always" or graph.has_barriers
    downward = (SOUTH_EAST, SOUTH, SOUTH_WEST) if slips_through else (SOUTH,)

    moves, begins_run = np.empty(graph.area, np.uint8), np.empty(graph.area, np.bool_)
    run_of, count = np.empty(graph.area, np.int32), 0  # runs are numbered from 1
    for part in _parts(graph.area):
        moves[part] = either_or_both(moves_out[part], moves_in[part])
        passable = costs[part] < BLOCKED
        begins_run[part] = passable & (moves[part] & 1 << WEST == 0)
        runs = np.cumsum(begins_run[part], dtype=np.int32) + count
        run_of[part], count = runs * passable, int(runs[-1])
        yield

    ends = np.array(portals, np.intp).reshape(-1, 2)
    pairs = [(run_of[ends[:, 0]], run_of[ends[:, 1]])]
    for part in _parts(graph.area - graph.stride - 1):
        for direction in downward:
            offset = graph.offsets[direction]
            is_legal = moves[part] & 1 << direction != 0
            # A step is news unless the one beside it has joined the same two runs.
            is_news = begins_run[part] | begins_run[offset:][part]
            is_news[0] = True
            is_news[1:] |= ~is_legal[:-1]
            cells = np.flatnonzero(is_legal & is_news) + part.start
            pairs.append((run_of[cells], run_of[cells + offset]))
        yield

    root = yield from _roots(count + 1, pairs)
    numbers = np.cumsum(root == np.arange(count + 1, dtype=np.int32), dtype=np.int32) - 1
    yield
    label_of_run = numbers[root].astype(np.min_scalar_type(numbers[-1]))
    labels: Labels = np.empty(graph.area, label_of_run.dtype)
    for part in _parts(graph.area):
        yield
        labels[part] = label_of_run[run_of[part]]
    return labels


def _roots(count: int, pairs: list[tuple[Any, Any]]) -> Slices[NDArray[np.int32]]:
    """Union-find on arrays of pairs at once: for each item, the lowest that is joined to it."""
    root = np.arange(count, dtype=np.int32)
    while pairs := [(ones, others) for ones, others in pairs if ones.size]:
        for ones, others in pairs:
            np.minimum.at(root, np.maximum(ones, others), np.minimum(ones, others))
            yield
        for part in _parts(count):  # a root is never higher than its item, so low ones go first
            while not np.array_equal(above := root[root[part]], root[part]):
                root[part] = above
                yield
        for place, (ones, others) in enumerate(pairs):
            ones, others = root[ones], root[others]
            apart = ones != others
            pairs[place] = ones[apart], others[apart]
            yield
    return root


def _parts(size: int, at_once: int = AT_ONCE) -> Iterator[slice]:
    return (slice(first, min(first + at_once, size)) for first in range(0, size, at_once))
