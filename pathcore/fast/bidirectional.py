"""The loop behind A* from both ends: `bidirectional`, and `auto` on noise and mixed costs.

The first cell that both halves reach need not be on the cheapest route. They share one estimate,
added to the keys of one and taken from those of the other. So when their lowest keys together
reach the cost of the best route seen, no cheaper route is left.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import BACKWARD, EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.fast.buffers import SearchBuffers, borrowed
from pathcore.fast.pruning import Pruning


class Balance(NamedTuple):
    """Half of (estimate to the goal − estimate from the start), and how far out it may be."""

    at: Callable[[int], float]
    error: float = 0.0


class Pace(NamedTuple):
    turn: int  # cells that one half takes from its queue before the other has its turn
    keys_a_step: int  # keys are rounded down to this fraction of a step


STRICT = Pace(turn=1, keys_a_step=2**32)  # as it would be worked by hand
QUICK = Pace(turn=32, keys_a_step=32)  # many cells share a key, which spares the heap


def both_ways(
    query: Query,
    balance: Balance,
    pruning: Pruning,
    pace: Pace = STRICT,
    patience: float = math.inf,
) -> Slices[Result]:
    """Search for the one target, giving up after `patience` expansions."""
    graph, stats, start = query.graph, query.stats, query.start
    (goal,) = query.targets
    stop_at = stats.expanded + min(query.budget(), patience)
    shared = _Shared(query, pruning, balance.at, pace, stop_at)

    with borrowed(graph) as outward, borrowed(graph) as inward:
        outward.begin(start)
        inward.begin(goal)
        halves = _half(shared, outward, inward, False), _half(shared, inward, outward, True)
        for turn, (ahead, behind) in enumerate(zip(*halves, strict=True), 1):
            is_settled = ahead + behind >= shared.best_cost + balance.error
            if is_settled or stats.expanded == shared.stop_at:
                break
            if turn * pace.turn % (SLICE // 2) == 0:
                yield

        stats.generated += len(outward.touched) + len(inward.touched)
        if not is_settled:
            return query.gave_up()
        if shared.best_cost == math.inf:
            return query.unreachable()
        first_half = outward.path_to(shared.meeting, start, graph)
        second_half = inward.path_to(shared.meeting, goal, graph)
    return query.found(first_half + second_half[-2::-1])


@dataclass
class _Shared:
    query: Query
    pruning: Pruning
    steer: Callable[[int], float]
    pace: Pace
    stop_at: float  # the count of expansions at which to give up
    best_cost: float = math.inf
    meeting: int = NO_PARENT  # a cell of the best route, which both halves have reached


def _half(
    shared: _Shared, own: SearchBuffers, other: SearchBuffers, backward: bool
) -> Iterator[float]:
    """Take one turn at each call, and give the lowest key still queued."""
    query, steer, (masks, onward, _) = shared.query, shared.steer, shared.pruning
    cost, stats, inf = query.graph.cost, query.stats, math.inf
    cost_so_far, arrived_by, is_queued = own.cost_so_far, own.arrived_by, own.is_queued
    cost_beyond, touch = other.cost_so_far, own.touched.append
    record = query.trace.record if query.trace else None
    sign, marker = (-1.0, BACKWARD) if backward else (1.0, 0)
    grain = max(query.graph.cheapest / shared.pace.keys_a_step, math.ulp(0))

    (source,) = own.touched
    h = sign * steer(source)
    key = h - h % grain
    frontier, lowest_first = {key: [source]}, [key]
    if record:
        record(GENERATE + marker, source, NO_PARENT, 0.0, h, key)

    while True:
        expanded = 0
        for _ in range(int(min(shared.pace.turn, shared.stop_at - stats.expanded))):
            if not lowest_first:
                break
            stack = frontier[lowest_first[0]]
            current = stack.pop()
            if not stack:
                del frontier[heappop(lowest_first)]
            if not is_queued[current]:
                continue  # an older entry for a cell that was since reached more cheaply
            is_queued[current] = False
            expanded += 1
            if record:
                record(EXPAND + marker, current)

            so_far, own_cost = cost_so_far[current], cost[current]
            for offset, length, direction in onward[arrived_by[current]][masks[current]]:
                neighbour = current + offset
                # The unit will walk the backward half in reverse, entering the cell left here.
                new_cost = so_far + length * (own_cost if backward else cost[neighbour])
                if new_cost < cost_so_far[neighbour]:
                    h = sign * steer(neighbour)
                    key = new_cost + h
                    key -= key % grain
                    if record:
                        event = GENERATE if cost_so_far[neighbour] == inf else RELAX
                        record(event + marker, neighbour, current, new_cost, h, key)
                    cost_so_far[neighbour] = new_cost
                    arrived_by[neighbour] = direction
                    is_queued[neighbour] = True
                    touch(neighbour)
                    if key in frontier:
                        frontier[key].append(neighbour)
                    else:
                        frontier[key] = [neighbour]
                        heappush(lowest_first, key)
                    if new_cost + cost_beyond[neighbour] < shared.best_cost:
                        shared.best_cost = new_cost + cost_beyond[neighbour]
                        shared.meeting = neighbour
        stats.expanded += expanded
        yield lowest_first[0] if lowest_first else inf
