"""The canvas's colours: those of the library's pictures, and what only the page needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing import palette
from pathcore.api.drawing.palette import Palette, channels, shades


@dataclass(frozen=True, eq=False)
class Theme(Palette):
    backdrop: str
    wall_sides: tuple[str, str]  # facing left and right
    cliff_sides: tuple[str, str]
    shadow: str

    @cached_property
    def search_palette(self) -> NDArray[np.uint32]:
        """By the colour numbers of a recording."""
        return self.search_tints.view(np.uint32).ravel()


LIGHT = Theme(
    **vars(palette.LIGHT),
    backdrop="#ebe8e1",
    wall_sides=("#2b3146", "#1d2232"),
    cliff_sides=("#c2a884", "#977c5b"),
    shadow="#4a4233",
)
DARK = Theme(
    **vars(palette.DARK),
    backdrop="#11141d",
    wall_sides=("#626b87", "#474f68"),
    cliff_sides=("#4d4038", "#332a26"),
    shadow="#000000",
)


def pixel(colour: str) -> int:
    """A CSS hex colour as one word of ImageData."""
    return int.from_bytes(channels(colour), "little")


def ramp(stops: tuple[str, ...], count: int) -> NDArray[np.uint32]:
    return shades(stops, count).view(np.uint32).ravel()
