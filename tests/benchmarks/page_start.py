"""How soon the page is ready, beside a bare PyScript page. Part of `tests.benchmarks.page`."""

import gzip
import statistics
import tempfile

from pathcore.cli.runtime import PYODIDE_CDN, PYSCRIPT_CDN, fetch_runtime, read_folder
from pathcore.cli.site import site_files
from tests.browser.driver import BOOT_MS, DESKTOP, chromium_path, serving
from tests.page_files import ROOT, listing

ROUNDS = 3
STOCK = "stock-0000000000000000"  # a name that `serve` lets the browser keep, as it does ours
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
    with serving(files) as url:
        rounds = [
            [*two_visits(playwright, url + "bare/"), *two_visits(playwright, url + "site/")]
            for _ in range(ROUNDS)
        ]
        plain = two_visits(playwright, url + "plain/")
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for form, times in (("`serve` or `site`", medians[2:]), ("the plain repository", plain)):
        for visit, ours, bare in zip(("First", "Second"), times, medians[:2], strict=True):
            ratio = f"{ours / bare:.2f}× a bare page's {bare:.1f} s"
            yield f"{visit} visit, to the first answer: {form}", f"{ours:.1f} s, {ratio}"
    megabytes = sum(len(gzip.compress(data, 6)) for data in site.values()) / 1e6
    yield "The whole site with gzip, editor and docs included", f"{megabytes:.1f} MB"
