"""A user's function as the algorithm, and copies of ours as such functions."""

import heapq
import inspect
import math
import sys
from collections import deque

import numpy as np
import pytest

from pathcore import ALGORITHMS, Event, Grid, InputError, Pathfinder, compare, find_path, route_to
from tests.ruled_maps import ruled_map

SWAMP = "S.~..\n.#~#.\n.#..G"


def with_heapq(problem):
    frontier, came_from, g = [(0, 0, problem.start)], {}, {problem.start: 0}
    while frontier:
        _, so_far, current = heapq.heappop(frontier)
        if so_far > g[current]:
            continue
        if problem.is_goal(current):
            return route_to(current, came_from)
        for neighbour, cost in problem.successors(current):
            if (new := so_far + cost) < g.get(neighbour, math.inf):
                g[neighbour], came_from[neighbour] = new, current
                heapq.heappush(frontier, (new + problem.heuristic(neighbour), new, neighbour))
    return None


def backward_with_deque(problem):
    frontier, next_step = deque([problem.goal]), {problem.goal: problem.goal}
    while frontier:
        yield
        if (current := frontier.popleft()) == problem.start:
            return reversed(route_to(current, next_step))
        for neighbour, _ in problem.predecessors(current):
            if neighbour not in next_step:
                next_step[neighbour] = current
                frontier.append(neighbour)


def test_plain_functions_and_generators_honour_every_rule():
    for seed in range(60):
        made = ruled_map(seed)
        best = made.world.optimum(made.start, made.goal)
        question = made.grid, made.start, made.goal
        assert find_path(*question, with_heapq, **made.options).cost == pytest.approx(best)
        walked = find_path(*question, backward_with_deque, **made.options)
        assert walked.found == (best < math.inf)
        assert not walked or walked.cost == pytest.approx(made.world.walk_cost(walked.cells))


def test_parents_and_g_are_inferred_for_the_replay():
    grid = Grid.from_text(SWAMP)
    result = find_path(grid, (0, 0), (4, 2), with_heapq, trace=True)
    assert result == find_path(grid, (0, 0), (4, 2), with_heapq)
    assert (result.algorithm, len(result.trace.expansions())) == (
        "with_heapq",
        result.stats.expanded,
    )
    expanded = result.trace.events[result.trace.events["kind"] == Event.EXPAND]
    parents = {
        result.trace.position(node): result.trace.position(parent)
        for node, parent in expanded[["node", "parent"]].tolist()[1:]
    }
    assert route_to((4, 2), parents) == result.cells
    assert expanded["g"][-1] == pytest.approx(result.cost)


def test_a_turn_cost_is_only_another_problem():
    question = Grid.from_text(SWAMP), (0, 0), (4, 2)
    assert find_path(*question, with_heapq, turn_cost=2).cost == 10
    assert find_path(*question, turn_cost=2).cost == 10


def test_the_limit_stops_a_search_that_swallows_exceptions():
    def endless(problem):
        while True:
            try:  # noqa: SIM105
                problem.successors(problem.start)
            except Exception:
                pass

    result = find_path(Grid(3, 3), (0, 0), (2, 2), endless, max_expansions=50)
    assert (result.status, result.stats.expanded) == ("gave-up", 50)


@pytest.mark.parametrize(
    ("route", "fault", "step"),
    [
        ([(1, 0), (2, 0)], "wrong-start", 0),
        ([(0, 0), (1, 0)], "wrong-end", 1),
        ([(0, 0), (0, -1)], "outside", 1),
        ([(0, 0), (0, 1), (1, 1)], "blocked", 2),
        ([(0, 0), (1, 0), (2, 1)], "forbidden", 2),
        ([(0, 0), (4, 2)], "not-neighbours", 1),
    ],
)
def test_an_illegal_route_names_its_first_bad_step(route, fault, step):
    with pytest.raises(InputError, match="route") as raised:
        find_path(Grid.from_text(SWAMP), (0, 0), (4, 2), lambda problem: route)
    fields = raised.value.fields
    assert (fields["route"], fields["fault"], fields["step"]) == (route, fault, step)
    assert str(route[step]) in str(raised.value)


