import math

import numpy as np
from hypothesis import given, settings

from pathcore import Grid
from pathcore.api.catalogue import ANY_RULE
from pathcore.core.components import reachable_from
from pathcore.world.graph import graph_for
from pathcore.world.movement import MovementRule
from tests import oracle
from tests.maps import problems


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
