"""What is typed goes where it was meant to, and what is refused is said and taken back."""

import math

import pytest

from pathcore import MovementType, Unit
from tests.browser.driver import PHONE, Workbench
from tests.workbench.bench import field


@pytest.mark.parametrize(
    ("box", "typed"), [("width", ""), ("height", "-3"), ("width", "2.5"), ("seed", "-1")]
)
def test_a_size_or_seed_that_is_not_whole(bench, box, typed):
    bench.click("#generate")
    bench.page.fill(f"#map-{box}", typed)
    bench.click("#generate-maze")
    assert bench.text("dialog-error") == f"The {box} must be a whole number, 0 or more."


def test_a_refused_number_leaves_its_box(bench):
    bench.show(field())
    bench.click("#costs")
    bench.enter("#cost-3", 4)
    bench.enter("#cost-3", -2)
    assert (bench.page.input_value("#cost-3"), bool(bench.text("dialog-error"))) == ("4", True)


def test_a_flier_keeps_its_limit_on_climbing(bench):
    bench.show(
        field(mode="tactics", units=[Unit((3, 1), movement=MovementType("walker", climb=2))])
    )
    bench.drag((3, 1))
    for movement in "flier", "walker":
        bench.choose("#piece-movement", movement)
        assert bench.page.input_value("#piece-movement") == movement
    assert bench.scene.units[0].movement.climb == 2


def test_the_squads_box_is_the_one_on_screen(bench):
    cells = [(2, 6), (4, 4), (6, 2), (2, 2), (6, 6)]  # the first three are in a row on screen
    bench.show(field(9, 9, mode="tactics", view="quarter", units=list(map(Unit, cells))))
    (left, y), (right, _), mouse = bench.spot(cells[0]), bench.spot(cells[2]), bench.page.mouse
    mouse.move(left - 45, y - 25)
    mouse.down()
    mouse.move(right + 45, y + 25, steps=3)
    mouse.up()
    assert bench.ask("workbench.session.tactics.squad") == list(map(list, cells[:3]))


def test_by_touch(profile, site):
    phone = Workbench(profile(PHONE, reduced_motion="reduce"), site)
    page, cdp = phone.page, phone.page.context.new_cdp_session(phone.page)

    def tap(cell):
        page.evaluate("scrollTo(0, 0)")
        page.touchscreen.tap(*phone.spot(cell))
        phone.wait()

    phone.show(field(mode="tactics", units=[Unit((2, 0)), Unit((6, 4))]))
    tap((2, 0))
    page.fill("#piece-climb", "3")
    tap((6, 4))
    assert [unit.movement.climb for unit in phone.scene.units] == [3, math.inf]
    assert not page.is_visible("#cell")

    phone.show(field())
    page.tap("#scroll-rail")
    assert phone.ask("workbench.session.tools.tool") == "wall"
    assert page.evaluate("document.querySelector('.rail').scrollLeft") > 100
    page.tap("#more-tools")
    page.tap("#tool-portal")
    tap((2, 0))
    (x, y) = phone.spot((4, 3))
    for kind, shifts in ("Start", [0]), ("Start", [0, 60]), ("Move", [10, 70]), ("End", []):
        points = [{"x": x + shift, "y": y, "id": id} for id, shift in enumerate(shifts)]
        cdp.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.fill("#portal-cost", "7")
    tap((6, 4))
    assert phone.scene.grid.portals == [((2, 0), (6, 4), 7, False)]


def test_open_says_when_the_browser_may_clear_what_is_saved(bench):
    bench.show(field())
    bench.drag((4, 1))
    bench.click("#open")
    assert "seven days" in bench.text("keeping")
