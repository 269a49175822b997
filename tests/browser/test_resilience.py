"""Reloads, tabs, failures, and the repository served as it is committed."""

import subprocess

import pytest
from playwright.sync_api import expect
from workbench.model.graphs.samples import graph_named

from pathcore.cli.runtime import PYODIDE_CDN, PYSCRIPT_CDN, fetch_runtime
from pathcore.formats import link
from tests.browser.driver import BOOT_MS, Workbench, serving
from tests.page_files import ROOT
from tests.workbench.bench import field


def test_work_survives_a_reload_a_link_and_the_back_button(profile, site):
    context = profile(reduced_motion="reduce")
    bench = Workbench(context, site)
    bench.drag((2, 10), (7, 10))
    mine = bench.scene.grid.to_text()
    bench.show(field())
    bench.page.go_back()
    bench.wait()
    assert bench.scene.grid.to_text() == mine
    bench.page.go_forward()
    bench.page.reload()
    bench.wait()
    assert bench.cost == 8
    assert Workbench(context, site).scene.grid.to_text() == mine


def test_with_storage_forbidden_the_tab_keeps_the_work(profile, site):
    context = profile(reduced_motion="reduce")
    context.add_init_script(
        "Object.defineProperty(window, 'localStorage',"
        " { get() { throw new DOMException('denied', 'SecurityError'); } })"
    )
    bench = Workbench(context, f"{site}#{link.encode(field())[:-5]}")
    assert "link" in bench.message
    bench.drag((2, 10), (7, 10))
    assert "storage" in bench.message
    bench.page.on("dialog", lambda leaving: leaving.accept())
    bench.page.reload()
    bench.wait()
    assert bench.scene.grid.terrain_at((5, 10)) == "wall"


def test_a_dead_worker_is_replaced(bench):
    bench.show(field(9, 3))
    bench.page.evaluate("document.querySelector('script[worker]').xworker.terminate()")
    bench.drag((4, 0), (4, 1))
    assert bench.cost == 8.83


@pytest.mark.parametrize("lost", ["core.js", "pyodide.js", "*.wasm", "library.bin"])
def test_a_runtime_that_fails_to_load_says_so(profile, site, lost):
    context = profile()
    context.route(f"**/{lost}", lambda route: route.abort())
    page = context.new_page()
    page.goto(site)
    expect(page.locator("body")).to_have_attribute("data-state", "failed", timeout=BOOT_MS)
    expect(page.locator("#loading-text")).to_contain_text("could not be loaded")
    if lost == "core.js":
        context.unroute_all()
        page.click("#retry")
        expect(page.locator("body")).to_have_attribute("data-state", "ready", timeout=BOOT_MS)


def test_the_committed_files_work_on_a_static_host_with_the_cdn(profile):
    """The CDN's addresses are answered from the cached runtime."""
    listed = subprocess.run(
        ["git", "ls-files"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    if listed.returncode:
        pytest.skip("this is not a git checkout")
    files = {f"repo/{name}": (ROOT / name).read_bytes() for name in listed.stdout.splitlines()}
    public = b'name="pathcore-public-url" content="'
    files["repo/index.html"] = files["repo/index.html"].replace(
        public, public + b"https://example.org/p/"
    )

    context = profile()
    for address, folder in ((PYSCRIPT_CDN, "pyscript"), (PYODIDE_CDN, "pyodide")):

        def answer(route, _, folder=folder):
            path = fetch_runtime() / folder / route.request.url.rpartition("/")[2]
            route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

        context.route(address + "*", answer)
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    with serving(files) as url:
        bench = Workbench(context, url + "repo/")
        assert requested.count(url + "repo/pathcore/errors.py") == 1  # for both Pythons
        assert bench.cost > 0
        bench.show(graph_named("romania"))  # whose modules are not among the first
        assert bench.cost == 418
        bench.page.wait_for_function("caches.has('pathcore bytecode')")
        bench.page.reload()  # on the kept bytecode, and it wants those modules before it is ready
        bench.wait()
        assert bench.cost == 418
        assert bench.ask("__import__('numpy.random').random.default_rng(1).random() < 1")
        bench.click("#share")
        assert bench.clipboard.startswith("https://example.org/p/#v3.")
        assert "local" not in bench.message
