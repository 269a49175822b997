"""The twin of A* and Dijkstra on a TurningProblem, for untraced runs.

Each cell that is reached gets a block of flat arrays: a place for each heading, and one for the
cheapest arrival of any. So nothing has to be rehashed on the way, or freed one by one at the end.
"""

from array import array
from heapq import heappop, heappush
from math import inf

import numpy as np

from pathcore.core.heuristics import Heuristic, heuristic_asked_for
from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.turning import ANY_WAY, headings_from, with_turn_costs

BLOCK, CHEAPEST = 10, 9
UNREACHED, NO_PARENTS = array("d", [inf] * BLOCK), array("i", [0] * BLOCK)


def best_first_with_turns(query: Query, heuristic: Heuristic) -> Slices[Result]:
    graph, stats, turn_cost, h = query.graph, query.stats, query.options.turn_cost, heuristic.at
    stride, costs, limit = graph.stride, graph.cost, stats.expanded + query.budget()
    by_parity = [[headings_from(graph, y * stride + x) for x in (0, 1)] for y in (0, 1)]

    block_of = np.zeros(graph.area, np.int32).data  # 0, an unused block, until a cell is reached
    g, came_from, cell_of = UNREACHED * 2, NO_PARENTS * 2, array("i", [0, query.start])
    block_of[query.start] = BLOCK
    g[BLOCK + ANY_WAY] = g[BLOCK + CHEAPEST] = 0.0
    frontier = [(0.0, 0, 0.0, BLOCK + ANY_WAY)]
    stats.generated += 1

    while frontier:
        _, _, so_far, state = heappop(frontier)
        if so_far > g[state]:
            continue  # an older entry for a state that was since reached more cheaply
        if stats.expanded >= limit:
            return query.gave_up()
        stats.expanded += 1
        if stats.expanded % (SLICE // 4) == 0:
            yield
        current, heading = cell_of[state // BLOCK], state % BLOCK
        if current in query.targets:
            path = [current]
            while state := came_from[state]:
                path.append(cell_of[state // BLOCK])
            yield
            return with_turn_costs(query, path[::-1])
        if heuristic.consistent:
            g[state] = -inf  # closed

        headings = by_parity[current // stride & 1][current % stride & 1]
        steps = graph.move_table[graph.moves[current]]
        if portals := graph.portals_from.get(current):
            steps = (*steps, *((end - current, cost, -1) for end, cost in portals))
        for offset, cost, direction in steps:
            there, onward = current + offset, headings.get(offset, ANY_WAY)
            if direction >= 0:
                cost *= costs[there]
                if graph.uphill_cost:
                    cost += graph.climbing_cost(current, there)
            if onward != heading and onward and heading:
                cost += turn_cost
            new_cost = so_far + cost
            if not (block := block_of[there]):
                block = block_of[there] = len(g)
                g += UNREACHED
                came_from += NO_PARENTS
                cell_of.append(there)
            if direction >= 0:
                if new_cost < (best := g[block + CHEAPEST]):
                    g[block + CHEAPEST] = new_cost
                elif new_cost >= best + turn_cost and new_cost != best:
                    continue
            if new_cost < g[block + onward]:
                g[block + onward], came_from[block + onward] = new_cost, state
                stats.generated += 1
                heappush(
                    frontier, (new_cost + h(there), -stats.generated, new_cost, block + onward)
                )
    return query.unreachable()


def astar(query: Query) -> Slices[Result]:
    return best_first_with_turns(query, heuristic_asked_for(query))


def dijkstra(query: Query) -> Slices[Result]:
    return best_first_with_turns(query, Heuristic(lambda cell: 0.0))
