"""Seeing, against lines clipped to each cell's polygon in exact fractions."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from pathcore import Grid, InputError
from pathcore.geometry import vision
from pathcore.geometry.vision import can_see, visible_cells
from tests.oracle import hex_centre
from tests.ruled_maps import HEXAGONS

SQUARE = [(1, -1), (1, 1), (-1, 1), (-1, -1)]
POINTY = [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]


def outline(tiling, x, y):
    """A cell's centre and its corners, clockwise, on axes stretched to make them all whole."""
    if tiling == "square":
        middle, corners = (2 * x, 2 * y), SQUARE
    else:
        plane_x, plane_y = hex_centre(tiling, x, y)
        pointy = tiling.startswith("pointy")
        middle = (round(2 * plane_x), 3 * y) if pointy else (3 * x, round(2 * plane_y))
        corners = POINTY if pointy else [(dy, dx) for dx, dy in reversed(POINTY)]
    return middle, [(middle[0] + dx, middle[1] + dy) for dx, dy in corners]


def contact(a, b, corners):
    """Where along the line it first and last touches a polygon, and on which sides that lies."""
    first, last = Fraction(0), Fraction(1)
    for (x, y), (to_x, to_y) in zip(corners, corners[1:] + corners[:1], strict=True):
        at_a, at_b = ((to_x - x) * (p[1] - y) - (to_y - y) * (p[0] - x) for p in (a, b))
        if at_a < 0 and at_b < 0:
            return None
        if at_a < 0:
            first = max(first, Fraction(at_a, at_a - at_b))
        elif at_b < 0:
            last = min(last, Fraction(at_a, at_a - at_b))
    sides = {np.sign((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) for x, y in corners}
    return (first, last, frozenset(sides - {0})) if first <= last else None


def sees(grid, a, b):
    def plane(cell):
        return np.array(cell if grid.tiling == "square" else hex_centre(grid.tiling, *cell))

    def blocks(cell):
        if not grid.contains(cell) or grid.terrain_at(cell) == "wall":
            return True
        way = plane(b) - plane(a)
        share = (plane(cell) - plane(a)) @ way / (way @ way)
        line = 1 + grid.height_at(a) * (1 - share) + grid.height_at(b) * share
        return grid.height_at(cell) > line - 1e-9

    ends = [outline(grid.tiling, *end)[0] for end in (a, b)]
    near = product(*(range(min(pair) - 1, max(pair) + 2) for pair in zip(a, b, strict=True)))
    blockers = [cell for cell in near if cell not in (a, b) and blocks(cell)]
    met = {contact(*ends, outline(grid.tiling, *cell)[1]) for cell in blockers} - {None}
    both = frozenset({-1, 1})
    return not any(
        sides == both or (first, last, both - sides) in met for first, last, sides in met
    )


@pytest.mark.parametrize("tiling", ["square", *HEXAGONS])
@pytest.mark.parametrize("hilly", [False, True])
def test_exact_and_symmetric(tiling, hilly, monkeypatch):
    monkeypatch.setattr(vision, "BATCH", 16)
    random = np.random.default_rng([len(tiling), hilly])
    grid = Grid.from_costs(random.random((6, 6)) > (0.1 if hilly else 0.25), tiling)
    if hilly:
        grid.set_heights(random.choice([0, 0, 0, 1, 2, 4], (6, 6)))
    cells = list(product(range(6), repeat=2))
    fields = {cell: visible_cells(grid, cell) for cell in cells}
    for a, b in combinations(cells, 2):
        assert (b in fields[a]) == (a in fields[b]) == sees(grid, a, b), (a, b)
    assert fields[2, 3] == {cell for cell in cells if can_see(grid, cell, (2, 3))}


def test_hexagons_do_not_see_round_the_edge_or_one_way():
    assert not can_see(Grid.from_text("...\n###\n...", "pointy-even"), (2, 0), (2, 2))
    grid = Grid.from_text("..#.\n....\n....", "pointy-odd")
    assert can_see(grid, (3, 0), (0, 2)) == can_see(grid, (0, 2), (3, 0))


def test_opacity_has_nothing_to_do_with_cost():
    grid = Grid(3, 1)
    grid.add_terrain("forest", 2, opaque=True)
    grid.add_terrain("glass", 0, solid=True, opaque=False)
    for terrain, is_clear in (("forest", False), ("glass", True), ("water", True), ("wall", False)):
        grid.paint((1, 0), terrain)
        assert can_see(grid, (0, 0), (2, 0)) == is_clear
        assert can_see(grid, (0, 0), (1, 0))
    grid.set_opaque("wall", False)
    assert can_see(grid.copy(), (0, 0), (2, 0))


def test_high_ground_blocks_unless_the_eye_is_higher():
    grid = Grid(5, 1)
    grid.set_heights([[0, 0, 1, 0, 0]])
    assert not can_see(grid, (0, 0), (4, 0))
    assert can_see(grid, (0, 0), (4, 0), eye_height=1.5)
    grid.set_height((0, 0), 3)
    assert can_see(grid, (0, 0), (4, 0))


def test_reach_and_whole_walls():
    assert len(visible_cells(Grid(9, 9), (4, 4), math.sqrt(5))) == 21
    assert len(visible_cells(Grid(9, 9, "flat-odd"), (4, 4), 2)) == 19
    room = Grid.from_text("########\n#.....##\n########")
    assert (5, 0) not in visible_cells(room, (1, 1))
    assert visible_cells(room, (1, 1), whole_walls=True) == set(product(range(7), range(3)))
    with pytest.raises(InputError, match="reach"):
        visible_cells(room, (1, 1), -1)
