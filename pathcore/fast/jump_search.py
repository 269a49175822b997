"""JPS+: A* along the jumps of a `JumpTable`, which is how `auto` searches once it has one."""

import math
from collections.abc import Callable
from heapq import heappop, heappush

from pathcore.core.events import DROP, EXPAND, GENERATE, NO_PARENT, RELAX, SCAN
from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.core.rounding import LONGEST_ROUTE
from pathcore.core.slices import Slices
from pathcore.errors import Message
from pathcore.fast.bands import NODES_FREED, emptied
from pathcore.fast.jump_table import IRREGULAR, JumpTable
from pathcore.fast.landmark_bounds import heuristic_in_units
from pathcore.fast.landmarks import Landmarks, lengths_for
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.fast.routes import Leg, raised_cells_met, result_of
from pathcore.fast.watch import Watch
from pathcore.world.graph import GridGraph
from pathcore.world.overlay import Overlay

JUMPS_A_SLICE = 48  # expansions
STARTS_OVER = Message("jps+", "That route meets a blocked or costlier cell, so it starts over.")


def jump_search(query: Query, table: JumpTable, landmarks: Landmarks) -> Slices[Result]:
    """Search as if no cell were blocked or made costlier, and again for those that were in the way.

    They only raise costs, so a cheapest route that meets none of the rest is still the cheapest.
    It gives up where it finds no route, and leaves that verdict to a search that prunes less.
    """
    overlay = query.graph
    graph = base = overlay.base or overlay
    straight, diagonal = lengths_for(base)
    lengths = straight / landmarks.unit, diagonal / landmarks.unit
    h = heuristic_in_units(query, landmarks)
    watch = Watch(table, query.shared.setdefault(Watch, []))
    yield from watch.add(query.targets)

    while last_leg := (yield from _cheapest_legs(query, graph, watch, h, lengths)):
        met = overlay.raised and raised_cells_met(overlay, last_leg) - graph.raised.keys()
        if not met:
            watch.end()
            return (yield from result_of(query, last_leg))
        graph = Overlay(base, graph.raised | {cell: overlay.raised[cell] for cell in met})
        yield from watch.add([cell + offset for cell in met for offset in (0, *base.offsets)])
        if query.trace:
            query.trace.phase("jps+", STARTS_OVER, fresh=True, function=jump_search)
    watch.end()
    return query.gave_up()


def _cheapest_legs(
    query: Query,
    graph: GridGraph,
    watch: Watch,
    h: Callable[[int], float],
    lengths: tuple[float, float],
) -> Slices[Leg | None]:
    """The last leg of the cheapest route on `graph`, with steps of these lengths.

    The `watch` has the targets and the cells round any raised ones.
    """
    start, targets, stats = query.start, query.targets, query.stats
    table, watched, special_moves = watch.table, watch.cells, watch.moves_from
    moves_for, scale = table.moves(lengths), lengths[0]
    record = query.trace.record if query.trace else None
    budget, inf = query.budget(), math.inf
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

    is_at_a_target = False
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
                    return None
                stats.expanded = already_expanded + expanded
                pause_at = min(expanded + JUMPS_A_SLICE, budget)
                yield
            expanded += 1
            if record:
                record(EXPAND, current)

            mask = onward[current]
            if mask == IRREGULAR or watched[current]:
                if is_at_a_target := current in targets:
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
    is_precise = so_far / scale < LONGEST_ROUTE * (graph.base or graph).cheapest
    return entry if is_at_a_target and is_precise else None
