import csv
import io
import json
import re
import runpy
import subprocess
import sys
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import hypot

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

from pathcore import ALGORITHMS, Grid, InputError, Pathfinder, generate
from pathcore.formats.export import EXPORTS, python_script
from pathcore.formats.loading import read
from pathcore.formats.notes import Caution
from pathcore.formats.placement import Placement
from pathcore.formats.scene import Scene
from tests.formats.scenes import contents, full_scene, scenes

PLAIN = Scene(Grid.from_text("..#.\n.w#.\n...."), (0, 0), (3, 0))
NASTY = '=1+1"""\nraise SystemExit #\\'


def reopened(key, scene):
    export = EXPORTS[key]
    text, left_out = export.write(scene, None)
    scene = read(f"a{export.suffix}", text.encode())
    return scene, " ".join(left_out)


@given(scenes())
def test_a_tiled_map_opens_again_the_same(scene):
    again, left_out = reopened("tiled", scene)
    if scene.placement == Placement():  # it now has the pixels of the map that was written
        again.placement = scene.placement
    assert contents(again) == contents(scene)
    assert not left_out
    assert not any(isinstance(note, Caution) for note in again.notes)


@pytest.mark.parametrize("name", ["Water", "WALL", "goal", "ignore", " padded ", "Plain"])
@pytest.mark.parametrize("cost", [2, 0])
def test_a_terrain_keeps_its_name_through_tiled(name, cost):
    grid = Grid.from_text(".w#.")
    grid.add_terrain(name, cost)
    grid.paint((3, 0), name)
    again, _ = reopened("tiled", Scene(grid))
    assert [again.grid.terrain_at((x, 0)) for x in range(4)] == ["ground", "water", "wall", name]


@pytest.mark.parametrize("tiling", ["square", "pointy-odd", "pointy-even", "flat-odd", "flat-even"])
def test_tiled_shows_fences_as_lines_and_hexagons_as_hexagons(tiling):
    grid = Grid(4, 4, tiling)
    for cell in product(range(4), range(4)):
        with suppress(InputError):
            grid.add_fence((1, 2), cell)
    text = EXPORTS["tiled"].write(Scene(grid), None).text
    assert text.count("<polyline") == len(grid.fences) == (4 if tiling == "square" else 6)
    assert read("", text.encode()).grid.fences == grid.fences

    png = b64decode(re.search('<data encoding="base64">(.*?)<', text)[1])
    is_filled = np.array(Image.open(io.BytesIO(png)))[..., 3] > 0
    assert is_filled.mean() == pytest.approx(1 if tiling == "square" else 0.75, abs=0.02)
    assert is_filled[0, 0] == is_filled[-1, -1] == (tiling == "square")


@pytest.mark.parametrize("tiling", ["square", "pointy-odd", "flat-even"])
def test_portals_and_one_way_fences_are_lines_that_can_be_moved_in_tiled(tiling):
    grid = Grid(4, 4, tiling)
    grid.add_fence((1, 1), (2, 1), one_way=True)
    grid.add_portal((3, 3), (0, 1), cost=2.5, one_way=True)
    text = EXPORTS["tiled"].write(Scene(grid), None).text
    assert text.count("<polyline") == 2
    drop = {"square": 32, "pointy-odd": 48, "flat-even": 56}[tiling]  # two rows
    moved = re.sub(
        r'(type="one-way fence" x="[\d.]+" y=")([\d.]+)',
        lambda m: f"{m[1]}{float(m[2]) + drop}",
        text,
    )
    again = read("", moved.encode()).grid
    assert (again.fences, again.portals) == ([((1, 3), (2, 3), True)], grid.portals)


def test_fences_come_back_from_tiled_when_walls_can_be_crossed():
    grid = Grid(3, 1)
    grid.set_cost("wall", 9)
    grid.add_fence((0, 0), (1, 0))
    assert reopened("tiled", Scene(grid))[0].grid.fences == grid.fences


def test_pytmx_reads_our_tiled_map(tmp_path):
    import pytmx

    (tmp_path / "a.tmx").write_text(EXPORTS["tiled"].write(PLAIN, None).text)
    level = pytmx.TiledMap(str(tmp_path / "a.tmx"))
    terrains = [level.get_tile_properties(x, 1, 0)["terrain"] for x in range(4)]
    assert terrains == ["ground", "water", "wall", "ground"]


def test_an_edit_made_in_tiled_counts():
    text = EXPORTS["tiled"].write(PLAIN, None).text
    edited = text.replace('name="cost" type="float" value="1.0"', 'name="cost" value="4"', 1)
    assert read("", edited.encode()).grid.to_text() == "44#4\n4w#4\n4444"


