import re

import numpy as np
from playwright.sync_api import expect

from pathcore import Grid, Scene, Unit, watched_cells
from tests import oracle
from tests.workbench.bench import LESSONS, field

LAKE = """
..........
....ww....
...wwww.^.
...wwww...
....ww..#.
..~.......
..........
"""


def test_a_unit_in_the_isometric_view_walks_round_a_lake(bench):
    grid = Grid.from_text(LAKE)
    bench.show(Scene(grid, (0, 6), (9, 6)))
    bench.click("[value=tactics]")
    bench.click("#quarter")
    bench.tool("@ally")
    bench.drag((2, 2))
    bench.tool("@select")
    bench.drag((2, 2))
    bench.enter("#piece-budget", 9)

    best = oracle.costs_from(grid.costs, "never", (2, 2))
    for y, x in np.ndindex(best.shape):
        if x >= 6 and best[y, x] <= 9:  # round the mountain and the wall
            bench.point((x, y))
            assert f"unit {best[y, x]:g} to reach" in bench.text("cell-facts"), (x, y)
    blue = bench.ask("list(workbench.session.tactics.blue_tiles())")
    assert sorted(blue) == sorted(np.argwhere(best <= 9)[:, ::-1].tolist())

    bench.drag((9, 5))
    assert "out of range" in bench.message
    bench.drag((7, 2))
    assert (bench.scene.units, bench.scene.view) == ([Unit((7, 2), budget=9)], "quarter")


def test_a_flier_and_a_type_of_ones_own(bench):
    bench.show(Scene(Grid.from_text(LAKE), (0, 6), (9, 6), mode="tactics", units=[Unit((2, 2))]))
    bench.drag((2, 2))
    bench.choose("#piece-movement", "flier")
    bench.point((5, 2))
    assert "unit 3 " in bench.text("cell-facts")
    bench.choose("#piece-movement", "own")
    bench.enter("#own-cost-4", 0.5)
    bench.point((4, 2))
    assert "unit 1 " in bench.text("cell-facts")


def test_the_route_avoids_a_guard_until_being_seen_is_free(bench):
    bench.show(field(21, 21, mode="tactics"))
    bench.tool("@guard")
    bench.drag((10, 5), (10, 9))
    scene = bench.scene
    assert not watched_cells(scene.grid, scene.guards[0]) & set(scene.solve().cells)
    assert bench.cost == round(scene.solve().cost, 2) > 20
    bench.enter("#seen-cost", 0)
    assert bench.cost == 20


def test_a_crowd_follows_the_field_as_it_is_painted(bench):
    bench.show(field(30, 20, mode="tactics"))
    bench.click("#field")
    bench.click("#crowd")
    bench.tool("wall")
    bench.drag((15, 1), (15, 19))
    bench.point((0, 0))
    scene = bench.scene
    to_goal = oracle.optimum(scene.grid.costs, "clear", (0, 0), scene.goal)
    expect(bench.page.locator("#cell-facts")).to_contain_text(f"{to_goal:.2f} to the goal")
    expect(bench.page.locator("#arrivals")).to_contain_text(
        re.compile(r"^[1-9]\d* arrived"), timeout=30_000
    )
    cells = bench.ask("workbench.session.tactics.crowd.units.heading_for.tolist()")
    assert len(set(map(tuple, cells))) == len(cells) > 100
    assert "wall" not in {scene.grid.terrain_at(cell) for cell in cells}


def test_the_corridor_lesson_swaps_a_squad(bench):
    scene = LESSONS["corridor"].scene()
    bench.show(scene)
    bench.drag((0, 0), (scene.grid.width - 1, scene.grid.height - 1))
    bench.click("#swap")
    assert [unit.cell for unit in bench.scene.units] == [unit.cell for unit in scene.units[::-1]]
