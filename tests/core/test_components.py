import math

import numpy as np
import pytest
from hypothesis import given, settings

from pathcore import Grid, Pathfinder
from pathcore.api.catalogue import ANY_RULE
from pathcore.core import components
from pathcore.core.components import reachable_from
from pathcore.core.slices import drain
from pathcore.world.graph_source import graph_for
from pathcore.world.movement import MovementRule
from tests import oracle
from tests.maps import problems
from tests.ruled_maps import ruled_map


def reachable_cells(grid, rule, cell):
    graph = graph_for(grid, MovementRule(rule))
    return reachable_from(graph, graph.index(cell)).reshape(-1, graph.stride)[1:-1, 1:-1]


@settings(max_examples=150)
@given(problems(ANY_RULE, mixed_costs=False))
def test_reachable_cells_match_the_oracle_before_and_after_an_edit(problem):
    for _ in range(2):
        expected = oracle.costs_from(problem.costs, problem.rule, problem.start) < math.inf
        expected &= problem.costs < math.inf
        assert np.array_equal(reachable_cells(problem.grid, problem.rule, problem.start), expected)
        problem.grid.paint(problem.goal, "wall")


def test_more_components_than_a_byte_can_number():
    islands = np.indices((40, 40)).sum(axis=0) % 2
    assert reachable_cells(Grid.from_costs(islands), "clear", (1, 0)).sum() == 1
    assert reachable_cells(Grid.from_costs(islands), "always", (1, 0)).sum() == 800


@pytest.mark.parametrize("at_once", [7, 2**15])
def test_reach_follows_one_way_steps_and_a_no_is_sure(at_once, monkeypatch):
    monkeypatch.setattr(components._parts, "__defaults__", (at_once,))
    for seed in range(at_once % 2, 150, 2):
        made = ruled_map(seed, features=("fences", "cliffs", "portals"))
        graph = Pathfinder(made.grid, **made.options).current_graph()
        start = graph.index(made.start)
        expected = made.world.costs_from(made.start) < math.inf
        expected &= made.world.costs < math.inf
        assert np.array_equal(graph.unframed(reachable_from(graph, start)), expected), made
        labels = drain(components.components_of(graph)).labels
        assert (graph.unframed(labels)[expected] == labels[start]).all()


def test_a_finder_that_stops_short_can_reach_a_wall():
    for seed in range(60):
        made = ruled_map(seed, features=("fences", "cliffs", "portals"))
        finder = Pathfinder(made.grid, within=1, **made.options)
        reached = (made.world.costs_from(made.start) < math.inf) & (made.world.costs < math.inf)
        if made.grid.tiling == "square" and made.world.rule != "never":
            (x, y), beside = made.goal, np.pad(reached, 1)
            assert finder.reachable(made.start, made.goal) == beside[y : y + 3, x : x + 3].any()
