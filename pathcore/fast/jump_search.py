"""JPS+: A* along the jumps of a `JumpTable`, which is how `auto` searches once it has one."""

import math
from heapq import heappop, heappush

from pathcore.algorithms.jps import LONGEST_ROUTE
from pathcore.core.query import Query, Slices
from pathcore.core.trace import DROP, EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.fast.bands import NODES_FREED, emptied
from pathcore.fast.jump_table import IRREGULAR
from pathcore.fast.landmark_bounds import Guide
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.fast.routes import Leg
from pathcore.fast.watch import Watch
from pathcore.world.graph import GridGraph

JUMPS_A_SLICE = 48  # expansions


class GaveUp(Exception):
    """The budget or the expansion limit was reached, or the costs range too widely for pruning."""


def jump_search(
    query: Query, graph: GridGraph, watch: Watch, guide: Guide, expansion_limit: float
) -> Slices[Leg | None]:
    """The last leg of the cheapest route on `graph`, if there is one. It may raise GaveUp.

    The `watch` has the targets and the cells round any raised ones. Costs are in the guide's units.
    """
    start, targets, stats = query.start, query.targets, query.stats
    table, watched, special_moves = watch.table, watch.cells, watch.moves_from
    moves_for, h, scale = table.moves(guide.lengths), guide.at, guide.scale
    record = query.trace.record if query.trace else None
    budget, inf = min(query.budget(), expansion_limit - stats.expanded), math.inf
    expanded, generated, already_expanded = 0, 1, stats.expanded
    pause_at = min(JUMPS_A_SLICE, budget)

    cost_so_far = {start: 0.0}
    best_cost = cost_so_far.get
    # Many cells share an f, so the heap holds each f once, and a stack holds the legs to its cells.
    # The stack of the lowest f is out of the heap while it lasts.
    lowest = float(h(start))
    stack: list[Leg] = [(start, 0.0, table.onward[NO_ARRIVAL], 0, None)]
    frontier: dict[float, list[Leg]] = {}
    lowest_first: list[float] = []
    stack_at = frontier.get
    if record:
        record(GENERATE, start, NO_PARENT, 0.0, lowest / scale, lowest / scale)

    try:
        while stack or lowest_first:
            if not stack:
                lowest = heappop(lowest_first)
                stack = frontier.pop(lowest)
            entry = stack.pop()
            current, so_far, onward, _, _ = entry
            if so_far > cost_so_far[current]:
                continue  # an older entry for a cell that was since reached more cheaply

            if expanded == pause_at:
                if expanded == budget:
                    raise GaveUp
                stats.expanded = already_expanded + expanded
                pause_at = min(expanded + JUMPS_A_SLICE, budget)
                yield
            expanded += 1
            if record:
                record(EXPAND, current)

            mask = onward[current]
            if mask == IRREGULAR or watched[current]:
                if current in targets:
                    break
                moves = special_moves(entry, graph, moves_for, scale)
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
                        f = new_cost + h(point)
                        if record:
                            event = RELAX if point in cost_so_far else GENERATE
                            if point != current + offset:
                                record(SCAN, point, current)
                            g, key = new_cost / scale, max(f, lowest) / scale
                            record(event, point, current, g, key - g, key)
                        generated += 1
                        if f <= lowest:
                            stack.append((point, new_cost, onward, offset, entry))
                        elif ties := stack_at(f):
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
    if generated > 4 * NODES_FREED:
        yield from emptied(frontier, cost_so_far, lowest_first)
    if so_far > LONGEST_ROUTE * scale * graph.cheapest:
        raise GaveUp
    return entry if current in targets else None
