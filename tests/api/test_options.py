"""The options that change the question, alone and together, against the oracle."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathcore import ALGORITHMS, Grid, InputError, Pathfinder, UnsupportedError, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.api.compatibility import takes_many_goals
from tests import oracle
from tests.maps import cells_of, problems
from tests.ruled_maps import ruled_map


def body(cell, size):
    return {(cell[0] + dx, cell[1] + dy) for dx in range(size) for dy in range(size)}


def costs_as_asked(costs, options, start):
    size = options.get("size", 1)
    for (x, y), extra in options.get("extra_costs", {}).items():
        costs[y, x] += extra
    for x, y in options.get("blocked", ()):
        if (x, y) not in body(start, size):
            costs[y, x] = math.inf
    under = np.full(costs.shape, math.inf)
    for y in range(costs.shape[0] - size + 1):
        for x in range(costs.shape[1] - size + 1):
            under[y, x] = costs[y : y + size, x : x + size].max()
    return under


def spot(rule, cell):
    return np.array(oracle.hex_centre(rule, *cell) if "-" in rule else cell, float)


def costs_with_turns(costs, rule, start, turn_cost):
    """The cheapest cost to each reachable cell, on the graph of (came from, cell) pairs."""
    numbers, edges = {(start, start): 0}, []
    states = list(numbers)
    for before, here in states:
        for there, cost in oracle.steps_from(costs, rule, here):
            if (here, there) not in numbers:
                numbers[here, there] = len(states)
                states.append((here, there))
            bend = spot(rule, before) + spot(rule, there) - 2 * spot(rule, here)
            turns = before != here and abs(bend).max() > 1e-6
            edges.append((numbers[before, here], numbers[here, there], cost + turn_cost * turns))
    best = {}
    for (_, cell), cost in zip(states, oracle.shortest_from(edges, len(states), 0), strict=True):
        best[cell] = min(cost, best.get(cell, math.inf))
    return best


def cells_within(shape, rule, goals, steps):
    cells, empty = set(goals), np.ones(shape)
    for _ in range(steps):
        cells |= {there for cell in cells for there, _ in oracle.steps_from(empty, rule, cell)}
    return cells


def draw_options(data, problem, names):
    some_cells = st.lists(cells_of(problem.grid), max_size=4)
    choices = {
        "closest": st.booleans(),
        "within": st.integers(0, 3),
        "turn_cost": st.sampled_from([0.25, 3.0]),
        "blocked": some_cells,
        "extra_costs": some_cells.map(lambda cells: dict.fromkeys(cells, 2.5)),
        "size": st.just(1 if "-" in problem.rule else 2),
    }
    offered = {name: choices[name] for name in choices if name in names}
    return data.draw(st.fixed_dictionaries({}, optional=offered))


@pytest.mark.parametrize("name", [a.name for a in ALGORITHMS.values() if takes_many_goals(a)])
@settings(max_examples=50)
@given(problem=problems(ANY_RULE, max_side=7), data=st.data())
def test_options_together(name, problem, data):
    algorithm, rule, start = ALGORITHMS[name], problem.rule, problem.start
    options = draw_options(data, problem, algorithm.options)
    goals = [problem.goal, *data.draw(st.lists(cells_of(problem.grid), max_size=10))]
    goals = goals[: data.draw(st.sampled_from([1, 2, 11]))]
    finder = Pathfinder(problem.grid, name, **problem.options, **options)
    result = (finder.prepare() if data.draw(st.booleans()) else finder).find(start, goals)

    costs, turn_cost = (
        costs_as_asked(problem.costs, options, problem.start),
        options.get("turn_cost", 0),
    )
    if costs[start[1], start[0]] == math.inf:
        assert result.status == "start-blocked"
        return
    best = costs_with_turns(costs, rule, start, turn_cost)
    near = cells_within(costs.shape, rule, goals, options.get("within", 0))
    reach = options.get("size", 1) if options.get("within") else 1
    ends = {cell for cell in best if body(cell, reach) & near}
    assert result.found == bool(ends)
    if not ends and options.get("closest"):
        assert result.status == "partial"
        gaps = {c: min(math.dist(spot(rule, c), spot(rule, g)) for g in goals) for c in best}
        ends = {cell for cell in best if gaps[cell] < min(gaps.values()) + 1e-9}
    if not ends:
        assert result.status in ("unreachable", "goal-blocked")
        return
    assert (result.cells[0], result.cells[-1] in ends) == (start, True)
    walked = oracle.walk_cost(costs, rule, result.cells) + turn_cost * result.turns
    assert result.cost == pytest.approx(walked)
    if algorithm.optimal:
        assert result.cost == pytest.approx(min(best[cell] for cell in ends))


@pytest.mark.parametrize("name", [a.name for a in ALGORITHMS.values() if not takes_many_goals(a)])
@settings(max_examples=15)
@given(data=st.data())
def test_size_and_overlays_are_as_if_painted(name, data):
    algorithm = ALGORITHMS[name]
    problem = data.draw(problems(algorithm.rules, algorithm.mixed_costs))
    options = draw_options(data, problem, algorithm.options)
    painted = Grid.from_costs(
        costs_as_asked(problem.costs, options, problem.start), problem.grid.tiling
    )
    question = problem.start, problem.goal, name
    result = find_path(problem.grid, *question, **problem.options, **options)
    expected = find_path(painted, *question, **problem.options)
    assert (result.status, result.cost) == (expected.status, pytest.approx(expected.cost))


def test_an_overlay_lasts_one_query():
    finder = Pathfinder(Grid(5, 1))
    assert not finder.find((0, 0), (4, 0), blocked=[(2, 0)]).found
    assert finder.find((0, 0), (4, 0)).cost == 4


@pytest.mark.parametrize(
    "options",
    [
        {"weight": -1},
        {"weight": math.nan},
        {"size": 1.5},
        {"diagonals": True},
        {"heuristic": "psychic"},
        {"heuristic": lambda dx, dy: math.nan},
        {"blocked": [(9, 9)]},
        {"extra_costs": {(0, 0): -1}},
        {"wieght": 2},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        find_path(Grid(3, 3), (0, 0), (2, 2), "astar", **options)


@pytest.mark.parametrize("options", [{"size": 2}, {"diagonals": "clear"}, {"smooth": True}])
def test_hexagons_refuse_what_needs_squares(options):
    with pytest.raises(UnsupportedError):
        find_path(Grid(3, 3, "flat-odd"), (0, 0), (1, 1), **options)


@given(problems(["clear"]), st.sampled_from([0.5, 1.5, 3.25]))
def test_weight_bounds_the_cost(problem, weight):
    best = oracle.optimum(problem.costs, "clear", problem.start, problem.goal)
    cost = find_path(problem.grid, problem.start, problem.goal, "astar", weight=weight).cost
    assert best * (1 - 1e-9) <= cost <= best * max(weight, 1) * (1 + 1e-9)


def erratic(dx, dy):
    """Never too high on the test's maps, but not consistent."""
    return 0.1 * max(dx, dy) * ((dx + dy) % 2)


