"""The published site: what it sends, without its host, and across an update."""

import gzip
import mimetypes
import re

from pathcore.cli import site as building
from pathcore.cli.runtime import fetch_runtime
from tests.browser.driver import BOOT_MS, Workbench, serving

SERVED_BY = """async (folder) => {
  const { active, installing, waiting } = await navigator.serviceWorker.ready;
  const cache = await caches.open((await caches.keys())[0]);
  return active.state === "activated" && !installing && !waiting
    && Boolean(await cache.match(`${folder}/code.bin`));
}"""


def under_path(files):
    return {f"lab/{name}": content for name, content in files.items()}


def version_of(files):
    return re.search(r"static-\w+", files["index.html"].decode())[0]


def wait_until(page, condition, argument):
    for _ in range(BOOT_MS // 200):
        if page.evaluate(condition, argument):
            return
        page.wait_for_timeout(200)
    raise TimeoutError(condition)


def test_the_whole_site_is_at_most_nine_megabytes():
    files = building.site_files(fetch_runtime())
    assert sum(len(gzip.compress(content, 6)) for content in files.values()) <= 9e6


def test_an_update_leaves_an_open_tab_whole_and_then_works_offline(profile, monkeypatch):
    old, read = building.site_files(fetch_runtime()), building._source
    monkeypatch.setattr(
        building, "_source", lambda n: read(n).replace(b"The old keep", b"New keep")
    )
    new = building.site_files(fetch_runtime())
    context, hosted = profile(reduced_motion="reduce"), under_path(old)
    title = "__import__('workbench.model.opening').model.opening.opening_scene().title"

    with serving(hosted) as url:
        working = Workbench(context, url + "lab/")
        working.drag((2, 10), (7, 10))
        wait_until(working.page, SERVED_BY, version_of(old))
        hosted.clear()
        hosted |= under_path(new)
        updated = Workbench(context, url + "lab/")
        wait_until(updated.page, SERVED_BY, version_of(new))
        assert (working.ask(title), updated.ask(title)) == ("The old keep", "New keep")
        updated.page.close()
    context.set_offline(True)
    context.new_cdp_session(working.page).send("Network.clearBrowserCache")

    # The old tab can still start a new worker of its own version.
    working.page.evaluate("document.querySelector('script[worker]').xworker.terminate()")
    working.page.evaluate("pathcore.startWorker()")
    working.drag((2, 12), (7, 12))
    painted, cost = working.scene.grid.to_text(), working.cost

    working.page.reload()
    working.wait()
    assert (working.scene.grid.to_text(), working.cost) == (painted, cost)
    assert working.ask(title) == "New keep"
    editor = "pathcore.load(document.querySelector('script[type=module]').src)"
    assert working.page.evaluate(f"{editor}.then(m => m.codemirror.python).then(m => !!m.python)")
    wait_until(
        working.page, "async file => !await caches.match(file)", f"{version_of(old)}/main.py"
    )
    assert not working.errors


def test_it_starts_on_a_host_with_few_types_and_refills_a_wiped_cache(profile, monkeypatch):
    types = {
        "html": "text/html",
        "css": "text/css",
        "js": "text/javascript",
        "svg": "image/svg+xml",
    }

    def guess_type(_, name):
        return types.get(name.rpartition(".")[2], "application/octet-stream"), None

    monkeypatch.setattr(mimetypes.MimeTypes, "guess_type", guess_type)
    files, context = building.site_files(fetch_runtime()), profile(reduced_motion="reduce")
    has_all = (
        "async count => (await (await caches.open(`pathcore ${origin}/`)).keys()).length == count"
    )
    count = sum("/" in name for name in files)
    with serving(files) as url:
        bench = Workbench(context, url)
        wait_until(bench.page, SERVED_BY, version_of(files))
        bench.page.evaluate(
            "caches.keys().then(all => Promise.all(all.map(n => caches.delete(n))))"
        )
        bench.page.reload()
        bench.wait()
        wait_until(bench.page, has_all, count)
    assert bench.cost > 0


def test_the_site_can_be_installed(bench):
    session = bench.page.context.new_cdp_session(bench.page)
    errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    manifest = session.send("Page.getAppManifest")["manifest"]
    assert manifest["startUrl"] == bench.page.url.partition("#")[0]
