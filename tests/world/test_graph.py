"""The grid graph offers exactly the oracle's steps, under every rule and after any edits."""

import math

import pytest

from pathcore.world.graph import GridGraph
from pathcore.world.graph_source import graph_for
from pathcore.world.movement import movement_rule
from pathcore.world.overlay import overlaid
from tests.ruled_maps import FEATURES, ruled_map


def steps_of(graph, backward=False):
    steps = {}
    for cell in ((x, y) for x in range(graph.width) for y in range(graph.height)):
        for end, cost in (graph.predecessors if backward else graph.successors)(graph.index(cell)):
            step = (graph.cell(end), cell) if backward else (cell, graph.cell(end))
            steps[step] = min(cost, steps.get(step, math.inf))
    return steps


def check_against(graph, world):
    steps = {(a, b): cost for a in world.cells for b, cost in world.steps_from(a)}
    assert steps_of(graph) == pytest.approx(steps)
    assert steps_of(graph, backward=True) == steps_of(graph)
    for step, cost in steps.items():
        assert math.isclose(graph.path_cost([*map(graph.index, step)]), cost, rel_tol=1e-12)
    if graph.is_reversible:
        assert all((b, a) in steps for a, b in steps)
    assert graph.cheapest == min(map(world.standing_cost, world.cells))


@pytest.mark.parametrize("seed", range(120))
def test_an_edit_gives_a_new_graph_and_leaves_the_old_one_as_it_was(seed):
    made = ruled_map(seed, features=(*FEATURES, "size"), max_side=6)
    rule = movement_rule(made.grid.tiling, **made.options)
    graph = graph_for(made.grid, rule)
    for edits in (1, 1, 1, 1, 3, 8):
        old, before = graph, steps_of(graph)
        for _ in range(edits):
            made.edit()
        graph, fresh = graph_for(made.grid, rule), GridGraph(made.grid, rule)
        after = steps_of(graph)
        assert after == steps_of(fresh) == steps_of(graph, backward=True)
        assert before == steps_of(old) == steps_of(old, backward=True)
        for flag in ("is_reversible", "is_uniform", "has_step_rules", "cheapest", "passable_count"):
            assert getattr(graph, flag) == getattr(fresh, flag)

        changed = graph.changed_from(old)
        near = {index + offset for index in changed for offset in (0, *graph.offsets)}
        assert all(near >= {*map(graph.index, step)} for step, _ in before.items() ^ after.items())
        if old.is_nowhere_costlier_than(graph, changed):
            assert has_no_costlier_step(before, after)
        merged = graph.merged_with(old)
        assert steps_of(merged) == steps_of(merged, backward=True)
        assert has_no_costlier_step(steps_of(merged), after)
        assert graph.has_slopes or old.has_slopes or has_no_costlier_step(steps_of(merged), before)
    check_against(graph, made.world)


def has_no_costlier_step(steps, others):
    return all(steps.get(step, math.inf) <= cost for step, cost in others.items())


@pytest.mark.parametrize("seed", range(60))
def test_an_overlay_is_the_graph_of_the_costlier_map(seed):
    made = ruled_map(seed, features=(*FEATURES, "size"), max_side=6)
    graph = GridGraph(made.grid, movement_rule(made.grid.tiling, **made.options))
    before = steps_of(graph)
    extra_costs = {made.any_cell(): made.pick([0, 2.5, math.inf, math.inf]) for _ in range(3)}
    overlay = overlaid(graph, made.grid, extra_costs)
    for (x, y), extra in extra_costs.items():
        made.world.costs[y, x] += extra
    check_against(overlay, made.world)
    for x, y in extra_costs:
        made.grid.paint((x, y), made.world.costs[y, x])
    fresh = GridGraph(made.grid, graph.movement_rule)
    for name in ("cost", "moves", "moves_in", "portals_from", "is_uniform", "passable_count"):
        assert getattr(overlay, name) == getattr(fresh, name)
    assert steps_of(graph) == before
