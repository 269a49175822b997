import pytest

from pathcore import Grid, InputError, find_path
from pathcore.tactics.stealth import watch_costs, watched_cells
from pathcore.tactics.units import Guard


def picture(grid, cells):
    rows = grid.to_text().split()
    return [
        "".join("o" if (x, y) in cells else c for x, c in enumerate(r)) for y, r in enumerate(rows)
    ]


def test_a_wall_casts_a_shadow_and_water_does_not():
    grid = Grid.from_text(".....\n..w..\n..#..\n.....\n.....")
    assert picture(grid, watched_cells(grid, Guard((0, 2), 0, 90, 4.5))) == [
        "..ooo",
        ".ooo.",
        "oo#..",
        ".ooo.",
        "..ooo",
    ]


def test_facing_runs_clockwise_from_east():
    assert watched_cells(Grid(3, 3), Guard((1, 1), 90, 10)) == {(1, 1), (1, 2)}


def test_on_hexagons():
    grid = Grid.from_text(".....\n...#.\n.....", "pointy-odd")
    assert len(watched_cells(grid, Guard((1, 1), 0, 360, 1))) == 7
    assert watched_cells(grid, Guard((0, 1), 0, 1, 9)) == {(0, 1), (1, 1), (2, 1)}


def test_the_route_trades_length_for_cover():
    grid = Grid.from_text(".......\n.......\n.#####.\n.......")
    guards = [Guard((3, 0), 90, 90, 5)]
    bold, shy = (
        find_path(grid, (0, 1), (6, 1), extra_costs=watch_costs(grid, guards, cost))
        for cost in (0.5, 5)
    )
    assert set(bold.cells) & watched_cells(grid, guards[0])
    assert (shy.cost, (3, 3) in shy.cells) == (10, True)


def test_reach_has_a_limit():
    with pytest.raises(InputError, match="reach"):
        Guard((0, 0), reach=1e9)
