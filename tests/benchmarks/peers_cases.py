"""The parts of `peers.py` beyond prepared queries. Each gives a Markdown table."""

import math
import re
from concurrent.futures import ProcessPoolExecutor
from heapq import heappop, heappush
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import dijkstra

from pathcore import Grid, Pathfinder
from pathcore.api.field import distance_field
from tests.benchmarks.common import (
    PathfindingPeer,
    check,
    load_map,
    load_rows,
    markdown_table,
    mean_ms,
    spread,
)
from tests.benchmarks.peers_libraries import LIBRARIES, Scipy, UnpreparedAuto, check_routes
from tests.benchmarks.peers_maps import generated, noise, pairs_on, with_patches


def published_lengths(folder):
    """100 rows of each map, by `jps`, by `auto` as its tables grow, and by `auto` prepared."""
    table = []
    for file in sorted(folder.glob("*.map")):
        grid, rows = load_map(folder, file.stem), load_rows(folder, file.stem, 100)
        finders = [Pathfinder(grid.copy(), name) for name in ("jps", "auto", "auto")]
        finders[-1].prepare()
        for finder in finders:
            for row in rows:
                cost = finder.find(row.start, row.goal).cost
                check(row.agrees(cost), f"{finder.algorithm.name} gives {cost} for {row}")
        table.append([file.stem, len(rows), "all"])
    return markdown_table(["Map", "Rows", "Published length found"], table)


def first_answer(works):
    table = []
    for work in works:
        pairs, judge = spread(work.pairs, 5), Scipy(work.costs)
        optima, times = [judge.optimum(*pair) for pair in pairs], []
        for library in (UnpreparedAuto, PathfindingPeer):
            ms, routes = mean_ms(
                lambda *ends, make=library, costs=work.costs: make(costs).find(*ends), pairs
            )
            check_routes(library.__name__, work.costs, pairs, routes, optima)
            times.append(ms)
        table.append([work.name, *times, times[1] / times[0]])
    return markdown_table(
        ["From array to answer, ms", "auto", "pathfinding", "Times faster"], table
    )


def whole_fields(works):
    table = []
    for work in works:
        grid, goal, judge = Grid.from_costs(work.costs), work.pairs[-1][1], Scipy(work.costs)
        towards = judge.graph.T.tocsr()
        ours, [field] = mean_ms(distance_field, [(grid, goal)], repeats=3)
        scipy, [expected] = mean_ms(dijkstra, [(towards, True, judge.node(goal))], repeats=3)
        lists = [part.tolist() for part in (towards.indptr, towards.indices, towards.data)]
        heap, [by_heap] = mean_ms(_heap_field, [(*lists, judge.node(goal))])
        for answer in (field.costs.ravel(), by_heap):
            check(np.allclose(answer, expected, rtol=1e-12), f"the field on {work.name}")
        table.append([work.name, ours, scipy, heap])
    return markdown_table(["A whole field, ms", "distance_field", "scipy", "A Python heap"], table)


def _heap_field(first_edge, heads, weights, source):
    """Dijkstra's algorithm at its quickest in plain Python: on edge lists made beforehand."""
    costs, queue = [math.inf] * (len(first_edge) - 1), [(0.0, source)]
    costs[source] = 0.0
    while queue:
        so_far, node = heappop(queue)
        if so_far == costs[node]:
            for edge in range(first_edge[node], first_edge[node + 1]):
                head, cost = heads[edge], so_far + weights[edge]
                if cost < costs[head]:
                    costs[head] = cost
                    heappush(queue, (cost, head))
    return costs


def memory():
    """The peak growth of a fresh process while it sets up and answers. Linux only."""
    rooms = generated("rooms", 1024)
    maps = {"rooms": rooms, "noise 20%": noise(0.2, 1024), "rooms 1–5": with_patches(rooms)}
    libraries = {"auto, first answer": UnpreparedAuto, **LIBRARIES}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table = [
            [name]
            + [
                pool.submit(_peak_mb, library, costs, pairs_on(costs, 3)).result()
                for costs in maps.values()
            ]
            for name, library in libraries.items()
        ]
    return markdown_table(["Peak at 1024 × 1024, MB", *maps], table)


def _peak_mb(library, costs, pairs):
    def status_mb(name):
        status = Path("/proc/self/status").read_text()
        return int(re.search(rf"{name}:\s*(\d+)", status)[1]) * 1024 / 1e6

    library(np.ones((3, 3))).find((0, 0), (2, 2))  # imports
    before = status_mb("VmRSS")
    finder = library(costs)
    for pair in pairs if library is LIBRARIES["auto"] else pairs[-1:]:
        finder.find(*pair)
    return status_mb("VmHWM") - before
