"""Lessons, the inspector, comparing, and a heuristic of one's own."""

import csv

from playwright.sync_api import expect
from workbench.model.lessons import lessons

from pathcore import ALGORITHMS, load
from tests.browser.driver import Workbench
from tests.workbench.bench import field


def open_lesson(bench, name):
    bench.click("#lessons")
    bench.click(f"#lesson-{name}")


def test_a_class_reads_the_queue_at_the_teachers_step(bench, profile):
    open_lesson(bench, "astar")
    bench.click("#first")
    for _ in range(12):
        bench.click("#forward")
    bench.click("#share")
    bench.click("#offer button")
    assert load(bench.clipboard).step == 12
    student = Workbench(profile(), bench.clipboard)
    assert student.page.input_value("#step") == "12"
    for id in ("queue", "sentence", "lesson", "expanded"):
        assert student.text(id) == bench.text(id)
    thirteenth = lessons()["astar"].scene().solve(trace=True).trace.expansions()[12]
    assert student.text("queue-rows").startswith(str(thirteenth))


def test_every_lesson_opens(bench):
    open_lesson(bench, next(iter(lessons())))
    for lesson in lessons().values():
        assert lesson.text in bench.text("lesson")
        assert bench.text("expanded") == str(lesson.scene().solve().stats.expanded)
        if bench.page.is_visible("#next-lesson"):
            bench.click("#next-lesson")


def test_greedy_beside_astar_with_painting_in_either_pane(bench):
    open_lesson(bench, "greedy")
    bench.click("[value=compare]")
    bench.drag((19, 2), (19, 1), pane=1)
    scene = bench.scene
    assert scene.grid.terrain_at((19, 1)) == "wall"
    for index, name in enumerate(["greedy", "astar"]):
        scene.algorithm = name
        assert f"{scene.solve().cost:.2f} " in bench.text(f"pane-label-{index}")
    bench.click("#add-pane")
    bench.choose("#algorithm", "jps")
    assert [pane.algorithm for pane in bench.scene.panes] == ["astar", "jps"]


def test_the_table_sorts_and_exports(bench):
    open_lesson(bench, "jps")
    bench.click("#compare-all")
    bench.click("#sort-expanded")
    shown = bench.page.locator("#table tbody td:nth-of-type(3)").all_text_contents()
    counts = [int(text.replace(",", "")) for text in shown]
    assert (len(counts), counts) == (len(ALGORITHMS), sorted(counts))
    rows = csv.DictReader(bench.download("#table-csv").read_text().splitlines())
    assert [int(row["expanded"]) for row in rows] == counts


def test_clicking_a_cell_jumps_to_its_step(bench):
    bench.show(field(9, 1))
    bench.tool("@inspect")
    bench.drag((4, 0))
    assert bench.page.input_value("#step") == "5"
    assert "Expanded at step 5" in bench.text("cell-facts")


def test_a_heuristic_of_ones_own(bench):
    open_lesson(bench, "heuristic")
    bench.enter("#option-weight", 1)
    bench.choose("#option-heuristic", "own")
    bench.enter("#expression", "9 * dx +")
    assert "not an expression" in bench.text("expression-note")
    bench.enter("#expression", "9 * (dx + dy)")
    assert "not optimal" in bench.text("expression-note")
    assert "heuristic" not in bench.scene.options

    bench.page.fill("#expression", "sum(iter(int, 1))")
    bench.click("#stop")
    bench.enter("#expression", "max(dx, dy)")
    assert "never overestimates" in bench.text("expression-note")


def test_each_algorithm_links_to_its_page(bench):
    bench.show(field(algorithm="hpa"))
    bench.click("#about")
    assert bench.text("dialog-title") == "HPA*"
    assert "Use it when" in bench.text("dialog-body")
    expect(bench.page.locator("#dialog-body img")).to_have_js_property("naturalWidth", 540)
