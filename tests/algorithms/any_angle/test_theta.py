import math
from dataclasses import replace

import pytest
from hypothesis import given

from pathcore import Event, Grid, find_path
from pathcore.api.catalogue import WITH_DIAGONALS
from tests import exact_geometry
from tests.maps import problems
from tests.ruled_maps import ruled_map

both = pytest.mark.parametrize("name", ["theta", "lazy-theta"])


@both
def test_a_line_never_clips_a_wall(name):
    result = find_path(Grid.from_text("S.#..\n....G"), (0, 0), (4, 1), name)
    assert result.cost == pytest.approx(2 + math.sqrt(5))


@both
@given(problem=problems(WITH_DIAGONALS))
def test_every_sight_check_is_counted_traced_and_right(name, problem):
    ends = problem.start, problem.goal
    result = find_path(problem.grid, *ends, name, trace=True, **problem.options)
    events, position = result.trace.events.tolist(), result.trace.position
    checks = [event for event in events if event[0] in (Event.SIGHT, Event.NO_SIGHT)]
    assert len(checks) == result.stats.sight_checks
    for kind, node, parent, *_ in checks:
        sees = exact_geometry.sees(problem.costs, problem.rule, position(parent), position(node))
        assert sees == (kind == Event.SIGHT)


def test_lazy_theta_checks_once_an_expansion():
    grid = Grid(40, 40)
    grid.paint([(20, y) for y in range(5, 35)], "wall")
    eager, lazy = (find_path(grid, (2, 20), (38, 22), name) for name in ("theta", "lazy-theta"))
    assert lazy.stats.sight_checks == lazy.stats.expanded - 1 < eager.stats.sight_checks
    assert lazy.cost == pytest.approx(eager.cost, rel=0.01)


@both
def test_cells_blocked_or_made_costlier_for_one_query(name):
    grid, ends = Grid(9, 3), ((0, 1), (8, 1))
    assert (4, 1) not in find_path(grid, *ends, name, blocked=[(4, 1)]).cells
    toll = {(4, y): 2 for y in range(3)}
    assert find_path(grid, *ends, name, extra_costs=toll).cost == pytest.approx(10)
    assert find_path(grid, *ends, name).cost == 8


@both
@pytest.mark.parametrize("seed", range(60))
def test_the_twin_matches_and_both_keep_the_rules(name, seed):
    features = ("fences", "cliffs", "slopes", "size") if seed % 2 else ()
    made = ruled_map(seed, WITH_DIAGONALS, features, max_side=16)
    radius = made.pick([0, 0, 0.2, 0.5])
    asked = made.grid, made.start, made.goal, name
    options = made.options | {"radius": radius, "max_expansions": made.pick([None] * 4 + [5])}
    twin, textbook = find_path(*asked, **options), find_path(*asked, **options, trace=True)
    assert twin == textbook
    world = replace(made.world, rule="clear") if radius else made.world
    if twin.status != "gave-up":
        assert twin.found == (world.optimum(made.start, made.goal) < math.inf)
    if twin.found:
        exact_geometry.assert_keeps_the_rules(world, twin, radius)


@both
@given(problem=problems(WITH_DIAGONALS))
def test_the_trace_tells_what_is_expanded_next(name, problem):
    ends = problem.start, problem.goal
    trace = find_path(problem.grid, *ends, name, trace=True, **problem.options).trace
    waiting = {}
    for order, (kind, node, _, g, h, f, *_) in enumerate(trace.events.tolist()):
        if kind in (Event.GENERATE, Event.RELAX):
            assert f == pytest.approx(g + h)
            waiting[node] = f, -order
        elif kind == Event.EXPAND:
            assert node == min(waiting, key=waiting.get)
            del waiting[node]
