import math

import pytest
from hypothesis import given

from pathcore import Grid, InputError, UnsupportedError, check_path
from tests.ruled_maps import ruled_maps


@given(ruled_maps())
def test_a_random_walk_costs_what_the_oracle_says_until_its_first_bad_step(ruled):
    cells, world = [ruled.start], ruled.world
    while len(cells) < 8 and (steps := sorted(world.steps_from(cells[-1]))):
        cells.append(ruled.pick(steps)[0])
    if len(cells) > 1:
        assert check_path(ruled.grid, cells, **ruled.options) == pytest.approx(
            world.walk_cost(cells)
        )
        stray = ruled.any_cell()
        if stray not in dict(world.steps_from(cells[-1])):
            with pytest.raises(InputError) as raised:
                check_path(ruled.grid, [*cells, stray, (-1, -1)], **ruled.options)
            assert raised.value.fields["step"] == len(cells)


def test_options_bear_on_the_verdict():
    grid, cells = Grid.from_text(".#.\n..."), [(0, 0), (1, 1), (2, 1)]
    assert check_path(grid, cells, diagonals="corner", turn_cost=2) == 3 + math.sqrt(2)
    with pytest.raises(InputError, match=r"Step 1 of the route, \(0, 0\) to \(1, 1\)"):
        check_path(grid, cells)
    with pytest.raises(InputError, match="Step 2"):
        check_path(grid, cells, diagonals="corner", blocked=[(2, 1)])
    with pytest.raises(UnsupportedError, match="smooth"):
        check_path(grid, cells, smooth=True)
