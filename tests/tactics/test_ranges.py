import math
from itertools import product

import numpy as np
import pytest

from pathcore import Grid, InputError
from pathcore.geometry.vision import can_see
from pathcore.tactics.attacks import attack_range
from pathcore.tactics.placing import nearest_open
from pathcore.tactics.ranges import movement_range, unit_range
from pathcore.tactics.units import Unit
from pathcore.world.terrain import FLIER, MovementType
from tests.oracle import World, hex_centre
from tests.ruled_maps import FEATURES, SQUARES, ruled_map


@pytest.mark.parametrize("seed", range(80))
def test_range_is_the_oracles(seed):
    made = ruled_map(seed, features=(*FEATURES, "size"), max_side=8)
    world, start, budget = made.world, made.start, made.pick([0, 1.051, 4.051, 30.051])
    allies, enemies, stop_at, costlier = ({made.any_cell() for _ in range(3)} for _ in range(4))
    blue = movement_range(
        made.grid,
        start,
        budget,
        allies=allies,
        enemies=enemies,
        stop_at=stop_at,
        extra_costs=dict.fromkeys(costlier, 1.5),
        **made.options,
    )

    own = set(world.body(start))
    for cells, extra in ((costlier, 1.5), (enemies - own, math.inf)):
        for x, y in cells:
            world.costs[y, x] += extra
    stops = [cell for cell in world.cells if stop_at & set(world.body(cell))]
    best = world.costs_from(start, stops)
    free = [cell for cell in world.cells if not (allies - own) & set(world.body(cell))]
    assert dict(blue) == pytest.approx(
        {(x, y): best[y, x] for x, y in free if best[y, x] <= budget}
    )
    for cell, cost in blue.items():
        path = blue.path_to(cell)
        assert (path[0], path[-1]) == (start, cell)
        assert world.walk_cost(path) == pytest.approx(cost, rel=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_attack_range_and_nearest_open(seed):
    made = ruled_map(seed, features=("cliffs", "size"), max_side=6)
    grid, world, size = made.grid, made.world, made.world.size
    origins, (minimum, maximum) = [made.start, made.goal], made.pick([(1, 1), (0, 2), (2, 4)])
    rule = "clear" if world.rule in SQUARES[1:] else world.rule
    empty = World(np.ones(world.costs.shape), rule, diagonal_cost=1)
    steps = {cell: empty.costs_from(cell) for cell in world.cells}

    def hits(origin, x, y):
        body = [cell for cell in world.body(origin) if cell in steps]
        nearest = min(body, key=lambda cell: math.dist(cell, (x, y)))
        return minimum <= steps[nearest][y, x] <= maximum and can_see(grid, nearest, (x, y))

    open_cells = [(x, y) for x, y in world.cells if world.costs[y, x] < math.inf]
    diagonals = made.options.get("diagonals")
    assert attack_range(grid, origins, maximum, minimum, diagonals=diagonals, size=size) == {
        cell for origin, cell in product(origins, open_cells) if hits(origin, *cell)
    }

    def distance(*cells):
        plane = cells if rule in SQUARES else [hex_centre(rule, *cell) for cell in cells]
        return round(math.dist(*plane), 6)

    roomy = [cell for cell in world.cells if world.standing_cost(cell) < math.inf]
    for cell in world.cells:
        expected = min(roomy, key=lambda other: distance(cell, other), default=None)
        assert nearest_open(grid, cell, size=size) == expected


def test_nearest_open_looks_far_and_past_other_units():
    grid = Grid.from_text("." + "#" * 40 + "..")
    assert nearest_open(grid, (21, 0)) == (41, 0)
    assert nearest_open(grid, (21, 0), blocked=[(41, 0)]) == (0, 0)


def test_a_move_ends_next_to_an_enemy():
    knight, orc = Unit((0, 0), budget=4), Unit((2, 1), "enemy")
    assert (4, 0) in unit_range(Grid(5, 2), knight, [orc])
    blue = unit_range(Grid(5, 2), knight, [orc], zones_of_control=True)
    assert set(blue) == {(0, 0), (1, 0), (2, 0), (0, 1), (1, 1)}
    assert (3, 0) in attack_range(Grid(5, 2), blue)


def test_a_zone_of_control_has_the_diagonals_that_the_move_has():
    grid, knight, orc = Grid.from_text("...\n#.."), Unit((0, 0), budget=3), Unit((2, 1), "enemy")
    blue = unit_range(grid, knight, [orc], zones_of_control=True, diagonal_cost=1)
    assert set(blue) == {(0, 0), (1, 0)}


def test_a_movement_type_brings_its_own_limits_and_a_flier_has_none():
    grid = Grid(3, 1)
    grid.set_heights([[0, 1, 3]])
    goat = MovementType("goat", climb=1, uphill_cost=2)
    assert movement_range(grid, (0, 0), 9, movement=goat) == {(0, 0): 0, (1, 0): 3}
    assert movement_range(grid, (0, 0), 9, movement=goat, climb=2)[2, 0] == 8
    assert movement_range(grid, (0, 0), 9, movement="flier", climb=0, uphill_cost=2)[2, 0] == 2


def test_rounding_does_not_cost_a_tile():
    assert (3, 0) in movement_range(Grid.from_costs([[0.1] * 5]), (0, 0), 0.3)
    assert (2, 2) in movement_range(Grid(3, 3), (0, 0), 2 * math.sqrt(2), "clear")


def test_a_flier_crosses_water_but_not_walls_or_enemies():
    grid = Grid.from_text(".w~.#.\n##.###")
    flier = Unit((0, 0), budget=9, movement=FLIER)
    blue = unit_range(grid, flier, [flier, Unit((2, 1), "enemy"), Unit((1, 0))])
    assert blue == {(0, 0): 0, (2, 0): 2, (3, 0): 3}


def test_out_of_range_is_refused():
    with pytest.raises(InputError, match="out of range"):
        movement_range(Grid(5, 5), (0, 0), 2).path_to((2, 1))


@pytest.mark.parametrize("budget", [-1, math.nan, "3"])
def test_bad_budget(budget):
    with pytest.raises(InputError, match="budget"):
        movement_range(Grid(2, 2), (0, 0), budget)
