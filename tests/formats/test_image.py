import io

import numpy as np
import pytest
from PIL import Image

from pathcore import InputError
from pathcore.formats.image import from_pixels
from pathcore.formats.loading import Caution, read

GREYS = np.array([[255, 0, 200], [60, 140, 255]], np.uint8)


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
def test_dark_is_wall(mode):
    assert read("", png(Image.fromarray(GREYS).convert(mode))).grid.to_text() == ".#.\n#.."


def test_16_bit_grey():
    deep = Image.fromarray(GREYS.astype(np.uint16) * 257)
    assert read("", png(deep)).grid.to_text() == ".#.\n#.."


def test_transparent_is_ground():
    pixels = np.array([[[0, 0, 0, 0], [0, 0, 0, 100], [0, 0, 0, 200]]], np.uint8)
    assert from_pixels(pixels).grid.to_text() == "..#"


def test_a_thin_line_survives_scaling_down_and_the_user_is_told():
    pixels = np.full((5, 10, 4), 255, np.uint8)
    pixels[:, 4, :3] = 0
    scene = from_pixels(pixels, max_side=4)
    assert scene.grid.to_text() == ".#..\n.#.."
    assert any(isinstance(note, Caution) and "3 × 3" in note for note in scene.notes)


def test_a_file_is_scaled_down_only_on_request():
    data = png(Image.new("L", (10, 4), 255))
    with pytest.raises(InputError, match=r"limit is 8 × 8.*--cell-size"):
        read("", data, max_side=8)
    assert read("", data, max_side=8, cell_size=2).grid.width == 5
