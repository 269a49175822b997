import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import Event, Grid, Pathfinder, UnsupportedError, find_path
from pathcore.core.options import Options
from pathcore.core.query import Query, drain
from pathcore.fast.jump_tables import build_jumps, known_jumps, scanners, stops_of
from pathcore.world.graph import graph_for
from pathcore.world.rules import DIAGONAL_RULES
from tests import oracle
from tests.large_maps import START, costs_of, goals_on, grid_and_options
from tests.maps import cells_of, problems

uniform_problems = problems(DIAGONAL_RULES, mixed_costs=False)


@settings(max_examples=100)
@given(uniform_problems)
def test_it_is_optimal_to_every_cell(problem):
    best = oracle.costs_from(problem.costs, problem.rule, problem.start)
    finder = Pathfinder(problem.grid, "jps", **problem.options)
    costs = [finder.find(problem.start, (x, y)).cost for y, x in np.ndindex(best.shape)]
    np.testing.assert_allclose(costs, best.ravel())


@given(uniform_problems, st.data())
def test_repaired_scans_agree_with_a_fresh_jump_table(problem, data):
    grid = problem.grid
    stops_of(graph_for(grid, problem.rule))
    for brush in ("wall", problem.palette[0]):
        grid.paint(data.draw(st.lists(cells_of(grid), max_size=2)), brush)
        graph, fresh = graph_for(grid, problem.rule), graph_for(grid.copy(), problem.rule)
        drain(build_jumps(fresh))
        query = Query(graph=graph, options=Options(), start=0, goals=(), targets=frozenset())
        cells = np.flatnonzero(graph.cost_array < math.inf).tolist()
        for direction, scan in scanners(query, stops_of(graph)).items():
            look_up = known_jumps(fresh).reaches[direction]
            assert list(map(scan, cells)) == list(map(look_up, cells))


def test_it_expands_far_less_than_astar_and_traces_what_it_scans():
    grid, _ = grid_and_options("blocks", "clear")
    goal = max(goals_on("blocks", "clear", 15), key=sum)
    result = find_path(grid, START, goal, "jps", trace=True)
    assert result.stats.expanded * 10 < find_path(grid, START, goal, "astar").stats.expanded

    events, lengths = result.trace.events, []
    for scan in events[events["kind"] == Event.SCAN]:
        (x, y), (to_x, to_y) = (result.trace.position(scan[end]) for end in ("parent", "node"))
        dx, dy = abs(to_x - x), abs(to_y - y)
        assert dx == dy or not dx or not dy
        assert costs_of("blocks")[to_y, to_x] == 1
        lengths.append(max(dx, dy))
    assert sum(lengths) == result.stats.scanned > 0


def test_it_refuses_mixed_costs():
    with pytest.raises(UnsupportedError, match="auto"):
        find_path(Grid.from_text(".~."), (0, 0), (2, 0), "jps")
