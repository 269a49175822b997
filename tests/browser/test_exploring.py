"""Painting, searching and sharing."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from workbench.model.editing.remaking import flattened
from workbench.model.opening import opening_scene

from pathcore import ALGORITHMS, Grid, Scene, find_path, load
from pathcore.formats import link
from tests import oracle
from tests.browser.driver import Workbench
from tests.oracle import shared_file
from tests.workbench.bench import field


def colour_at(bench, cell):
    bench.page.wait_for_function("!python.runPython('workbench.stage.is_stale')")
    x, y = bench.spot(cell)
    shot = bench.page.screenshot(clip={"x": x - 2, "y": y - 2, "width": 4, "height": 4})
    return Image.open(io.BytesIO(shot)).convert("RGB").getpixel((2, 2))


def test_paint_compare_and_share_with_a_fresh_profile(bench, profile):
    bench.show(field(24, 16))
    bench.drag((8, 2), (8, 13))
    bench.tool("swamp")
    bench.drag((12, 0), (12, 15))
    bench.tool("mountain")
    bench.drag((16, 0), (16, 15))
    scene = bench.scene
    assert [scene.grid.to_text().count(symbol) for symbol in "#~^"] == [12, 16, 16]
    assert max(colour_at(bench, (8, 5))) < 100 < min(colour_at(bench, (22, 1)))

    astar = bench.cost, int(bench.text("expanded"))
    bench.choose("#algorithm", "dijkstra")
    best = oracle.optimum(scene.grid.costs, "clear", scene.start, scene.goal)
    assert bench.cost == astar[0] == round(best, 2)
    assert int(bench.text("expanded")) > astar[1]

    bench.click("#share")
    assert "local" in bench.message
    assert bench.clipboard == bench.page.url
    context, hosts = profile(), set()
    context.on("request", lambda request: hosts.add(re.search(r"//([^/:]+)", request.url)[1]))
    visitor = Workbench(context, bench.clipboard)
    assert [visitor.text(id) for id in ("cost", "expanded")] == [
        bench.text("cost"),
        bench.text("expanded"),
    ]
    assert visitor.page.input_value("#algorithm") == "dijkstra"
    assert hosts == {"127.0.0.1"}
    expect(visitor.page.locator("#play")).to_have_attribute("aria-label", "Pause")


def test_every_algorithm_gives_the_librarys_answer(bench):
    scene = flattened(opening_scene())
    bench.show(scene)
    for name in ALGORITHMS:
        bench.choose("#algorithm", name)
        result = find_path(scene.grid, scene.start, scene.goal, name)
        assert bench.text("cost") == (f"{result.cost:.2f}" if result.found else "Gave up"), name
        bench.enter("#step", 2)
        assert bench.text("sentence"), name
        assert name == "auto" or bench.text("expanded") == str(result.stats.expanded), name


def test_shapes_undo_and_dragging_the_goal(bench):
    bench.show(field(12, 8))
    bench.click("[value=rectangle]")
    bench.drag((3, 0), (4, 7))
    assert bench.text("cost") == "No path"
    assert "24 cells" in bench.text("verdict")
    bench.drag((11, 4), (2, 4))
    assert bench.cost == 2
    bench.click("#undo")
    bench.page.keyboard.press("Control+z")
    bench.wait()
    assert bench.cost == 11
    bench.click("#redo")
    assert bench.scene.grid.to_text().count("#") == 16


def test_options_costs_and_a_refusal_with_its_remedy(bench):
    bench.show(Scene(Grid.from_text("..~..\n..~..\n..~.."), (0, 0), (4, 2), "astar"))
    bench.choose("#option-diagonals", "never")
    assert bench.cost == 8
    bench.click("#costs")
    bench.enter("#cost-3", -2)
    assert "positive" in bench.text("dialog-error")
    bench.enter("#cost-3", 10)
    bench.page.keyboard.press("Escape")
    assert bench.cost == 15
    bench.choose("#option-diagonals", "clear")
    bench.choose("#algorithm", "visibility")
    assert "mixes costs" in bench.message
    bench.click("[data-click=flatten]")
    assert bench.cost == round(np.hypot(4, 2), 2)
    assert "mixes costs" not in bench.message


def test_the_options_that_games_ask_for(bench):
    bench.show(field(14, 7, algorithm="auto"))
    bench.drag((10, 0), (10, 6))
    bench.page.eval_on_selector("#more-summary", "summary => summary.parentNode.open = true")
    bench.click("#option-closest")
    assert bench.cost == 9
    bench.enter("#option-size", 2)
    assert bench.cost == 8
    bench.tool("@goal")
    bench.drag((3, 0))
    bench.enter("#option-within", 1)
    bench.enter("#option-turn_cost", 0.5)
    bench.tool("@blocked")
    bench.drag((1, 1))
    assert bench.scene.options == {"closest": True, "size": 2, "within": 1, "turn_cost": 0.5}
    assert bench.cost == round(bench.scene.solve().cost, 2) < 8


@pytest.mark.parametrize("tiling", ["pointy-even", "flat-odd"])
def test_generating_and_painting_hexagons(bench, tiling):
    bench.show(field())
    bench.click("#generate")
    bench.enter("#map-width", 5000)
    bench.click("#generate-caves")
    assert "2048" in bench.text("dialog-error")
    bench.enter("#map-width", 20)
    bench.enter("#map-height", 14)
    bench.choose("#map-tiling", tiling)
    bench.click("#generate-terrain")
    bench.drag((7, 3), (7, 9))
    scene = bench.scene
    assert (scene.grid.tiling, scene.grid.terrain_at((7, 6))) == (tiling, "wall")
    best = oracle.optimum(scene.grid.costs, tiling, scene.start, scene.goal)
    assert bench.text("cost") == (f"{best:.2f}" if best < np.inf else "No path")


def test_a_bad_link_changes_nothing(bench):
    bench.show(field(10, 3))
    address = bench.page.url
    bench.visit(link.encode(opening_scene())[:-20])
    assert "cut" in bench.message
    assert (bench.page.url, bench.cost) == (address, 9)


def test_a_map_too_large_for_a_link_offers_the_file(bench):
    grid = Grid.from_costs(np.random.default_rng(1).integers(1, 9, (150, 150)))
    bench.show(Scene(grid, (0, 0), (3, 3)))
    assert "#local=" in bench.page.url
    bench.click("#share")
    assert "too large" in bench.message
    assert np.array_equal(load(bench.download("#offer button")).grid.costs, grid.costs)


@pytest.mark.parametrize(
    ("name", "algorithms"),
    [
        ("den520d", ["astar", "jps"]),
        ("den312d", [a.name for a in ALGORITHMS.values() if a.any_angle]),
    ],
)
def test_game_maps(bench, name, algorithms):
    bench.show(field())
    bench.open(shared_file(f"data/movingai/{name}.map"))
    for algorithm in algorithms:
        bench.choose("#algorithm", algorithm)
        assert bench.cost == round(bench.scene.solve().cost, 2) > 50
        assert ("grid" in bench.text("gap-label")) == ALGORITHMS[algorithm].any_angle


def test_waypoints_are_placed_and_kept(bench):
    bench.show(field(12, 9, algorithm="waypoints"))
    bench.drag((6, 2), (6, 8))
    bench.tool("@waypoint")
    bench.drag((2, 7))
    assert bench.text("cost") == "Gave up"
    bench.drag((2, 7), (6, 0))
    assert bench.scene.waypoints == [(6, 0)]
    assert bench.cost == round(np.hypot(6, 4) + np.hypot(5, 4), 2)
