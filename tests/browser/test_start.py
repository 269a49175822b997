"""Starting: the picture that comes first, what the trimmed runtime holds, and blocked storage."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from pathcore.formats import link
from tests.browser.driver import BOOT_MS, DESKTOP, PHONE, Workbench, chromium_path, serving
from tests.page_files import listing
from tests.workbench.bench import field

WALL = (0x39, 0x41, 0x5A)
ORDINARY_MODULES = """
    array ast bisect collections copy csv dataclasses decimal enum fractions functools
    graphlib heapq itertools json logging math operator pprint queue random re statistics string
    textwrap time timeit traceback typing unittest numpy.linalg numpy.ma
"""
# Some of what came after Safari 16.4, and might be reached for.
AS_OLD_SAFARI = """
for (const [owner, names] of [
  [PointerEvent.prototype, "getCoalescedEvents getPredictedEvents"],
  [Promise, "withResolvers try"], [Object, "groupBy"], [Map, "groupBy"], [URL, "canParse parse"],
  [Element.prototype, "checkVisibility"], [HTMLElement.prototype, "showPopover"],
  [Response.prototype, "bytes"], [Blob.prototype, "bytes"], [Uint8Array, "fromBase64"],
  [ArrayBuffer.prototype, "transfer"], [window, "requestIdleCallback scheduler Iterator"],
]) for (const name of names.split(" ")) delete owner[name];
"""


def walls_on(page):
    pixels = Image.open(io.BytesIO(page.locator(".stage").screenshot())).convert("RGB")
    return abs(np.array(pixels, int) - WALL).max(axis=2) < 30


def assert_alike(walls, others):
    assert walls.sum() > 1000
    assert (walls ^ others).sum() < 0.15 * walls.sum()


def without_python(context, address):
    """A tab in which Python never arrives."""
    page = context.new_page()
    page.route("**/core.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.goto(address, wait_until="networkidle")
    return page


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_picture_is_of_the_map_that_opens_and_in_its_place(profile, site, device):
    context = profile(device, reduced_motion="reduce", service_workers="block")
    newcomer = without_python(context, site)
    expect(newcomer.locator("#first-picture")).to_be_visible()
    bench = Workbench(context, site)
    assert_alike(walls_on(newcomer), walls_on(bench.page))
    if device is PHONE:
        return

    bench.show(field(9, 5))
    bench.drag((4, 0), (4, 3))
    own, address = walls_on(bench.page), bench.page.url
    bench.page.goto("about:blank")
    assert_alike(walls_on(without_python(context, site)), own)
    assert_alike(walls_on(without_python(context, address)), own)
    other = without_python(context, f"{site}#{link.encode(field())}")
    expect(other.locator("#first-picture")).to_be_hidden()


def test_every_module_of_ours_and_the_ordinary_ones_can_be_imported(bench):
    files = [name.removeprefix("./") for name in listing().values() if name.endswith(".py")]
    ours = [name[:-3].removesuffix("/__init__").replace("/", ".") for name in files]
    names = ours + ORDINARY_MODULES.split()
    assert bench.ask(f"len([__import__(name) for name in {names}])") == len(names)


def test_it_starts_with_site_data_blocked_and_in_another_sites_frames(playwright, site, tmp_path):
    (tmp_path / "Default").mkdir()
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(blocked))
    host = "".join(
        f'<iframe width=480 height=320 src="{site}?embed#{link.encode(field())}"'
        f' sandbox="allow-scripts {origin}"></iframe>'
        for origin in ("allow-same-origin", "")
    )
    with (
        playwright.chromium.launch_persistent_context(
            tmp_path, executable_path=chromium_path(), **DESKTOP
        ) as context,
        serving({"index.html": host.encode()}) as url,
    ):
        context.add_init_script(AS_OLD_SAFARI)
        bench = Workbench(context, site)
        assert bench.page.evaluate("try { !localStorage } catch (e) { e.name }") == "SecurityError"
        bench.drag((2, 5), (9, 5))
        assert (bench.cost, bench.scene.grid.terrain_at((7, 5)), bench.errors) == (
            40.21,
            "wall",
            [],
        )
        bench.page.on("dialog", lambda leaving: leaving.accept())
        bench.page.goto(url.replace("127.0.0.1", "localhost"))
        figure, originless = (frame.content_frame for frame in bench.page.locator("iframe").all())
        expect(figure.locator("#cost")).to_have_text("8.00", timeout=BOOT_MS)
        expect(originless.locator("#loading-text")).to_contain_text("allow-same-origin")
