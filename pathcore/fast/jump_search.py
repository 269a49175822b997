"""JPS+: A* along the jumps of a `JumpTable`, which is how `auto` searches once it has one.

The table knows nothing of this query's targets, or of its blocked and costlier cells. So the
search watches for those, and for the straight rays of cells that lead into them.
"""

import math
from collections.abc import Sequence
from heapq import heappop, heappush

from pathcore.core.query import Query, Slices
from pathcore.core.trace import DROP, EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.fast.jump_table import IRREGULAR, JumpTable, Move
from pathcore.fast.landmark_bounds import Guide
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.fast.routes import Leg
from pathcore.world.graph import GridGraph

JUMPS_A_SLICE = 128  # expansions
STOPS_A_SLICE = 32
LONGEST_ROUTE = 2**32  # in cheapest steps: past this, rounding could mislead the pruning

Watched = dict[int, tuple[int, int] | None]  # a ray's direction and end, or None at a stop


class GaveUp(Exception):
    """The budget ran out, or the costs range too widely for pruning."""


def jump_search(
    query: Query, graph: GridGraph, table: JumpTable, guide: Guide
) -> Slices[Leg | None]:
    """The last leg of the cheapest route on `graph`, if there is one. It may raise GaveUp.

    Costs are in the guide's units.
    """
    start, targets, stats = query.start, query.targets, query.stats
    watched = yield from _watched_cells(table, graph, targets)
    moves_for, h, known_h, scale = table.moves(guide.lengths), guide.at, guide.known, guide.scale
    record = query.trace.record if query.trace else None
    budget, inf = query.budget(), math.inf
    expanded, generated, already_expanded = 0, 1, stats.expanded
    pause_at = min(JUMPS_A_SLICE, budget)

    cost_so_far = {start: 0.0}
    best_cost = cost_so_far.get
    # Many cells share an f, so the heap holds each f once, and a stack holds the legs to its cells.
    f = float(h(start))
    frontier: dict[float, list[Leg]] = {f: [(start, 0.0, table.onward_rows[NO_ARRIVAL], 0, None)]}
    lowest_first = [f]
    if record:
        record(GENERATE, start, NO_PARENT, 0.0, f / scale, f / scale)

    try:
        while lowest_first:
            stack = frontier[lowest_first[0]]
            entry = stack.pop()
            if not stack:
                del frontier[heappop(lowest_first)]
            current, so_far, onward, _, _ = entry
            if so_far > cost_so_far[current]:
                continue  # an older entry for a cell that was since reached more cheaply

            if expanded == pause_at:
                if expanded == budget:
                    raise GaveUp
                stats.expanded = already_expanded + expanded
                pause_at = min(expanded + JUMPS_A_SLICE, budget)
                known_h = yield from guide.after(generated)
                yield
            expanded += 1
            if record:
                record(EXPAND, current)

            mask = onward[current]
            if mask == IRREGULAR or current in watched:
                if current in targets:
                    break
                moves = _special_moves(current, mask, watched, table, graph, guide)
            else:
                moves = moves_for[mask]
            for offset, length, distance, onward, entering, bit in moves:
                if distance:
                    steps = distance[current]
                    point = current + steps * offset
                    new_cost = so_far + steps * length * entering[point]
                else:
                    point = current + offset
                    new_cost = so_far + length * entering[point]
                    while onward[point] == bit and point not in watched:
                        point += offset
                        new_cost += length * entering[point]
                if new_cost < best_cost(point, inf):
                    if onward[point] or point in watched:
                        f = new_cost + (known_h[point] or h(point))
                        if record:
                            event = RELAX if point in cost_so_far else GENERATE
                            if point != current + offset:
                                record(SCAN, point, current)
                            g, key = new_cost / scale, f / scale
                            record(event, point, current, g, key - g, key)
                        generated += 1
                        if f in frontier:
                            frontier[f].append((point, new_cost, onward, offset, entry))
                        else:
                            frontier[f] = [(point, new_cost, onward, offset, entry)]
                            heappush(lowest_first, f)
                    elif record and point in cost_so_far:
                        record(DROP, point)  # a dead end, by the best way here
                    cost_so_far[point] = new_cost
    finally:
        stats.expanded = already_expanded + expanded
        stats.generated += generated
    if so_far > LONGEST_ROUTE * scale * graph.cheapest:
        raise GaveUp
    return entry if current in targets else None


def _watched_cells(table: JumpTable, graph: GridGraph, targets: frozenset[int]) -> Slices[Watched]:
    """The stops, which are the targets and the cells round the raised ones, and their rays."""
    stops = targets
    if graph.raised:
        stops |= {cell + offset for cell in graph.raised for offset in (0, *graph.offsets)}
    watched: Watched = dict.fromkeys(stops)
    for count, stop in enumerate(stops, 1):
        if graph.stride < stop < graph.area - graph.stride:
            for direction, ray in table.rays_into(stop, stops):
                crossed = () if len(stops) == 1 else watched.keys() & ray
                watched.update(dict.fromkeys(ray, (direction, stop)))
                if crossed:
                    watched.update(dict.fromkeys(crossed))
        if count % STOPS_A_SLICE == 0:
            yield
    return watched


def _special_moves(
    cell: int, mask: int, watched: Watched, table: JumpTable, graph: GridGraph, guide: Guide
) -> Sequence[Move]:
    """The moves from a cell that is watched or irregular, or a start with all eight."""
    moves_for, ray = table.moves(guide.lengths), watched.get(cell, ())
    if ray is None or table.onward_rows[0][cell] == IRREGULAR:
        # Single steps, each with its own cost, and a bit that no mask has so that it stops.
        rows = table.onward_by_offset
        anywhere = table.onward_rows[NO_ARRIVAL]
        has_portals = cell in graph.portals_from
        return [
            (
                end - cell,
                guide.scale,
                None,
                anywhere if has_portals else rows[end - cell],
                {end: cost},
                -1,
            )
            for end, cost in graph.successors(cell)
        ]
    if not ray:
        return moves_for[mask]
    direction, stop = ray
    ((offset, length, _, onward, entering, bit),) = moves_for[1 << direction]
    along_the_ray = offset, length, {cell: (stop - cell) // offset}, onward, entering, bit
    return (*moves_for[mask & ~bit], along_the_ray)
