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


@pytest.mark.parametrize("avoid", [False, True])
def test_units_turn_back_from_a_wall_that_they_were_stepping_into(avoid):
    grid = Grid(6, 2)
    field = distance_field(grid, (5, 0), diagonals="never")
    crowd = Crowd([(1, 0), (0, 0)], speed=1, avoid=avoid)
    crowd.advance(0.25, field)
    grid.paint((2, 0), "wall")
    crowd.advance(0.25, field)
    assert not avoid or cells_of(crowd.heading_for) == [(1, 0), (0, 0)]
    crowd.advance(20, field)
    assert crowd.arrived.all()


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
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert crowd.advance(0.125, field).tolist() == [[0.5, 0], [1.5, 0]]
