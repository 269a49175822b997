import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import Grid, Pathfinder, find_path
from pathcore.api.catalogue import ANY_RULE
from pathcore.fast.landmark_bounds import landmark_heuristic
from pathcore.fast.tables import tables_for
from tests.large_maps import START, goals_on, grid_and_options, optima
from tests.maps import cells_of, problems
from tests.ruled_maps import ruled_maps


@given(ruled_maps(max_side=8))
def test_the_heuristic_stays_admissible_after_edits(made):
    finder = Pathfinder(made.grid, **made.options).prepare()
    for _ in range(4):
        goals = [made.any_cell() for _ in range(made.pick([1, 2]))]
        goals = [goal for goal in goals if made.world.standing_cost(goal) < math.inf]
        if not goals:
            continue
        query = finder.problem(made.start, goals).query
        graph, heuristic = (
            query.graph,
            landmark_heuristic(query, tables_for(query).baseline.landmarks),
        )
        values = np.array(list(map(heuristic.at, range(graph.area))))
        truth = np.min([made.world.costs_to(goal) for goal in goals], axis=0)
        assert np.all(graph.unframed(values) <= truth * (1 + 1e-8))
        made.edit()


@given(
    problems(ANY_RULE),
    st.sampled_from([{}, {"within": 2}, {"turn_cost": 1.5}, {"extra_costs": {(0, 0): 4}}]),
    st.data(),
)
def test_astar_with_landmarks_is_optimal_and_as_on_a_fresh_grid_after_edits(problem, extra, data):
    ends, options = (problem.start, problem.goal), problem.options | extra
    for brush in ("wall", "road", "swamp"):
        result = find_path(problem.grid, *ends, "astar", heuristic="landmarks", **options)
        fresh = problem.grid.copy()
        assert result == find_path(fresh, *ends, "astar", heuristic="landmarks", **options)
        assert result.cost == pytest.approx(find_path(fresh, *ends, "dijkstra", **options).cost)
        problem.grid.paint(data.draw(cells_of(problem.grid)), brush)


def test_landmarks_save_most_of_the_work_and_a_weight_keeps_its_promise():
    grid, _ = grid_and_options("patches", "clear")
    plain = Pathfinder(grid, "astar")
    guided, hasty = (Pathfinder(grid, "astar", heuristic="landmarks", weight=w) for w in (1, 2))
    work = np.zeros(3)
    for x, y in goals_on("patches", "clear", 10):
        results = [finder.find(START, (x, y)) for finder in (plain, guided, hasty)]
        assert results[2].cost <= 2 * optima("patches", "clear")[y, x]
        work += [result.stats.expanded for result in results]
    assert work[0] > 4 * work[1] > 4 * work[2]


def test_each_large_component_gets_landmarks():
    costs = np.full((20, 41), 5.0)
    costs[:, 20], costs[0, 0] = math.inf, 1
    finder = Pathfinder(Grid.from_costs(costs), "astar", heuristic="landmarks")
    for left in (1, 22):
        assert finder.find((left, 10), (left + 17, 10)).stats.expanded < 40
