from random import Random

import numpy as np
import pytest

from pathcore import Crowd, Grid, InputError, distance_field
from tests.ruled_maps import ruled_map
from tests.tactics.many.referee import assert_legal_tick, open_cells


def cells_of(rows):
    return [tuple(row) for row in rows.tolist()]


@pytest.mark.parametrize("seed", range(40))
def test_units_never_collide_as_goals_and_walls_change(seed):
    ruled, random = ruled_map(seed), Random(seed)
    cells = open_cells(ruled)
    starts = random.sample(cells, len(cells) // 2)
    fields = [distance_field(ruled.grid, cell, **ruled.options) for cell in cells[::7]] + [None]
    crowd, chosen = Crowd(starts, 1, ruled.grid.tiling, avoid=True), [None] * len(starts)
    for tick in range(20):
        if tick % 5 == 0:
            chosen = random.choices(fields, k=len(starts))
        ruled.edit()
        before = cells_of(crowd.heading_for)
        crowd.advance(1, chosen)
        assert_legal_tick(ruled, before, cells_of(crowd.heading_for))


@pytest.mark.parametrize("seed", range(40))
def test_units_with_one_goal_come_to_rest(seed):
    ruled = ruled_map(seed)
    cells = open_cells(ruled)
    crowd = Crowd(Random(seed).sample(cells, len(cells) // 3), 1, ruled.grid.tiling, avoid=True)
    crowd.advance(200, distance_field(ruled.grid, ruled.goal, **ruled.options))
    assert (crowd.arrived | crowd.stranded).all()


def test_a_crowd_queues_through_a_door_and_settles_round_its_goal():
    grid = Grid.from_text("...#....\n........\n...#....\n...#....")
    crowd = Crowd([(x, y) for x in range(2) for y in range(4)], avoid=True)
    field = distance_field(grid, (7, 2))
    settled = crowd.advance(10, field)
    assert crowd.arrived.all()
    assert settled[:, 0].min() >= 5
    assert [7, 2] in settled.tolist()
    assert all((crowd.advance(0.1, field) == settled).all() for _ in range(20))


def test_a_unit_with_no_goal_gives_way():
    grid = Grid.from_text(".....\n###.#")
    crowd = Crowd([(0, 0), (2, 0)], avoid=True)
    assert crowd.advance(9, [distance_field(grid, (4, 0)), None]).tolist() == [[4, 0], [3, 1]]


@pytest.mark.parametrize("avoid", [False, True])
def test_a_shut_door_strands_a_unit_until_it_opens(avoid):
    grid = Grid.from_text("..#..")
    field, crowd = distance_field(grid, (4, 0)), Crowd([(0, 0)], avoid=avoid)
    assert crowd.advance(2, field).tolist() == [[0, 0]]
    assert (crowd.stranded[0], crowd.arrived[0]) == (True, False)
    grid.paint((2, 0), "ground")
    assert crowd.advance(2, field).tolist() == [[4, 0]]
    assert (crowd.stranded[0], crowd.arrived[0]) == (False, True)


@pytest.mark.parametrize("avoid", [False, True])
def test_a_portal_is_passed_at_a_stroke(avoid):
    grid = Grid.from_text("..###..")
    grid.add_portal((1, 0), (5, 0))
    field, crowd = distance_field(grid, (6, 0)), Crowd([(0, 0)], speed=1, avoid=avoid)
    xs = [crowd.advance(0.25, field)[0, 0] for _ in range(12)]
    assert xs == pytest.approx([0.25, 0.5, 0.75, 1, 1, 1, 5, 5, 5.25, 5.5, 5.75, 6])


BARRIERS = {
    "wall": lambda grid: grid.paint((2, 0), "wall"),
    "fence": lambda grid: grid.add_fence((1, 0), (2, 0)),
    "cliff": lambda grid: grid.set_height((2, 0), 5),
}


@pytest.mark.parametrize("barrier", BARRIERS)
@pytest.mark.parametrize("avoid", [False, True])
def test_units_turn_back_from_a_barrier_that_they_were_stepping_over(avoid, barrier):
    grid = Grid(6, 2)
    field = distance_field(grid, (5, 0), diagonals="never", climb=1)
    crowd = Crowd([(1, 0), (0, 0)], speed=1, avoid=avoid)
    crowd.advance(0.25, field)
    BARRIERS[barrier](grid)
    assert crowd.advance(0, field).tolist() == [[1, 0], [0 if avoid else 0.25, 0]]
    crowd.advance(20, field)
    assert crowd.arrived.all()


@pytest.mark.parametrize("avoid", [False, True])
def test_a_unit_goes_on_when_the_cell_that_it_is_leaving_is_walled(avoid):
    grid = Grid(3, 1)
    field, crowd = distance_field(grid, (2, 0)), Crowd([(0, 0)], speed=1, avoid=avoid)
    crowd.advance(0.25, field)
    grid.paint((0, 0), "wall")
    assert crowd.advance(0.25, field).tolist() == [[0.5, 0]]


@pytest.mark.parametrize("slowed", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_units_with_their_own_fields_walk_as_each_would_alone(seed, slowed):
    ruled, random = ruled_map(seed), Random(seed)
    cells, tiling = open_cells(ruled), ruled.grid.tiling
    starts, speeds = random.choices(cells, k=4), [1, 2.5, 4, 7]
    fields = [distance_field(ruled.grid, random.choice(cells), **ruled.options) for _ in starts]
    crowd = Crowd([*starts, starts[0]], [*speeds, 1], tiling, slowed_by_terrain=slowed)
    alone = [
        Crowd([start], speed, tiling, slowed_by_terrain=slowed)
        for start, speed in zip(starts, speeds, strict=True)
    ]
    standing = crowd.positions[-1]
    for _ in range(8):
        ruled.edit()
        expected = [one.advance(0.37, own)[0] for one, own in zip(alone, fields, strict=True)]
        assert np.allclose(crowd.advance(0.37, [*fields, None]), [*expected, standing])
        assert crowd.arrived[:4].tolist() == [one.arrived[0] for one in alone]
        assert crowd.stranded[:4].tolist() == [one.stranded[0] for one in alone]


def test_terrain_slows_a_unit_by_its_own_cost_and_extra_costs_do_not():
    grid = Grid.from_text(".~..")
    grid.set_cost("swamp", 4)
    walking = distance_field(grid, (3, 0), extra_costs={(2, 0): 50})
    flying = distance_field(grid, (3, 0), movement="flier")
    crowd = Crowd([], speed=2, slowed_by_terrain=True)
    crowd.add([(0, 0), (0, 0)])
    xs = [crowd.advance(0.5, [walking, flying])[:, 0].tolist() for _ in range(6)]
    assert xs == [[0.25, 1], [0.5, 2], [0.75, 3], [1, 3], [2, 3], [3, 3]]
    assert crowd.arrived.all()


def door_and_stream():
    """Units queue for a door, and each that is through is put back. Unit 0 goes the other way."""
    grid = Grid(12, 7)
    grid.paint([(7, y) for y in range(7) if y != 3], "wall")
    starts = [(8, 3), *((x, y) for x in range(3, 7) for y in range(7))]
    fields = [distance_field(grid, (0, 0))] + [distance_field(grid, (11, 3))] * 28
    return Crowd(starts, 1, avoid=True), fields


def ticks_against_the_stream(crowd, fields):
    for tick in range(300):
        crowd.advance(1, fields)
        if crowd.arrived[0]:
            return tick
        taken = cells_of(crowd.heading_for)
        through = [unit for unit, (x, _) in enumerate(taken) if x > 9 and unit]
        free = [(x, y) for x in range(1, 5) for y in range(7) if (x, y) not in taken]
        crowd.place(through, free[: len(through)])
    raise AssertionError("It never arrived.")


def test_units_that_are_put_back_do_not_keep_a_door_from_one_that_has_waited():
    crowd, fields = door_and_stream()
    crowd.give_priority(np.arange(len(crowd)) > 0)
    assert ticks_against_the_stream(crowd, fields) > 20


def test_a_unit_with_priority_walks_straight_through_a_queue():
    crowd, fields = door_and_stream()
    crowd.give_priority([0])
    assert ticks_against_the_stream(crowd, fields) <= 10


def test_every_step_between_hexagons_takes_as_long_though_the_crowd_is_not_told_of_them():
    crowd = Crowd([(0, 0)], speed=1)
    field = distance_field(Grid(5, 5, "pointy-odd"), (2, 4))
    assert crowd.advance(4, field).tolist() == [[2, 4]]


def test_units_come_and_go():
    field, crowd = distance_field(Grid(5, 1), (4, 0)), Crowd([], avoid=True)
    arrivals = 0
    for _ in range(20):
        if (0, 0) not in cells_of(crowd.heading_for):
            crowd.add([(0, 0)])
        crowd.advance(0.25, field)
        at_goal = crowd.heading_for[:, 0] == 4
        arrivals += at_goal.sum()
        crowd.remove(at_goal)
    assert (arrivals, len(crowd)) == (17, 3)


def test_bad_input_changes_nothing():
    field, crowd = distance_field(Grid(3, 1), (2, 0)), Crowd([(0, 0), (1, 0)], avoid=True)
    for attempt, message in [
        (lambda: crowd.add([(1, 0)]), "holds only one"),
        (lambda: crowd.place(np.array([True, False]), [(1, 0)]), "holds only one"),
        (lambda: crowd.advance(1, field.directions), "field itself"),
        (lambda: crowd.advance(1, [field]), "each of the 2 units"),
        (lambda: crowd.advance(1, distance_field(Grid(1, 1), (0, 0))), "outside the map"),
        (lambda: Crowd([(0, 0), (1, 0)], [1, 2], avoid=True), "in step"),
        (lambda: Crowd([(0, 0)], avoid=True, slowed_by_terrain=True), "in step"),
        (lambda: Crowd([(0, 0)], slowed_by_terrain=True).advance(1, field.directions), "itself"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert crowd.advance(0.125, field).tolist() == [[0.5, 0], [1.5, 0]]