@pytest.mark.parametrize("heuristic", ["octile", "euclidean", "chebyshev", "zero", erratic])
@given(problem=problems(["never", "clear", "always"]))
def test_heuristics_that_never_overestimate_are_optimal(heuristic, problem):
    ends = problem.start, problem.goal
    result = find_path(problem.grid, *ends, "astar", heuristic=heuristic, **problem.options)
    assert result.cost == pytest.approx(oracle.optimum(problem.costs, problem.rule, *ends))


@pytest.mark.parametrize("name", [a.name for a in ALGORITHMS.values() if a.textbook and a.tuned])
def test_twins_agree_under_the_options_of_their_method(name):
    algorithm = ALGORITHMS[name]
    choices = [
        {"order": "clockwise"},
        {"order": "straight-first"},
        {"weight": 2.5},
        {"turn_cost": 0.5},
        {"turn_cost": 3, "within": 1},
        {"turn_cost": 1, "heuristic": erratic},
        {"heuristic": erratic},
        {"heuristic": "landmarks"},
        {"within": 1},
        {"blocked": [(1, 1)]},
        {"max_expansions": 5},
    ]
    for seed, options in enumerate(choices * 8):
        if options.keys() <= set(algorithm.options):
            made = ruled_map(seed, algorithm.rules, algorithm.step_rules, max_side=7)
            options = {"max_expansions": 500} | made.options | options
            finders = (Pathfinder(made.grid, name, trace=t, **options) for t in (False, True))
            twin, book = (finder.find(made.start, made.goal) for finder in finders)
            assert (twin.cells, twin.stats) == (book.cells, book.stats), (made, options)


def test_closest_and_turn_costs_follow_the_rules_on_steps():
    for seed in range(80):
        made = ruled_map(seed)
        world, question = made.world, (made.grid, made.start, made.goal)
        costs = world.costs_from(made.start)
        reached = [(x, y) for x, y in world.cells if costs[y, x] < math.inf]
        gaps = {c: math.dist(spot(world.rule, c), spot(world.rule, made.goal)) for c in reached}
        nearest = [cell for cell in reached if gaps[cell] < min(gaps.values()) + 1e-9]
        result = find_path(*question, closest=True, **made.options)
        assert result.cells[-1] in nearest
        assert result.cost == pytest.approx(min(costs[y, x] for x, y in nearest))
        turning = find_path(*question, closest=True, turn_cost=1e-7, **made.options)
        assert world.walk_cost(turning.cells) == pytest.approx(result.cost, abs=1e-4)


def test_the_first_heading_beyond_a_portal_is_free():
    grid = Grid.from_text("..#.\n###.")
    grid.add_portal((1, 0), (3, 0))
    assert find_path(grid, (0, 0), (3, 1), turn_cost=5).cost == 3
