"""Best-first search when turning costs something.

The cheapest way into a cell may face the wrong way for what comes next, so a node here is a
cell together with the heading on arrival. The first heading is free.
"""

import math
from heapq import heappop, heappush

from pathcore.core.heuristics import Estimate
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.trace import EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.world.rules import axial

State = tuple[int, object]  # a cell and a heading


def best_first_with_turns(query: Query, estimate: Estimate) -> Slices[Result]:
    graph, stats, trace = query.graph, query.stats, query.trace
    turn_cost = query.options.turn_cost

    def heading_of(here: int, there: int) -> object:
        if not graph.is_hex:
            return there - here
        (q, r), (to_q, to_r) = (axial(graph.rule, *graph.cell(end)) for end in (here, there))
        return to_q - q, to_r - r

    start: State = (query.start, None)
    cost_so_far = {start: 0.0}
    came_from: dict[State, State] = {}
    cheapest_into = {query.start: 0.0}
    h = estimate.at(query.start)
    frontier = [(h, 0, 0.0, start)]
    stats.generated += 1
    if trace:
        trace.record(GENERATE, query.start, NO_PARENT, 0.0, h, h)

    while frontier:
        _, _, so_far, state = heappop(frontier)
        if so_far > cost_so_far[state]:
            continue
        if query.budget() <= 0:
            return query.gave_up()
        stats.expanded += 1
        if stats.expanded % (SLICE // 4) == 0:
            yield
        current, heading = state
        if trace:
            trace.record(EXPAND, current)
        if current in query.targets:
            path = [current]
            while state in came_from:
                state = came_from[state]
                path.append(state[0])
            result = query.found(path[::-1])
            result.cost += turn_cost * result.turns
            return result

        for offset, length, _ in graph.move_table[graph.moves[current]]:
            neighbour = current + offset
            new_heading = heading_of(current, neighbour)
            new_cost = so_far + length * graph.cost[neighbour]
            if heading is not None and new_heading != heading:
                new_cost += turn_cost
            best = cheapest_into.get(neighbour, math.inf)
            if new_cost >= best + turn_cost:
                continue  # arriving the cheapest way and turning there is no worse
            next_state = (neighbour, new_heading)
            if new_cost < cost_so_far.get(next_state, math.inf):
                cost_so_far[next_state], came_from[next_state] = new_cost, state
                cheapest_into[neighbour] = min(best, new_cost)
                h = estimate.at(neighbour)
                stats.generated += 1
                heappush(frontier, (new_cost + h, -stats.generated, new_cost, next_state))
                if trace:
                    event = RELAX if new_cost < best < math.inf else GENERATE
                    trace.record(event, neighbour, current, new_cost, h, new_cost + h)
    return query.unreachable()
