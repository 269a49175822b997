import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathcore import Crowd, Grid, InputError, Walk
from pathcore.api.field import distance_field
from pathcore.tactics import quarter
from pathcore.world.rules import TILINGS, cell_under, centre


@pytest.mark.parametrize("frames", [1, 7, 100])
def test_distance_walked_does_not_depend_on_the_frame_rate(frames):
    walk = Walk([(0, 0), (1, 1), (1, 2), (5, 2)], speed=math.sqrt(2) + 2.5)
    for _ in range(frames):
        walk.advance(1 / frames)
    assert walk.position == pytest.approx((2.5, 2))


@pytest.mark.parametrize("tiling", TILINGS)
def test_a_crowd_walks_as_its_members_would_alone(tiling):
    grid = Grid.from_text("....#.\n.##.#.\n..~.#.\n.#..#.", tiling)
    field = distance_field(grid, [(3, 3)])
    cells = [(0, 0), (0, 3), (3, 3), (5, 0)]
    crowd = Crowd(cells, speed=3, tiling=tiling)
    paths = [field.path_from(cell) or [cell] for cell in cells]
    walks = [Walk([centre(tiling, *cell) for cell in path], speed=3) for path in paths]
    for _ in range(6):
        alone = [walk.advance(0.45) for walk in walks]
        assert np.allclose(crowd.advance(0.45, field.directions), alone)
    assert all(walk.done for walk in walks)


@given(st.floats(-500, 500), st.floats(-500, 500))
def test_the_picked_diamond_holds_the_point(x, y):
    middle_x, middle_y = quarter.to_screen(quarter.pick((x, y), 64), 64)
    assert abs(x - middle_x) / 32 + abs(y - middle_y) / 16 <= 1 + 1e-9


@given(st.sampled_from(TILINGS), st.floats(0, 6), st.floats(0, 6))
def test_the_cell_under_a_point_is_the_nearest(tiling, x, y):
    def distance(cell):
        return math.dist(centre(tiling, *cell), (x, y))

    nearest = min(distance((a, b)) for a in range(-2, 10) for b in range(-2, 10))
    assert distance(cell_under(tiling, x, y)) == pytest.approx(nearest)


def test_a_walk_names_a_bad_tiling_and_does_not_blame_the_path():
    with pytest.raises(InputError, match="hex") as raised:
        Walk([(0, 0)], tiling="hex")
    assert raised.value.code != "not-a-path"
