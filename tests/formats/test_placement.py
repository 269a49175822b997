import math

import pytest

from pathcore import InputError
from pathcore.formats.placement import LAYOUTS, Placement


@pytest.mark.parametrize("layout", LAYOUTS)
def test_points_near_a_centre_are_in_its_cell(layout):
    placement = Placement(layout, 28, 24, -100, 7)
    for cell in [(x, y) for x in range(-2, 3) for y in range(-2, 3)]:
        x, y = placement.to_world(cell)
        assert {placement.to_cell((x + dx, y + dy)) for dx in (-5, 5) for dy in (-5, 5)} == {cell}


def test_by_default_a_cell_is_one_unit():
    assert Placement().to_cell((3.9, 2)) == (3, 2)
    assert Placement().to_world((3, 2)) == (3.5, 2.5)


@pytest.mark.parametrize("point", [None, (1,), ("1", "2"), (math.nan, 0), (10**400, 0)])
def test_what_is_no_point_is_refused(point):
    with pytest.raises(InputError, match="two numbers"):
        Placement().to_cell(point)


@pytest.mark.parametrize("fields", [("round",), ("square", 0), ("square", 1, 1, math.inf)])
def test_a_bad_placement_is_refused(fields):
    with pytest.raises(InputError, match="placement needs"):
        Placement(*fields)
