"""HPA* and D* Lite on a large game map while the user paints, and stopping a long search."""

import re

from playwright.sync_api import expect

from pathcore import Grid, Scene, find_path
from tests.oracle import shared_file
from tests.workbench.bench import field


def aftershock(bench, algorithm):
    bench.show(field(algorithm=algorithm))
    bench.open(shared_file("data/movingai/Aftershock.map"))
    scene = bench.scene
    return find_path(scene.grid, scene.start, scene.goal, "astar").cells


def wall_across(bench, cell, reach=5):
    x, y = cell
    bench.drag((x - reach, y - reach), (x + reach, y + reach))
    bench.drag((x - reach, y + reach), (x + reach, y - reach))


def test_hpa_rebuilds_only_what_a_stroke_touches(bench):
    route = aftershock(bench, "hpa")
    wall_across(bench, route[len(route) // 2])
    rebuilt = re.search(r"rebuilt clusters(\d+)", bench.text("details"))
    assert 1 <= int(rebuilt[1]) <= 9
    assert "Rebuilt clusters" in bench.text("legend")
    assert bench.cost == round(bench.scene.solve().cost, 2)
    bench.enter("#option-cluster_size", 32)
    assert "clusters256" in bench.text("details") + bench.text("more-details")


def test_dstar_walks_round_a_sudden_wall(bench):
    route = aftershock(bench, "dstar-lite")
    bench.click("#walk")
    walked = len(bench.ask("workbench.session.searches.walker.walked"))
    wall_across(bench, route[min(walked + 250, len(route) - 40)])
    expect(bench.page.locator("#walk-note")).to_contain_text("Arrived", timeout=120_000)
    assert "A*" in bench.text("walk-note")
    grid, cells = bench.scene.grid, bench.ask("workbench.session.searches.walker.walked")
    assert tuple(cells[-1]) == route[-1]
    assert "wall" not in {grid.terrain_at(cell) for cell in cells}


def test_a_long_search_can_be_stopped(bench):
    bench.show(field())
    huge = Scene(Grid(1500, 1500), (0, 0), (1499, 1499), "dijkstra")
    bench.show(huge, wait=False)
    expect(bench.page.locator("#working-text")).to_contain_text("expanded", timeout=30_000)
    bench.click("#stop")
    assert "Stopped" in bench.message
    bench.choose("#algorithm", "greedy")
    assert bench.text("expanded") == "1500"
