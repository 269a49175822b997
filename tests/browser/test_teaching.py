"""Lessons, the inspector, comparing, and a heuristic of one's own."""

import csv
import gzip
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect

from pathcore import ALGORITHMS, load
from pathcore.cli.runtime import fetch_runtime
from pathcore.cli.site import site_files
from tests.browser.driver import PHONE, Workbench, serving
from tests.workbench.bench import LESSONS, field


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
    thirteenth = LESSONS["astar"].scene().solve(trace=True).trace.expansions()[12]
    assert student.text("queue-rows").startswith(str(thirteenth))


def test_every_lesson_opens(bench):
    open_lesson(bench, "expand")
    for lesson in LESSONS.values():
        assert lesson.steps[0].text.replace("`", "") in bench.text("lesson")
        assert bench.page.is_visible("#undo") == ("tools" in lesson.show)
        assert bench.page.is_visible("#legend")
        bench.ask(f"workbench.session.learning.go_to({len(lesson.steps) - 1})")
        bench.page.keyboard.press("Shift")  # any event draws it
        if bench.page.is_visible("#next-lesson"):
            bench.click("#next-lesson")
    assert bench.scene.lesson == "corridor"


def test_a_newcomer_takes_the_first_lesson_on_a_phone_and_then_a_teachers(profile):
    files = site_files(fetch_runtime(), course=Path(__file__).parents[1] / "homework.toml")
    assert b"Secret" not in gzip.decompress(next(files[n] for n in files if n.endswith("code.bin")))
    with serving(files) as url:
        phone = Workbench(profile(PHONE), url)
        page = phone.page
        phone.click("#first-lesson")
        for node, presses in (("G", 0), (None, 1), ("A", 0), (None, 4)):
            if node:
                page.touchscreen.tap(*phone.spot(node))
            for _ in range(presses):
                page.tap("#forward")
            expect(page.locator("#lesson .done")).to_be_visible()
            for part in ("#map", "#forward", "#legend", *[".this-step"] * bool(node)):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
            page.tap("#next-step, #next-lesson")
        phone.click("#lessons")
        assert page.locator(".tick").count() == page.locator("#lesson-expand .tick").count() == 1

        phone.visit("lesson=" + quote("Search-101-<b>/читать"))
        assert "<img src=x onerror=alert(1)> 探索" in phone.text("lesson")
        assert page.locator("#lesson :is(img, script)").count() == 0


def test_a_course_opens_from_its_file(bench):
    course = Path(__file__).parents[1] / "homework.toml"
    broken = course.read_bytes().replace(b"points = 3", b"points = -3")
    bench.open({"name": "hw.toml", "mimeType": "", "buffer": broken})
    assert bench.message.startswith("hw.toml: [write-astar]: points: -3")
    bench.open(course)
    bench.click("[value='Search-101-<b>/write-astar']")
    assert "not run yet" in bench.text("code-reports")
    bench.click("#run-code")
    assert "The starter ran." in bench.text("code-output")
    for control in ("#code-more summary", "#delete-code", "#really-delete-code", "#lessons"):
        bench.click(control)
    bench.click("[data-click=remove_course]")
    assert "Search 101" not in bench.text("dialog-body")


def test_any_scene_is_a_quiz_in_a_link(bench):
    bench.show(field(4, 1))
    bench.click("#more-summary")
    bench.click("#predict")
    bench.show(bench.scene)
    assert not any(map(bench.page.is_visible, ("#cost", "#steps", "#queue")))
    bench.page.keyboard.press("End")
    bench.drag((1, 0))
    assert bench.text("feedback") == "Right, (1, 0) was next."
    bench.click("#choice-0")
    bench.click("#choice-0")
    assert bench.text("score") == "Your score: 3 of 3 right"
    assert bench.page.is_visible("#cost")


def test_greedy_beside_astar_with_painting_in_either_pane(bench):
    open_lesson(bench, "greedy")
    bench.click("[value=compare]")
    bench.click("[data-click=end_lesson]")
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
    bench.click("[data-click=end_lesson]")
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
