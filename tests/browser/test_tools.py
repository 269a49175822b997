"""Fences, heights and portals by pointer and keyboard, and clicks that go to what is drawn."""

import base64
import io
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pathcore import Unit
from pathcore.formats import link
from tests.browser.test_exploring import colour_at
from tests.workbench.bench import field


def take(bench, tool):
    if bench.page.is_hidden("#drawer"):
        bench.click("#more-tools")
    bench.tool(tool)


def stroke(bench, *spots, button="left"):
    mouse = bench.page.mouse
    mouse.move(*spots[0])
    mouse.down(button=button)
    for spot in spots[1:]:
        mouse.move(*spot)
    mouse.up(button=button)
    bench.wait()


def between(bench, *cells):
    return np.mean([bench.spot(cell) for cell in cells], axis=0).tolist()


def test_a_designer_builds_terraces_and_gets_the_same_cost_from_the_script(bench):
    scene = field(13, 5, options={"diagonals": "never"})
    scene.grid.paint([(9, y) for y in range(5)], "wall")  # the second floor lies beyond it
    bench.show(scene)
    bench.click("#quarter")
    take(bench, "@fence")
    stroke(bench, between(bench, (1, 0), (2, 0)), between(bench, (1, 3), (2, 3)))
    take(bench, "@raise")
    bench.click("[value=rectangle]")
    bench.drag((3, 0), (6, 4))
    bench.click("#offer button")  # climb at most 1
    bench.drag((4, 0), (6, 4))
    bench.drag((5, 0), (6, 4))
    take(bench, "@one-way")
    bench.drag((3, 4), (4, 4))
    take(bench, "@portal")
    bench.enter("#portal-cost", 3)
    bench.drag((8, 4))
    bench.drag((11, 4))
    grid = bench.scene.grid
    assert grid.heights.tolist() == [[0, 0, 0, 1, 2, 3, 3, 0, 0, 0, 0, 0, 0]] * 5
    assert grid.fences == [*(((1, y), (2, y), False) for y in range(4)), ((4, 4), (3, 4), True)]
    assert grid.portals == [((8, 4), (11, 4), 3, False)]
    assert bench.cost == 2 + 8 + 3 + 3  # round the fence, over the terraces, the stairs, the goal

    bench.click("[value=tactics]")
    bench.tool("@ally")
    bench.drag((7, 3))
    bench.drag((7, 3))
    blue = {tuple(cell) for cell in bench.ask("list(workbench.session.tactics.range)")}
    assert blue == {(x, y) for x in (7, 8) for y in range(5)} | {(11, 4)}  # and not back up
    bench.drag((11, 4))
    assert bench.scene.units[0].cell == (11, 4)

    bench.click("#share")
    assert link.decode(bench.clipboard).solve().cost == 16
    bench.click("#export")
    bench.click("#export-python")
    command = [sys.executable, "-c", bench.clipboard]
    printed = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"\b16(\.0+)?\b", printed.stdout)


def test_the_step_tools_by_keyboard(bench):
    bench.show(field(7, 3, "pointy-odd"))
    keys = bench.page.keyboard

    def press(tool, *names):
        take(bench, tool)
        bench.page.focus("#map")
        for name in names:
            keys.press(name)
        bench.wait()

    take(bench, "@portal")
    bench.enter("#portal-cost", 1)
    # The cursor begins on the start, at (0, 1).
    press("@fence", "ArrowRight", *["t", "Enter"] * 6)
    assert len(bench.scene.grid.fences) == 6
    keys.press("Delete")
    assert len(bench.scene.grid.fences) == 5
    press("@raise", "ArrowUp", "Shift+ArrowRight")
    press("@portal", *["ArrowDown", "ArrowLeft"] * 2, "Enter", *["ArrowRight"] * 6, "Enter")
    grid = bench.scene.grid
    assert (np.argwhere(grid.heights).tolist(), bench.cost) == ([[0, 1], [0, 2]], 3)
    assert grid.portals == [((0, 2), (6, 2), 1, False)]


