import math
from heapq import heappop, heappush

from hypothesis import given, settings

from pathcore import Grid, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.world.rules import DIAGONAL, DIRECTIONS
from tests import oracle
from tests.maps import problems


def by_hand(costs, rule, start, goal):
    """The order of Dijkstra's expansions under the documented tie rule, trying every move."""
    order, cost_so_far, queue, queued = [], {start: 0.0}, [(0.0, 0, start)], 0
    while queue and goal not in order:
        so_far, _, (x, y) = heappop(queue)
        if (x, y) in order:
            continue
        order.append((x, y))
        for dx, dy in DIRECTIONS:
            there = x + dx, y + dy
            if oracle.step_cost(costs, rule, (x, y), there) < math.inf:
                length = DIAGONAL if dx and dy and "-" not in rule else 1
                cost = so_far + length * costs[there[::-1]]
                if cost < cost_so_far.get(there, math.inf):
                    cost_so_far[there], queued = cost, queued + 1
                    heappush(queue, (cost, -queued, there))
    return order


@settings(max_examples=150)
@given(problems(ANY_RULE))
def test_skipping_useless_moves_leaves_the_documented_order(problem):
    ends = problem.start, problem.goal
    result = find_path(problem.grid, *ends, "dijkstra", trace=True, **problem.options)
    if problem.start != problem.goal:
        assert result.trace.expansions() == by_hand(problem.costs, problem.rule, *ends)


def test_astar_expands_only_its_path_on_open_ground():
    result = find_path(Grid(900, 300), (0, 0), (899, 299), "astar")
    assert result.stats.expanded == len(result.cells)
