"""How soon the page is ready, beside a bare PyScript page. Part of `tests.benchmarks.page`."""

import gzip
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from pathcore.cli.runtime import PYODIDE_CDN, PYSCRIPT_CDN, fetch_runtime, read_folder, write_folder
from pathcore.cli.site import site_files
from tests.browser.driver import BOOT_MS, DESKTOP, chromium_path
from tests.page_files import ROOT, listing

ROUNDS = 5
STOCK = "stock"
BARE_PAGE = f"""<!doctype html><body>
<script type="module" src="../{STOCK}/pyscript/core.js"></script>
<script type="py" config='{{"interpreter": "../{STOCK}/pyodide/pyodide.mjs",
  "packages": ["numpy"], "packages_cache": "passthrough"}}'>
import js, numpy
js.document.body.dataset.state = "ready"
</script>"""
NOTE_READY = """new MutationObserver(() => {
  if (document.body?.dataset.state === "ready") window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""


def plain_repository():
    """As it is committed, but for the CDN, whose place the stock runtime takes."""
    names = ["index.html", "main.py", "pyscript.toml", *(name[2:] for name in listing())]
    files = {f"static/{name}": data for name, data in read_folder(ROOT / "static").items()}
    files |= {name: (ROOT / name).read_bytes() for name in names}
    for name, cdn, folder in (
        ("index.html", PYSCRIPT_CDN, "pyscript"),
        ("static/python.js", PYODIDE_CDN, "pyodide"),
    ):
        files[name] = files[name].replace(cdn.encode(), f"/{STOCK}/{folder}/".encode())
    return files


class PlainHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def plain_server(files):
    """Python's own: no compression, a connection for each file, and nothing cached unasked."""
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder), files)
        handler = partial(PlainHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


def two_visits(playwright, address):
    """Seconds to ready in a new profile on disk, and then again in it."""
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium_path(), **DESKTOP
        ) as context,
    ):
        context.add_init_script(NOTE_READY)
        seconds = []
        for _ in range(2):
            context.pages[0].wait_for_timeout(1000)  # for the browser to fall quiet
            with context.new_page() as page:
                page.goto(address)
                ready_at = page.wait_for_function("window.readyAt", timeout=BOOT_MS, polling=250)
                seconds.append(ready_at.json_value() / 1000)
                page.wait_for_timeout(1500 * (len(seconds) == 1))
        return seconds


def start_up(playwright):
    site = site_files(fetch_runtime())
    forms = {
        STOCK: read_folder(fetch_runtime()),
        "bare": {"index.html": BARE_PAGE.encode()},
        "site": site,
        "plain": plain_repository(),
    }
    files = {f"{form}/{name}": data for form in forms for name, data in forms[form].items()}
    visits = {"bare": [], "site": [], "plain": []}
    with plain_server(files) as url:
        for form in [*visits] * ROUNDS:  # in turn, so that other load falls on all alike
            visits[form].append(two_visits(playwright, f"{url}{form}/"))
    medians = {form: np.median(seconds, axis=0) for form, seconds in visits.items()}
    for form, label in (("site", "the built site"), ("plain", "the plain repository")):
        for visit, ours, bare in zip(
            ("First", "Second"), medians[form], medians["bare"], strict=True
        ):
            ratio = f"{ours / bare:.2f}× a bare page's {bare:.1f} s"
            yield f"{visit} visit, to the first answer: {label}", f"{ours:.1f} s, {ratio}"
    megabytes = sum(len(gzip.compress(data, 6)) for data in site.values()) / 1e6
    yield "The whole site with gzip, editor and docs included", f"{megabytes:.1f} MB"
