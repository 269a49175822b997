"""The page's frame and dialogs, at the sizes of a desktop and of a phone held either way."""

import pytest

from tests.browser.driver import DESKTOP, PHONE, Workbench
from tests.workbench.bench import field

ON_ITS_SIDE = {"width": 844, "height": 390}
SIZES = [DESKTOP["viewport"], PHONE["viewport"], ON_ITS_SIDE, {"width": 667, "height": 375}]
CONTROLS_IN_FIRST_RELEASE = 45
SHOWN_CONTROLS = """[...document.querySelectorAll("button, input, select, summary, a[href]")]
  .filter(node => node.checkVisibility({ visibilityProperty: true }) && !node.matches(".unseen"))"""
CUT_LABELS = """[...document.querySelectorAll(".rail button span, .bar button, .result dt")]
  .filter(node => node.clientWidth > 1 && node.scrollWidth > node.clientWidth)
  .map(node => node.textContent)"""


@pytest.fixture
def page(bench):
    yield bench.page
    bench.page.set_viewport_size(DESKTOP["viewport"])


def is_in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_the_first_screen_gains_no_control(profile, site):
    bench = Workbench(profile(reduced_motion="reduce"), site)
    assert bench.page.is_visible("#first-lesson")  # which is offered once
    bench.page.reload()
    bench.wait()
    assert bench.page.evaluate(SHOWN_CONTROLS + ".length") <= CONTROLS_IN_FIRST_RELEASE


@pytest.mark.parametrize("size", SIZES, ids=lambda size: str(size["width"]))
def test_nothing_is_cut_off_and_a_dialogs_error_is_in_view(bench, page, size):
    page.set_viewport_size(size)
    bench.show(field(title="A name that is much too long to fit in the header of a phone"))
    bench.drag((4, 0))
    bench.click("[value=tactics]")
    if page.is_hidden("#drawer"):
        bench.click("#more-tools")
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert page.locator(".bar").bounding_box()["height"] < 90
    assert page.evaluate(CUT_LABELS) == []
    bench.click("#generate")
    bench.enter("#map-width", 5000)
    bench.click("#generate-blank")
    assert "2048" in bench.text("dialog-error")
    assert is_in_view(page, "#dialog-error")


def test_on_a_phone_the_tools_show_that_they_scroll_and_walk_shows_the_map(bench, page):
    page.set_viewport_size(PHONE["viewport"])
    bench.show(field(algorithm="dstar-lite"))
    page.eval_on_selector(".rail", "rail => rail.scrollTo(0, 0)")
    page.wait_for_selector(".rail.has-more")
    page.eval_on_selector(".rail", "rail => rail.scrollTo(9999, 0)")
    page.wait_for_selector(".rail:not(.has-more)")
    page.eval_on_selector("#walk", "button => button.scrollIntoView()")
    assert not is_in_view(page, "#map")
    page.click("#walk")
    page.wait_for_function("scrollY === 0")
    assert is_in_view(page, "#map")
    bench.show(field())
    assert page.eval_on_selector(".rail", "rail => rail.scrollLeft") == 0


def test_on_a_short_screen_a_lesson_leaves_the_map_its_height(bench, page):
    page.set_viewport_size(ON_ITS_SIDE)
    bench.show(field())
    height = page.locator("#map").bounding_box()["height"]
    bench.ask("workbench.session.code.show()")
    bench.click("#lessons")
    bench.click("#lesson-dstar")
    assert page.locator("#map").bounding_box()["height"] == height
    assert is_in_view(page, "#lesson h2")
    assert page.is_visible("#walk")


def test_a_links_name_shows_with_the_way_to_its_caption(bench):
    bench.show(field(title="From a friend"))
    assert bench.page.input_value("#map-name") == "From a friend"
    bench.page.fill("#map-name", "From a friend, with thanks")
    bench.click("#describe")
    assert bench.scene.title == "From a friend, with thanks"
    bench.page.fill("#caption-box", "Go round")
    bench.page.keyboard.press("Escape")
    assert bench.page.inner_text("#caption") == "Go round"


@pytest.mark.parametrize("mode", ["explore", "compare", "tactics"])
def test_a_figure_gives_the_map_its_whole_width(bench, page, mode):
    bench.show(field(mode=mode))
    page.evaluate("document.documentElement.toggleAttribute('data-embed')")
    widths = []
    for width in (480, 640, 1000):
        page.set_viewport_size({"width": width, "height": 440})
        widths.append(page.locator("#map").bounding_box()["width"])
    page.evaluate("document.documentElement.toggleAttribute('data-embed')")
    assert widths == [480, 640, 1000]


def test_a_terrain_is_added_renamed_made_opaque_and_removed(bench):
    bench.show(field(3, 1))
    bench.click("#costs")
    bench.page.fill("#terrain-name", "Lava")
    bench.page.keyboard.press("Enter")
    bench.click("#opaque-7")
    bench.page.fill("#name-7", "Magma")
    bench.page.keyboard.press("Escape")
    bench.drag((1, 0))
    assert (bench.scene.grid.terrain_at((1, 0)), bench.cost) == ("Magma", 5)
    assert bench.scene.grid.terrains[7].opaque
    bench.click("#costs")
    bench.click("#remove-7")
    assert bench.page.evaluate("!!document.activeElement.closest('dialog')")
    assert (len(bench.scene.grid.terrains), bench.cost) == (7, 2)
