"""JPS+: A* along the jumps of a `JumpTable`, which is how `auto` searches once it has one.

The table knows nothing of this query's targets, or of its blocked and costlier cells. So the
search watches for those, and for the straight rays of cells that lead into them.
"""

import math
from collections.abc import Sequence
from heapq import heappop, heappush

from pathcore.core.query import Query, Slices
from pathcore.core.trace import DROP, EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.fast.jump_table import IRREGULAR, WITH_MOVE, JumpTable, Move
from pathcore.fast.landmark_bounds import Guide
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.fast.routes import Leg
from pathcore.world.graph import GridGraph

JUMPS_A_SLICE = 96  # expansions
STOPS_A_SLICE = 32
LONGEST_ROUTE = 2**32  # in cheapest steps: past this, rounding could mislead the pruning

STOP = 255  # in `watched`, where a cell on rays has the mask of their directions


class GaveUp(Exception):
    """The budget ran out, or the costs range too widely for pruning."""


def jump_search(
    query: Query, graph: GridGraph, table: JumpTable, guide: Guide
) -> Slices[Leg | None]:
    """The last leg of the cheapest route on `graph`, if there is one. It may raise GaveUp.

    Costs are in the guide's units.
    """
    start, targets, stats = query.start, query.targets, query.stats
    watched = table.blank_map()
    marked = yield from _mark_stops_and_rays(watched, table, graph, targets)
    moves_for, h, known_h, scale = table.moves(guide.lengths), guide.at, guide.known, guide.scale
    record = query.trace.record if query.trace else None
    budget, inf = query.budget(), math.inf
    expanded, generated, already_expanded = 0, 1, stats.expanded
    pause_at = min(JUMPS_A_SLICE, budget)

    cost_so_far = {start: 0.0}
    best_cost = cost_so_far.get
    # Many cells share an f, so the heap holds each f once, and a stack holds the legs to its cells.
    f = float(h(start))
    frontier: dict[float, list[Leg]] = {f: [(start, 0.0, table.onward[NO_ARRIVAL], 0, None)]}
    lowest_first, stack_at = [f], frontier.get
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
                known_h = yield from guide.tabling(generated, entry[0])
                yield
            expanded += 1
            if record:
                record(EXPAND, current)

            mask = onward[current]
            if mask == IRREGULAR or watched[current]:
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
                    while onward[point] == bit and not watched[point]:
                        point += offset
                        new_cost += length * entering[point]
                if new_cost < best_cost(point, inf):
                    if onward[point] or watched[point]:
                        f = new_cost + ((known_h and known_h[point]) or h(point))
                        if record:
                            event = RELAX if point in cost_so_far else GENERATE
                            if point != current + offset:
                                record(SCAN, point, current)
                            g, key = new_cost / scale, f / scale
                            record(event, point, current, g, key - g, key)
                        generated += 1
                        if ties := stack_at(f):
                            ties.append((point, new_cost, onward, offset, entry))
                        else:
                            frontier[f] = [(point, new_cost, onward, offset, entry)]
                            heappush(lowest_first, f)
                    elif record and point in cost_so_far:
                        record(DROP, point)  # a dead end, by the best way here
                    cost_so_far[point] = new_cost
    finally:
        stats.expanded = already_expanded + expanded
        stats.generated += generated
    for cells, count in marked:
        watched[cells] = bytes(count)
    table.blank_maps.append(watched)
    if so_far > LONGEST_ROUTE * scale * graph.cheapest:
        raise GaveUp
    return entry if current in targets else None


def _mark_stops_and_rays(
    watched: bytearray, table: JumpTable, graph: GridGraph, targets: frozenset[int]
) -> Slices[list[tuple[slice, int]]]:
    """The stops are the targets and the cells round the raised ones. Give all that was marked."""
    stops, marked = targets, []
    if graph.raised:
        stops |= {cell + offset for cell in graph.raised for offset in (0, *graph.offsets)}
    for count, stop in enumerate(stops, 1):
        watched[stop] = STOP
        marked.append((slice(stop, stop + 1), 1))
        for direction, ray, length in table.rays_into(stop, stops):
            watched[ray] = watched[ray].translate(WITH_MOVE[direction])
            marked.append((ray, length))
        if count % STOPS_A_SLICE == 0:
            yield
    return marked


def _special_moves(
    cell: int, mask: int, watched: bytearray, table: JumpTable, graph: GridGraph, guide: Guide
) -> Sequence[Move]:
    """The moves from a cell that is watched or irregular, or from a start that has all eight."""
    rays = watched[cell]
    if rays == STOP or table.onward[0][cell] == IRREGULAR:
        # Single steps, each with its own cost, and a bit that no mask has so that it stops.
        rows, anywhere = table.onward_by_offset, table.onward[NO_ARRIVAL]
        if cell in graph.portals_from:
            rows = {}
        return [
            (end - cell, guide.scale, None, rows.get(end - cell, anywhere), {end: cost}, -1)
            for end, cost in graph.successors(cell)
        ]
    moves_for = table.moves(guide.lengths)
    moves = moves_for[mask & ~rays]
    for offset, length, distance, onward, entering, bit in moves_for[rays]:
        steps = distance[cell]  # type: ignore[index]
        sooner = watched[cell : cell + steps * offset : offset].find(STOP)
        moves += ((offset, length, {cell: sooner if sooner > 0 else steps}, onward, entering, bit),)
    return moves
