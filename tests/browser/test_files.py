"""Bringing maps in and taking results away."""

import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from workbench.model.opening import opening_scene

from pathcore import load
from pathcore.formats import link
from tests.oracle import shared_file
from tests.page_files import ROOT
from tests.workbench.bench import field


def file(name, content, kind="text/plain"):
    data = content if isinstance(content, bytes) else content.encode()
    return {"name": name, "mimeType": kind, "buffer": data}


def send(bench, event, text, name=None):
    """Drop a file or paste text, which Playwright has no call for."""
    bench.page.evaluate(
        """([kind, text, name]) => {
          const data = new DataTransfer(), options = { bubbles: true, cancelable: true };
          name ? data.items.add(new File([text], name)) : data.setData("text/plain", text);
          document.body.dispatchEvent(kind === "drop"
            ? new DragEvent(kind, { ...options, dataTransfer: data })
            : new ClipboardEvent(kind, { ...options, clipboardData: data }));
        }""",
        [event, text, name],
    )
    bench.wait()


def test_button_drop_and_paste(bench):
    bench.show(field())
    bench.click("#open")
    with bench.page.expect_file_chooser() as chooser:
        bench.page.click("#choose-files")
    chooser.value.set_files(file("<img src=x onerror=alert(1)>.txt", "S~G\r\n"))
    bench.wait()
    assert bench.cost == 4
    send(bench, "drop", "S;2,5;G\n", "level.csv")
    assert bench.cost == 3.5
    send(bench, "paste", "S\t7\tG\n")
    assert bench.cost == 8
    send(bench, "paste", f"Try <https://example.org/#{link.encode(field(4, 1))}>, it is odd")
    assert bench.cost == 3
    bench.click("#open")
    assert "<img src=x" in bench.text("dialog-body")


def test_a_picture(bench):
    picture, png = Image.new("RGB", (5, 2), "white"), io.BytesIO()
    picture.putpixel((2, 0), (0, 0, 0))
    picture.save(png, "PNG")
    bench.open(file("plan.png", png.getvalue(), "image/png"))
    assert bench.scene.grid.to_text() == "..#..\n....."


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (file("a.txt", "S..\n..\n..G"), "Line 2"),
        (file("a.svg", "<svg/>", "image/svg+xml"), "SVG"),
        (file("a.map", "type octile\nheight 3000\nwidth 3000\nmap\n"), "2048"),
        (file("a.png", b"\x89PNG broken", "image/png"), "damaged"),
        (file("a.json", '{"format": '), "a.json"),
    ],
)
def test_a_bad_file_changes_nothing(bench, bad, cause):
    bench.show(field(7, 2))
    address = bench.page.url
    bench.open(bad)
    assert cause in bench.message
    assert (bench.page.url, bench.cost) == (address, 6)


def test_scenarios_beside_their_published_lengths(bench):
    bench.show(field())
    bench.open(*(shared_file(f"data/movingai/arena.{end}") for end in ("map.scen", "map")))
    bench.enter("#scenario-row", 100)
    row = shared_file("data/movingai/arena.map.scen").read_text().splitlines()[100]
    length = f"{float(row.split()[-1]):.2f}"
    assert bench.text("scenario-note") == f"Published length: {length}. Ours: {length}, the same."


def test_a_scenario_says_when_the_diagonal_rule_differs(bench):
    bench.show(field(options={"diagonals": "never"}))
    names = ("random-32-32-20.map", "random-32-32-10-random-1.scen", "random-32-32-10.map")
    bench.open(*(shared_file(f"data/mapf/{name}") for name in names))
    bench.enter("#scenario-row", 1)
    assert bench.scene.title == "random-32-32-10"
    assert "not the same. The diagonal rule differs" in bench.text("scenario-note")


def test_exports(bench, tmp_path):
    bench.show(opening_scene())

    def export(key):
        bench.click("#export")
        return bench.download(f"#export-{key}")

    for key in ("scene", "text", "csv", "tiled"):
        assert load(export(key)).grid.to_text() == opening_scene().grid.to_text(), key
    export("movingai")
    assert "Left out" in bench.message
    assert export("path-csv").read_text().startswith("x,y")
    assert Image.open(export("picture")).width > 500

    bench.click("#export")
    bench.click("#export-python")
    run = subprocess.run(
        [sys.executable, "-c", bench.clipboard],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    assert bench.text("cost") in run.stdout


def test_a_robots_map_and_a_pasted_list(bench):
    bench.open(file("room.yaml", "image: room.pgm\nresolution: 0.05\n"))
    assert "together with its picture, room.pgm" in bench.message
    bench.open(file("room.pgm", b"P5\n4 1\n255\n\xfe\xfe\x00\xcd", ""))
    assert (bench.scene.title, bench.scene.grid.to_text()) == ("room", "..##")
    send(bench, "paste", "[[1, 5, 2]]")
    assert bench.cost == 7


def test_scenarios_are_for_their_own_map_and_undo_takes_one_back(bench):
    rows = "version 1\n0 {}.map 9 5 1 1 3 1 2"
    bench.show(field(title="cave"))
    bench.open(file("field.map.scen", rows.format("field")))
    assert "are for field.map" in bench.message
    assert bench.scene.start == (0, 2)
    bench.open(file("cave.map.scen", rows.format("cave")))
    assert (bench.scene.start, bench.cost) == ((1, 1), 2)
    bench.click("#undo")
    assert (bench.scene.start, bench.scene.goal) == ((0, 2), (8, 2))


def test_an_array_opens_and_a_picture_that_no_browser_reads_is_told_so(bench):
    array = io.BytesIO()
    np.save(array, np.array([[1, 0, 3], [1, 2, 1]]))
    bench.open(file("costs.npy", array.getvalue(), ""))
    assert bench.scene.grid.to_text() == ".#3\n.2."
    bench.open(file("plan.ppm", b"P6\n1 1\n255\n\xfe\0\0", ""))
    assert "as PNG" in bench.message


def test_a_python_file_is_kept_as_code_and_not_run(bench):
    bench.show(field(7, 2))
    send(bench, "drop", "print('it ' + 'ran')\ndef search(problem): ...\n", "dropped.py")
    assert "dropped" in " ".join(bench.ask("[d.name for d in workbench.session.drafts.all()]"))
    assert "it ran" not in bench.page.inner_text("body")
    assert bench.scene.grid.width == 7
