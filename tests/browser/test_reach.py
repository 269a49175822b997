"""By keyboard alone, by touch, and with a screen reader."""

import shutil
import subprocess
import tarfile

import pytest

from pathcore.formats import link
from tests.browser.driver import PHONE, Workbench
from tests.workbench.bench import LESSONS, field

AXE = "4.11.0"


def test_painting_by_keyboard(bench):
    bench.show(field(6, 3))
    bench.page.mouse.move(0, 0)
    bench.page.focus("#map")
    keys = bench.page.keyboard
    for key in ("ArrowRight", "ArrowRight", "ArrowUp", "2", "Enter", "ArrowRight", "1"):
        keys.press(key)
    keys.down("Shift")
    keys.press("ArrowDown")
    keys.up("Shift")
    keys.press("ArrowRight")
    keys.press("g")
    bench.wait()
    assert bench.scene.grid.to_text().split() == ["..~#..", "...#..", "......"]
    assert bench.scene.goal == (4, 1)
    assert f"cost {bench.text('cost')}" in bench.text("announcer")
    keys.press("?")
    assert "Shift + arrows" in bench.text("dialog-body")


def test_one_finger_paints_and_two_pinch_and_pan(profile, site):
    context = profile(PHONE)
    bench = Workbench(context, f"{site}#{link.encode(field(16, 16))}")
    screen = context.new_cdp_session(bench.page)

    def touch(*moments):
        for index, fingers in enumerate([*moments, []]):
            kind = (
                "touchEnd"
                if not fingers
                else "touchStart"
                if not index or len(fingers) > len(moments[index - 1])
                else "touchMove"
            )
            points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        bench.wait()

    touch([bench.spot((5, 2))], [bench.spot((5, 12))])
    assert bench.scene.grid.to_text().count("#") == 11
    left, right = bench.spot((7, 4)), bench.spot((10, 4))
    wider = (left[0] - 50, left[1] + 30), (right[0] + 50, right[1] + 30)
    touch([left], [left, right], wider)
    bench.page.wait_for_timeout(200)
    assert bench.spot((7, 4)) == pytest.approx(wider[0], abs=3)
    assert bench.spot((10, 4)) == pytest.approx(wider[1], abs=3)
    assert bench.scene.grid.to_text().count("#") == 11
    assert bench.page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run(
        [shutil.which("npm"), "pack", f"axe-core@{AXE}"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with tarfile.open(folder / f"axe-core-{AXE}.tgz") as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(bench, axe, scheme):
    page = bench.page
    page.emulate_media(color_scheme=scheme)
    page.evaluate(axe)

    def findings():
        violations = page.evaluate("axe.run().then(results => results.violations)")
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        return [(v["id"], node["html"]) for v in serious for node in v["nodes"]]

    for name in ("astar", "range", "dstar", "graphs"):
        bench.show(LESSONS[name].scene())
        assert findings() == []
    for opener in (
        "lessons",
        "generate",
        "open",
        "export",
        "costs",
        "about",
        "help",
        "compare-all",
    ):
        bench.click(f"#{opener}")
        assert findings() == [], opener
        page.keyboard.press("Escape")
    page.emulate_media(color_scheme="light")
