"""Drives the real page in Chromium, as a person would, and reads what it shows."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from typing import ClassVar

from pathcore.cli.serve import make_server
from pathcore.formats import link

BOOT_MS = 120_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}
# Tests learn where a cell is drawn from the page's own Python, through PyScript's public hook.
EXPOSE_PYTHON = """
if (origin !== "null" && window.pathcore)
import(document.querySelector("script[type=module]").src).then(({ hooks }) =>
  hooks.main.onReady.add(({ interpreter }) => { window.python = interpreter; }))
"""


def chromium_path():
    """The Chromium named by $CHROMIUM, or the one on PATH, or else None for Playwright's own."""
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path())


@contextmanager
def serving(files):
    with make_server(files, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Workbench:
    opened: ClassVar = []  # for `conftest.py`, which fails a test if any has had an error

    def __init__(self, context, url):
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page, self.errors = context.new_page(), []
        self.opened.append(self)
        self.page.set_default_timeout(30_000)
        self.page.add_init_script(
            f"addEventListener('DOMContentLoaded', () => {{ {EXPOSE_PYTHON} }})"
        )
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: "Traceback" in m.text and self.errors.append(m.text))
        self.page.goto(url)
        self.wait()

    def wait(self):
        self.page.wait_for_selector(
            "body:is([data-state=ready], [data-state=failed])", timeout=BOOT_MS
        )
        assert self.page.get_attribute("body", "data-state") == "ready", (self.message, self.errors)

    def ask(self, expression):
        """The value of a Python expression in the page, where `workbench` is the app."""
        code = f"__import__('json').dumps({expression})"
        return json.loads(self.page.evaluate("code => python.runPython(code)", code))

    def text(self, id):
        return self.page.text_content(f"#{id}")

    @property
    def message(self):
        return self.text("message")

    @property
    def cost(self):
        return float(self.text("cost"))

    @property
    def scene(self):
        """The scene as the tab's history holds it."""
        return link.decode(self.page.evaluate("history.state.link"))

    @property
    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def show(self, scene, wait=True):
        self.visit(link.encode(scene), wait)

    def visit(self, fragment, wait=True):
        self.page.evaluate(
            "to => new Promise(done => {"
            " addEventListener('popstate', () => done(), { once: true });"
            " location.hash = location.hash === '#' + to ? '' : to; })",
            fragment,
        )
        if wait:
            self.wait()

    def click(self, selector):
        self.page.click(selector)
        self.wait()

    def choose(self, selector, value):
        self.page.select_option(selector, value)
        self.wait()

    def enter(self, selector, value):
        self.page.fill(selector, str(value))
        self.page.locator(selector).blur()
        self.wait()

    def tool(self, name):
        self.click(f"[data-click=tool][value='{name}']")

    def open(self, *files):
        self.page.set_input_files("#open-file", list(files))
        self.wait()

    def spot(self, cell, pane=0):
        box = self.page.locator("#map").bounding_box()
        node = cell if isinstance(cell, str) else tuple(cell)
        x, y = self.ask(f"workbench.stage.screen_point({node!r}, {pane})")
        return box["x"] + x, box["y"] + y

    def point(self, cell, pane=0):
        self.page.mouse.move(*self.spot(cell, pane))

    def drag(self, *cells, pane=0, wait=True):
        """Press on the first cell, leap to each of the others, and release."""
        first, *others = [self.spot(cell, pane) for cell in cells]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in others:
            self.page.mouse.move(*spot)
        self.page.mouse.up()
        if wait:
            self.wait()

    def download(self, selector):
        with self.page.expect_download() as pending:
            self.page.click(selector)
        self.wait()
        return pending.value.path()