@pytest.mark.parametrize("returned", [7, True, "north", [(0.5, 0)], {(0, 0): None}])
def test_what_is_not_a_route_is_told_so(returned):
    with pytest.raises(InputError) as raised:
        find_path(Grid(2, 1), (0, 0), (1, 0), lambda problem: returned)
    assert raised.value.code == "not-a-route"


@pytest.mark.parametrize(
    "entry", [a for a in ALGORITHMS.values() if a.textbook], ids=lambda a: a.name
)
def test_a_copy_of_a_textbook_module_runs_as_a_users_function(entry):
    names = {"__name__": "copy"}
    exec(inspect.getsource(sys.modules[entry.function.__module__]), names)
    question = Grid.from_text("S.....\n...~#.\n.#...G"), (0, 1), (5, 2)
    ours, copied = (
        find_path(*question, entry),
        find_path(*question, names["search"], **entry.defaults),
    )
    assert ours.found
    assert (copied.cells, copied.cost, copied.stats) == (
        ours.cells,
        pytest.approx(ours.cost),
        ours.stats,
    )


def test_the_heuristic_is_consistent_under_every_rule():
    for seed in range(80):
        made = ruled_map(seed)
        for _ in range(40 * (seed % 8 == 0)):
            made.portal()
            made.portal()
        finder = Pathfinder(made.grid, "astar", **made.options)
        forward = finder.problem(made.start, made.goal)
        for problem in (forward, forward.backward) if forward.goals else ():
            assert problem.heuristic(problem.goal) == 0
            for cell in made.world.cells:
                for other, cost in problem.steps_from(cell):
                    assert problem.heuristic(cell) <= cost + problem.heuristic(other) + 1e-9, made


def test_compare_takes_functions_and_options_for_each():
    entrants = [with_heapq, ("astar", {"turn_cost": 2}), lambda problem: [(0, 0), (4, 2)], "hpa"]
    rows = compare(Grid.from_text(SWAMP), (0, 0), (4, 2), entrants, blocked=np.zeros((3, 5), bool))
    assert [(row.algorithm, row.status, row.gap_percent) for row in rows] == [
        ("with_heapq", "found", 0),
        ("astar, turn_cost=2", "found", 0),
        ("<lambda>", "illegal", None),
        ("hpa", "found", 0),
    ]
    assert "<td>&lt;lambda&gt;</td>" in rows._repr_html_()


def test_a_search_that_needs_geometry_refuses_a_turn_cost():
    for name in ("jps", "theta", "bidirectional", "dstar-lite", "bounce", "greedy-step"):
        with pytest.raises(InputError) as raised:
            find_path(Grid(3, 3), (0, 0), (2, 2), ALGORITHMS[name].function, turn_cost=1)
        assert raised.value.code == "turns-unsupported"


def yields_its_route(problem):
    yield from [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("search", "code"),
    [
        (lambda problem: problem.is_goal([1, 0]), "not-a-node"),
        (lambda problem: problem.successors(problem.successors((0, 0))[0]), "not-a-node"),
        (lambda problem: problem.heuristic(None), "not-a-node"),
        (lambda problem: problem.successors((-1, 0)), "outside-map"),
        (yields_its_route, "route-not-returned"),
    ],
)
def test_common_slips_are_named(search, code):
    with pytest.raises(InputError) as raised:
        find_path(Grid(2, 1), (0, 0), (1, 0), search)
    assert raised.value.code == code


def test_one_function_that_raises_does_not_lose_the_table():
    rows = compare(Grid(2, 1), (0, 0), (1, 0), [lambda problem: 1 / 0, "astar"])
    assert [row.status for row in rows] == ["failed", "found"]
    assert rows[0].reason.startswith("ZeroDivisionError")
