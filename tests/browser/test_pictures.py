"""A browser shows of an SVG what Pillow reads from the same picture's GIF."""

import io

import numpy as np
import pytest
from PIL import Image

from pathcore import find_path
from pathcore.api.drawing.picture import draw
from pathcore.world.rules import TILINGS
from tests.api.test_drawing import frames_of, speckled


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_page() as page:
        yield page


@pytest.mark.parametrize(("tiling", "side"), [*((name, 9) for name in TILINGS), ("square", 90)])
def test_an_svg_plays_the_frames_of_the_gif(page, tiling, side):
    grid, _ = speckled(tiling, side, side)
    result = find_path(grid, (0, 0), (side - 1, side - 1), "dijkstra", closest=True, trace=True)
    picture = draw(grid, result, animate=True, seconds=1)
    frames = frames_of(picture)
    page.set_content(str(picture))
    for moment, frame in ((0.501, frames[len(frames) // 2]), (1.5, frames[-1])):
        page.eval_on_selector("svg", f"s => {{ s.pauseAnimations(); s.setCurrentTime({moment}); }}")
        shown = np.array(Image.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB"))
        assert (abs(shown.astype(int) - frame).max(axis=2) > 25).mean() < 0.06
