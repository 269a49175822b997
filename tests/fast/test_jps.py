import numpy as np
import pytest
from hypothesis import given, settings

from pathcore import Event, Grid, Pathfinder, UnsupportedError, find_path
from pathcore.world.rules import DIAGONAL_RULES
from tests import oracle
from tests.large_maps import START, costs_of, goals_on, grid_and_options
from tests.maps import problems


@settings(max_examples=100)
@given(problems(DIAGONAL_RULES))
def test_it_is_optimal_to_every_cell(problem):
    best = oracle.costs_from(problem.costs, problem.rule, problem.start)
    finder = Pathfinder(problem.grid, "jps", **problem.options)
    costs = [finder.find(problem.start, (x, y)).cost for y, x in np.ndindex(best.shape)]
    np.testing.assert_allclose(costs, best.ravel())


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


def test_it_jumps_between_swamps_and_refuses_step_rules():
    grid, _ = grid_and_options("swamps", "clear")
    goal = max(goals_on("swamps", "clear", 15), key=sum)
    jps, astar = (find_path(grid, START, goal, name) for name in ("jps", "astar"))
    assert jps.cost == pytest.approx(astar.cost)
    assert jps.stats.expanded * 3 < astar.stats.expanded
    grid.add_fence((0, 0), (1, 0))
    with pytest.raises(UnsupportedError, match="auto"):
        find_path(grid, START, goal, "jps")


def test_steps_too_cheap_to_change_a_sum_do_not_mislead_it():
    random = np.random.default_rng(230)
    costs = random.choice([1e-30, 1], (8, 8)).repeat(2, axis=0).repeat(2, axis=1)
    costs[random.random(costs.shape) < 0.2] = np.inf
    costs[0, 0] = 1
    best = oracle.optimum(costs, "corner", (0, 0), (15, 0))
    for trace in (False, True):
        options = {"diagonals": "corner", "trace": trace}
        result = find_path(Grid.from_costs(costs), (0, 0), (15, 0), "jps", **options)
        assert result.cost == pytest.approx(best)