@pytest.mark.parametrize("tiling", ["square", "flat-even"])
def test_a_cliff_hides_the_tile_behind_it_and_takes_its_click(bench, tiling):
    scene = field(7, 7, tiling, mode="tactics", view="quarter")
    scene.grid.paint((2, 1), "water")
    bench.show(scene)
    red, _, blue = colour_at(bench, (2, 1))
    assert blue > red + 50
    scene.grid.set_height([(x, y) for x in (3, 4) for y in (0, 1, 2, 3)], 6)
    bench.show(scene)
    red, _, blue = colour_at(bench, (2, 1))
    assert blue < red
    bench.tool("road")
    bench.drag((2, 1))
    grid = bench.scene.grid
    assert grid.heights[grid.kinds == grid.kind_of("road")].tolist() == [6]


def test_a_unit_behind_a_wall_takes_a_click_and_a_right_click(bench):
    scene = field(7, 7, mode="tactics", view="quarter", units=[Unit((2, 1), "enemy")])
    scene.grid.paint((3, 2), "wall")
    scene.grid.set_height((3, 2), 2)
    bench.show(scene)
    bench.drag((2, 1))
    assert "enemy at (2, 1)" in bench.text("tactics")
    stroke(bench, bench.spot((2, 1)), button="right")
    assert (bench.scene.units, bench.scene.grid.terrain_at((3, 2))) == ([], "wall")


def test_a_finger_takes_the_goal_from_20_pixels_away(bench):
    bench.show(field(80, 60))
    (x, y), there = bench.spot((79, 30)), bench.spot((40, 30))
    device = bench.page.context.new_cdp_session(bench.page)
    for kind, spots in (("Start", [(x - 20, y)]), ("Move", [there]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in spots]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    device.detach()
    bench.page.wait_for_function("document.getElementById('cost').textContent === '40.00'")
    assert "#" not in bench.scene.grid.to_text()


def test_strokes_where_the_browser_does_not_coalesce_events(bench):
    bench.show(field(8, 5))
    owner = "PointerEvent.prototype"
    bench.page.evaluate(
        f"() => {{ window.kept = {owner}.getCoalescedEvents; delete {owner}.getCoalescedEvents; }}"
    )
    bench.drag((4, 0), (4, 3))
    bench.drag((7, 2), (7, 4))
    bench.page.evaluate(f"() => {{ {owner}.getCoalescedEvents = kept; }}")
    assert (bench.scene.grid.to_text().count("#"), bench.scene.goal) == (4, (7, 4))


def test_escape_takes_back_a_stroke_and_keeps_the_result(bench):
    bench.show(field(8, 5))
    bench.point((4, 0))
    bench.page.mouse.down()
    bench.point((4, 4))
    bench.page.keyboard.press("Escape")
    bench.page.mouse.up()
    bench.wait()
    assert (bench.cost, bench.message, "#" in bench.scene.grid.to_text()) == (7, "", False)


@pytest.mark.parametrize(("tiling", "view"), [("square", "quarter"), ("pointy-odd", "top")])
def test_a_map_painted_bit_by_bit_looks_as_it_does_drawn_afresh(bench, tiling, view):
    def picture():
        bench.page.mouse.move(0, 0)
        bench.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        data = bench.page.evaluate("document.getElementById('map').toDataURL()").split(",")[1]
        return np.array(Image.open(io.BytesIO(base64.b64decode(data))), int)

    scene = field(24, 18, tiling, mode="tactics", view=view)
    scene.grid.set_heights(np.random.default_rng(0).integers(0, 4, (18, 24)))
    bench.show(scene)
    for tool, row in (("wall", 3), ("swamp", 6)):
        bench.tool(tool)
        bench.drag((4, row), (9, row + 1), (15, row))
    take(bench, "@lower")
    scene = bench.scene
    bench.drag(tuple(np.argwhere(scene.grid.heights == 3)[-9, ::-1].tolist()), (12, 12))
    painted = picture()
    bench.show(bench.scene)
    assert (abs(picture() - painted).max(axis=2) > 40).sum() < 20
