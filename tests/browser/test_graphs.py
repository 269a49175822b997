"""Graphs in the page, by mouse, finger and keyboard."""

from pathlib import Path

from PIL import Image
from workbench.model.graphs.samples import graph_named

from tests.browser.driver import PHONE, Workbench
from tests.oracle import shared_file

EXAM = (
    "start S\ngoal G\nS -> A 1\nS -> B 4\nA -> B 2\nB -> C 2\nC -> G 3\nh S 7\nh A 6\nh B 2\nh C 1"
)


def test_a_teacher_types_an_exam_and_sends_it(bench):
    bench.click("#generate")
    bench.click("#generate-graph-blank")
    bench.enter("#graph-text", EXAM + "\nS -> Old Mill")
    assert bench.text("text-mistakes").startswith("Line 12:")
    assert "admissible, but not consistent" in bench.text("h-verdict")
    bench.choose("#option-ties", "name")
    bench.choose("#option-revisit", "never")
    assert (
        not bench.page.locator("#brushes, #costs, #quarter, [value=tactics]")
        .filter(visible=True)
        .count()
    )

    bench.click("#export")
    rows = Path(bench.download("#export-steps-md")).read_text().splitlines()[2:]
    assert "".join(row.split(" | ")[1] for row in rows) == "SBACG"
    bench.click("#export")
    assert Image.open(bench.download("#export-gif")).n_frames == 6
    bench.click("#share")
    link = bench.clipboard
    bench.show(graph_named("romania"))
    bench.visit(link.partition("#")[2])
    assert (bench.cost, bench.page.input_value("#graph-text")) == (9, EXAM + "\nS -> Old Mill\n")


def test_drawing_by_mouse_and_by_keyboard(bench):
    bench.show(graph_named("blank"))
    (x, y), page = bench.spot("S"), bench.page
    bench.tool("@node")
    page.mouse.click(x + 80, y - 100)
    bench.enter("#node-h", 2)
    bench.tool("@edge")
    bench.drag("S", "A")
    bench.enter("#edge-cost", -1)
    assert (page.input_value("#edge-cost"), "cannot be -1." in bench.message) == ("1", True)
    bench.enter("#edge-cost", 3)
    page.focus("#map")
    bench.point("A")
    for key in "Enter", "ArrowRight", "Enter":
        page.keyboard.press(key)
    bench.wait()
    assert bench.cost == 4
    assert "S -> A 3\nA -> G 1\nh A 2\n" in page.input_value("#graph-text")

    bench.tool("@move")
    page.mouse.move(*bench.spot("A"))
    page.mouse.down()
    page.mouse.move(x + 80, y + 90, steps=3)
    page.mouse.up()
    bench.wait()
    assert abs(bench.spot("A")[1] - (y + 90)) < 3
    bench.click("#undo")
    assert abs(bench.spot("A")[1] - (y - 100)) < 3


def test_drawing_by_touch_commits_each_field_to_its_own_node(profile, site):
    phone = Workbench(profile(PHONE, reduced_motion="reduce"), site)
    phone.show(graph_named("blank"))
    touch = phone.page.touchscreen
    touch.tap(*phone.spot("S"))
    phone.page.fill("#node-h", "5")
    touch.tap(*phone.spot("G"))
    phone.page.tap("#tool-two-way")
    for node in "SG":
        touch.tap(*phone.spot(node))
    phone.wait()
    assert (dict(phone.scene.world.heuristic), phone.cost) == ({"S": 5}, 1)
    assert not phone.page.is_visible("#cell")
    assert not phone.errors


def test_a_city_opens_from_its_two_tables(bench):
    bench.open(*(shared_file(f"data/roads/chicago-{part}.csv") for part in ("nodes", "edges")))
    assert bench.cost > 0
    assert bench.ask("len(workbench.session.scene.world.given_positions)") == 12982
