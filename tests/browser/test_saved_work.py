"""Saved work, in real tabs on one real store."""

import pytest

from pathcore.formats import link
from tests.browser.driver import Workbench
from tests.workbench.bench import field

FILL_STORAGE = """() => {
  localStorage.removeItem("pathcore.picture");
  for (let size = 1 << 22, n = 0; size; )
    try { localStorage.setItem(`other.${n++}`, "x".repeat(size)); } catch { size >>= 1; }
}"""


@pytest.fixture(scope="module")
def tabs(browser, site):
    context = browser.new_context(reduced_motion="reduce")
    yield Workbench(context, site), Workbench(context, site)
    context.close()


def walls(tab):
    return tab.scene.grid.to_text().count("#")


def saved_rows(tab):
    tab.click("#open")
    rows = tab.page.locator("[data-click=recent]")
    assert rows.locator("canvas").count() == rows.count()
    texts = [text.split("\n") for text in rows.all_inner_texts()]
    tab.page.keyboard.press("Escape")
    return texts


def reopen(tab, name):
    tab.click("#open")
    tab.click(f"[data-click=recent]:has(:text-is('{name}')) >> nth=0")


def resize(tab, width):
    if tab.page.is_hidden("#resize"):
        tab.click("#more-tools")
    tab.click("#resize")
    tab.enter("#map-width", width)
    tab.click("#apply-size")


def test_two_tabs_never_lose_each_others_work(tabs):
    first, second = tabs
    first.show(field(22, 9))
    first.drag((1, 0))
    first.enter("#map-name", "Castle")
    reopen(second, "Castle")
    second.drag((1, 8), (20, 8))
    first.choose("#algorithm", "bfs")
    assert [name for name, _ in saved_rows(first)] == ["Castle"]

    reopen(first, "Castle")
    first.drag((5, 1))
    for _ in range(2):
        first.page.keyboard.press("Control+z")
    first.page.go_back()
    first.wait()
    assert walls(first) == 21

    second.drag((9, 2))
    assert "“Castle (copy)”" in second.message
    assert second.page.input_value("#map-name") == "Castle (copy)"
    for width in (23, 24, 25):
        resize(second, width)
    names, facts = zip(*saved_rows(first), strict=True)
    assert names == ("Castle (copy)", "Castle")
    assert facts[0].startswith("25 × 9 · today")


def test_an_embedded_figure_leaves_saved_work_alone(tabs, site):
    tab = tabs[0]
    tab.show(field(10, 4))
    tab.drag((3, 0))
    before = saved_rows(tab)
    figure = Workbench(tab.page.context, f"{site}?embed#{link.encode(tab.scene)}")
    figure.drag((5, 0))
    assert walls(figure) == 2
    figure.page.close()
    assert saved_rows(tab) == before


def test_with_storage_full_the_warning_and_the_prompt_last(tabs):
    tab = tabs[0]
    tab.show(field(12, 7))
    tab.page.evaluate(FILL_STORAGE)
    tab.drag((3, 1))
    tab.drag((4, 1))
    assert "storage" in tab.message
    prompts = []
    tab.page.on("dialog", lambda prompt: (prompts.append(prompt.type), prompt.accept()))
    for _ in range(2):
        tab.page.reload()
        tab.wait()
        assert "storage" in tab.message
        tab.click("#unsaved")
    assert prompts == ["beforeunload"] * 2

    tab.page.evaluate("localStorage.removeItem('other.0')")
    tab.drag((5, 1))
    assert (tab.message, tab.page.is_hidden("#unsaved")) == ("", True)
    reopen(tabs[1], "Untitled")
    assert walls(tabs[1]) == 3


def test_a_reload_keeps_a_name_that_was_still_being_typed(tabs):
    tab = tabs[1]
    tab.show(field())
    tab.drag((1, 0))
    tab.page.fill("#map-name", "Half a na")
    tab.page.reload()
    tab.wait()
    assert (tab.scene.title, walls(tab)) == ("Half a na", 1)


def test_diagonals_survive_hexagons(bench):
    bench.show(field(options={"diagonals": "never"}))
    for tiling in ("flat-odd", "square"):
        if bench.page.is_hidden("#resize"):
            bench.click("#more-tools")
        bench.click("#resize")
        bench.choose("#map-tiling", tiling)
        bench.click("#apply-size")
    assert bench.scene.options == {"diagonals": "never"}
