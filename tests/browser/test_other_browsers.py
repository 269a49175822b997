"""The main job in Firefox and WebKit: paint, change the algorithm, compare, share and reload."""

import pytest

from pathcore.formats import link
from tests.browser.webdriver import eventually, firefox, webkit
from tests.workbench.bench import field


class Visitor:
    def __init__(self, send):
        self.send = send

    def run(self, script):
        return self.send("ExecuteScript", script=f"return {script}", args=[])

    def text(self, id):
        return self.run(f"document.getElementById('{id}').textContent")

    def wait(self):
        eventually(lambda: self.run("document.body?.dataset.state") in ("ready", "failed"))
        assert self.run("document.body.dataset.state") == "ready", self.text("message")

    def drag(self, selector, *shares):
        """With the mouse, through points given as shares of an element's width and height."""
        box = self.run(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        first, *others = (
            {
                "type": "pointerMove",
                "x": round(box["x"] + across * box["width"]),
                "y": round(box["y"] + down * box["height"]),
            }
            for across, down in shares or [(0.5, 0.5)]
        )
        press, release = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, press, *others, release]}
        self.send("PerformActions", actions=[mouse])
        self.wait()

    click = drag

    def assert_shows_the_cost_of_its_link(self):
        scene = link.decode(self.run("location.hash"))
        assert self.text("cost") == f"{scene.solve().cost:.2f}"
        return scene


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_the_main_job(launch, site, tmp_path):
    with launch(tmp_path) as send:
        visitor = Visitor(send)
        send("SetWindowRect", width=1280, height=900)
        send("Navigate", url=f"{site}#{link.encode(field(21, 15))}")
        visitor.wait()
        straight = float(visitor.text("cost"))

        visitor.drag("#map", (0.5, 0.3), (0.5, 0.65))
        painted = visitor.assert_shows_the_cost_of_its_link()
        assert painted.grid.to_text().count("#") > 4
        assert float(visitor.text("cost")) > straight

        visitor.run(
            "Object.assign(document.getElementById('algorithm'), { value: 'theta' })"
            ".dispatchEvent(new Event('change', { bubbles: true }))"
        )
        visitor.wait()
        assert visitor.assert_shows_the_cost_of_its_link().algorithm == "theta"
        visitor.click("[value=compare]")
        assert visitor.assert_shows_the_cost_of_its_link().panes

        send("Navigate", url=f"{site}?again")
        visitor.wait()
        assert visitor.assert_shows_the_cost_of_its_link().grid.to_text() == painted.grid.to_text()
