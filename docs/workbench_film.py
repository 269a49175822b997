"""Records docs/workbench.gif from the real page: `python -m docs.workbench_film`."""

import io
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from pathcore.cli.runtime import fetch_runtime
from pathcore.cli.site import site_files
from tests.browser.driver import Workbench, launch, serving

WINDOW = {"width": 1100, "height": 690}
STROKE = [(x, 16) for x in range(22, 13, -1)] + [(14, y) for y in range(15, 11, -1)]
ARROW = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]
REPLAY_FRAMES = 30


def frames(bench):
    """Screenshots, each with the milliseconds for which it shows."""

    def shot(milliseconds, pointer=None):
        bench.wait()
        image = Image.open(io.BytesIO(bench.page.screenshot())).convert("RGB")
        if pointer:  # a screenshot has none
            arrow = [(pointer[0] + x, pointer[1] + y) for x, y in ARROW]
            ImageDraw.Draw(image).polygon(arrow, "white", "black")
        return image, milliseconds

    yield shot(900)
    bench.point(STROKE[0])
    bench.page.mouse.down()
    for cell in STROKE:
        bench.point(cell)
        yield shot(140, bench.spot(cell))
    bench.page.mouse.up()
    bench.page.mouse.move(0, 0)
    yield shot(800)
    steps = int(bench.page.get_attribute("#scrub", "max"))
    for frame in range(REPLAY_FRAMES + 1):
        bench.enter("#step", steps * frame // REPLAY_FRAMES)
        yield shot(2000 if frame == REPLAY_FRAMES else 100)


def main():
    with sync_playwright() as playwright, serving(site_files(fetch_runtime())) as url:
        context = launch(playwright).new_context(viewport=WINDOW, reduced_motion="reduce")
        images, durations = zip(*frames(Workbench(context, url)), strict=True)
    # One palette for all, so that only what changes is stored.
    palette = images[len(images) * 2 // 3].quantize(255, Image.Quantize.FASTOCTREE)
    first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    path = Path(__file__).with_name("workbench.gif")
    first.save(path, save_all=True, append_images=others, duration=durations, loop=0)


if __name__ == "__main__":
    main()