@pytest.mark.parametrize("key", ["text", "csv", "movingai"])
@given(scenes())
def test_what_changes_is_said(key, scene):
    again, left_out = reopened(key, scene)
    assert np.array_equal(np.isinf(again.grid.costs), np.isinf(scene.grid.costs))
    same_costs = np.array_equal(again.grid.costs, scene.grid.costs)
    assert (same_costs and not scene.grid.has_step_rules) == ("routes may change" not in left_out)
    for rule in ("fences", "heights", "portals"):
        assert (rule in left_out) == getattr(scene.grid, f"has_{rule}")
    assert same_costs or key != "csv"
    assert again.start == scene.start or "start" in left_out
    assert set(again.goals) == set(scene.goals) or "goal" in left_out
    assert ("hexagons" in left_out) == (scene.grid.tiling != "square")
    assert ("units" in left_out) == bool(scene.units)


@pytest.mark.parametrize("key", ["scene", "text", "csv", "tiled"])
def test_a_plain_scene_loses_nothing(key):
    again, left_out = reopened(key, PLAIN)
    again.placement = PLAIN.placement
    assert (contents(again), left_out) == (contents(replace(PLAIN, title="a")), "")


def test_the_path_as_csv_and_json():
    result = PLAIN.solve()
    rows = list(csv.DictReader(EXPORTS["path-csv"].write(PLAIN, result).text.splitlines()))
    assert [(int(row["x"]), int(row["y"])) for row in rows] == result.cells
    values = json.loads(EXPORTS["path-json"].write(PLAIN, result).text)
    assert (values["cost"], list(map(tuple, values["cells"]))) == (result.cost, result.cells)


def test_no_path_is_strict_json_and_is_said():
    scene = replace(PLAIN, goal=(2, 0))
    assert json.loads(EXPORTS["path-json"].write(scene, None).text)["cost"] is None
    assert "The goal is blocked" in EXPORTS["path-csv"].write(scene, None).left_out[-1]


def nasty_scene():
    grid = Grid.from_text("..=")
    grid.add_terrain(NASTY, 2, "@")
    grid.paint((1, 0), NASTY)
    boat = replace(full_scene().options["movement"], name=NASTY, costs={NASTY: 3}, default=None)
    return Scene(grid, goal=(2, 0), title=NASTY, options={"movement": boat})


@pytest.mark.parametrize("key", ["csv", "path-csv"])
def test_no_cell_of_a_csv_is_a_formula(key):
    rows = csv.reader(EXPORTS[key].write(nasty_scene(), None).text.splitlines())
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def assert_script_repeats(tmp_path, scene, result, expression=None):
    text, left_out = python_script(scene, result, expression)
    (tmp_path / "route.py").write_text(text, "utf-8")
    again = runpy.run_path(str(tmp_path / "route.py"))["result"]
    assert (again.status, again.cost, again.cells) == (result.status, result.cost, result.cells)
    assert not left_out
    return again


def cave(side):
    grid = generate("caves", side, side, seed=3)
    return read("", grid.to_text().encode())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_script_gives_this_very_result(tmp_path, algorithm):
    scene = replace(cave(24), algorithm=algorithm)
    assert_script_repeats(tmp_path, scene, scene.solve())


@pytest.mark.parametrize(
    "scene",
    [
        replace(full_scene(), options={"weight": 1.5, "movement": "flier"}),
        replace(full_scene(), start=(4, 0)),
        replace(cave(90), algorithm="astar"),
        nasty_scene(),
    ],
)
def test_the_script_carries_all_of_the_question(tmp_path, scene):
    assert_script_repeats(tmp_path, scene, scene.solve())


def test_the_script_repeats_a_route_that_auto_found_with_tables(tmp_path):
    scene = cave(60)
    result = Pathfinder(scene.grid).prepare().find(scene.start, scene.goal)
    assert_script_repeats(tmp_path, scene, result)


def test_the_script_takes_a_typed_heuristic(tmp_path):
    scene = replace(cave(24), algorithm="astar")
    result = scene.solve(heuristic=lambda dx, dy: 3 * hypot(dx, dy))
    again = assert_script_repeats(tmp_path, scene, result, " math.floor(3) * hypot(dx, dy) # mine")
    assert again.stats == result.stats
    with pytest.raises(InputError, match="not an expression"):
        python_script(scene, result, "0)\nprint(")


def test_the_script_runs_on_its_own():
    grid = Grid.from_text(".~.")
    grid.set_cost("swamp", 7)
    text = python_script(Scene(grid, goal=(2, 0))).text
    run = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, check=True)
    assert run.stdout == "found 8.0\n[(0, 0), (2, 0)]\n"
    assert len(text.splitlines()) < 15
