"""What all five any-angle methods owe, on maps larger and more open than the contract test's."""

import math

import numpy as np
import pytest

from pathcore import ALGORITHMS, Event, Grid, Pathfinder, UnsupportedError, find_path
from pathcore.formats.readers import movingai
from tests import exact_geometry, oracle

ANY_ANGLE = [name for name, entry in ALGORITHMS.items() if entry.any_angle]
ON_MIXED_COSTS = [name for name in ANY_ANGLE if ALGORITHMS[name].mixed_costs]


def patchwork(seed, palette):
    """Rectangles of each cost on open ground, with some single walls, and pairs of open cells."""
    random = np.random.default_rng(seed)
    costs = np.ones(random.integers(20, 45, 2))
    for _ in range(random.integers(4, 40)):
        (y, x), (height, width) = random.integers(0, costs.shape), random.integers(1, 10, 2)
        costs[y : y + height, x : x + width] = random.choice(palette)
    costs[random.random(costs.shape) < random.choice([0, 0.02, 0.2, 0.35])] = math.inf
    ends = random.choice(np.argwhere(costs < math.inf)[:, ::-1], (4, 2)).tolist()
    return costs, [(tuple(start), tuple(goal)) for start, goal in ends]


@pytest.mark.parametrize("seed", range(24))
def test_a_legal_route_whenever_there_is_one_and_none_beats_visibility(seed):
    is_mixed, rule = seed % 2, ("clear", "corner", "always")[seed % 3]
    costs, pairs = patchwork(seed, [math.inf, 0.5, 3] if is_mixed else [math.inf])
    grid = Grid.from_costs(costs)
    for start, goal in pairs:
        on_grid = find_path(grid, start, goal, "dijkstra", diagonals=rule)
        results = {
            name: find_path(grid, start, goal, name, diagonals=rule)
            for name in (ON_MIXED_COSTS if is_mixed else ANY_ANGLE)
        }
        for result in results.values():
            assert result.status == on_grid.status
            if result.found:
                exact_geometry.assert_legal_any_angle(costs, rule, result)
            if not is_mixed:
                assert results["visibility"].cost <= min(result.cost, on_grid.cost) + 1e-9


@pytest.mark.parametrize("name", ANY_ANGLE)
def test_on_a_game_map(name):
    grid = movingai.read_map(oracle.shared_file("data/movingai/den312d.map").read_text())
    rows = movingai.read_scenarios(oracle.shared_file("data/movingai/den312d.map.scen").read_text())
    finder, cost, published = Pathfinder(grid, name), 0, 0
    for row in rows[::16]:
        result = finder.find(row.start, row.goal)
        exact_geometry.assert_legal_any_angle(grid.costs, "clear", result)
        cost, published = cost + result.cost, published + row.length
    assert cost < 0.98 * published


@pytest.mark.parametrize("name", ANY_ANGLE)
def test_open_ground_is_crossed_in_one_line(name):
    result = find_path(Grid.from_text("S....\n.....\n#...G"), (0, 0), (4, 2), name)
    assert (result.waypoints, result.cost) == ([(0, 0), (4, 2)], pytest.approx(4.472136))


@pytest.mark.parametrize("name", ON_MIXED_COSTS)
def test_a_swamp_is_skirted_or_paid_for(name):
    grid = Grid(21, 11)
    grid.paint([(x, y) for x in range(6, 15) for y in range(2, 9)], "swamp")
    skirting = find_path(grid, (0, 5), (20, 5), name)
    assert all(grid.terrain_at(cell) == "ground" for cell in skirting.cells)
    assert find_path(Grid.from_text("S~~G"), (0, 0), (3, 0), name).cost == pytest.approx(7)


@pytest.mark.parametrize("name", ANY_ANGLE)
def test_size_and_movement_are_honoured_and_four_way_is_refused(name):
    grid = Grid.from_text("..w..\n.....\n..w..")
    assert find_path(grid, (0, 0), (3, 0), name).found
    assert find_path(grid, (0, 0), (3, 0), name, size=2).status == "unreachable"
    assert find_path(grid, (0, 0), (3, 0), name, size=2, movement="flier").cost == 3
    with pytest.raises(UnsupportedError, match="never"):
        find_path(grid, (0, 0), (3, 0), name, diagonals="never")


@pytest.mark.parametrize("name", ANY_ANGLE)
def test_parents_in_the_trace_lead_back_along_the_route(name):
    grid = Grid.from_text("S..#....\n...#.#..\n...#.#..\n.....#.G")
    result = find_path(grid, (0, 0), (7, 3), name, trace=True)
    trace, parents = result.trace, {}
    for kind, node, parent, *_ in trace.events.tolist():
        if kind in (Event.GENERATE, Event.RELAX):
            parents[trace.position(node)] = None if parent < 0 else trace.position(parent)
    chain = [(7, 3)]
    while parents[chain[-1]]:
        chain.append(parents[chain[-1]])
    assert chain[-1] == (0, 0)
    if name != "quadtree":  # whose route is refined afterwards
        assert set(result.waypoints) <= set(chain)


@pytest.mark.parametrize("name", ["visibility", "quadtree", "waypoints"])
def test_the_graph_is_drawn_and_counted(name):
    grid = Grid(16, 16)
    grid.paint([(x, y) for x in range(4, 8) for y in range(4, 8)], "wall")
    result = find_path(grid, (0, 0), (15, 15), name, trace=True)
    nodes = 6 if name == "quadtree" else 4
    assert result.stats.details == {"nodes": nodes, "grid cells": 240}
    shapes = {shape.form: shape.coordinates for shape in result.trace.shapes}
    assert len(shapes["points"]) == nodes
    ends = {tuple(end) for end in shapes["lines"].reshape(-1, 2).tolist()}
    assert ends == {(0, 0), (15, 15), *map(tuple, shapes["points"].tolist())}
