"""What a picture is made of, whatever its format: strokes and labels, over any coloured cells.

Positions and widths are on the plane, where neighbouring cells are one unit apart.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.api.drawing.palette import Palette, channels
from pathcore.world.grid import Grid
from pathcore.world.rules import centre

Points = NDArray[np.float64]  # a row of (x, y) each
Colours = NDArray[np.uint8]  # a row of red, green and blue each
Indices = NDArray[np.intp]  # of cells, as `y * width + x`
Outline = tuple[float, float, float, float]

ALWAYS = range(10**6)
LONGEST_SIDE, LARGEST_CELL = 720, 36  # in pixels, unless a width is asked for
MOST_DETAILED_CELLS = 5000  # a larger map is drawn as a bitmap, with no patterns
MOST_BITMAP_SIDE = 640  # on a map longer than this, blocks of cells share a pixel
PITCH = math.sqrt(0.75)  # between lines of hexagons
TIP = math.sqrt(1 / 3)  # from a hexagon's centre to a corner

# Strokes on a tile of 24 × 24.
PLAY = "M9.5 7.5 16.5 12 9.5 16.5 9.5 7.5 12 12"
FLAG = "M8.5 18 8.5 6.5 16.5 6.5 14.5 9 16.5 11.5 8.5 11.5M9 9 14 9"


@dataclass(frozen=True)
class Strokes:
    """Chains of points, with round ends. With `at`, they are a glyph, stamped at each point."""

    lines: list[Points]
    colour: str
    width: float
    at: Points | None = None
    frames: range = ALWAYS  # in which they show
    is_filled: bool = False  # then they are closed rings, and a hole is wound the other way


@dataclass(frozen=True)
class Labels:
    """Each text is centred on its point. A `halo` keeps it legible over lines."""

    texts: list[str]
    at: Points
    size: float
    colour: str
    halo: str = ""
    is_bold: bool = False
    frames: range = ALWAYS


class Sheet:
    """`outline` is the left, top, width and height of what is drawn, and `width` is in pixels."""

    def __init__(
        self,
        outline: Outline,
        palette: Palette,
        width: int | None = None,
        longest: int = LONGEST_SIDE,
    ) -> None:
        self.outline = self.view = outline
        self.palette = palette
        self.marks: list[Strokes | Labels] = []  # from the bottom up
        self.is_detailed = True  # there is room for patterns and labels
        self.later_frames = 0  # of an animation, after the first

        across, down = outline[2:]
        largest = min(longest // max(across, down), LARGEST_CELL)
        self.scale = width / across if width else largest or longest / max(across, down)
        self.badge = min(max(1.12, 16 / self.scale), 34 / self.scale)  # a marker's diameter

    @property
    def size(self) -> tuple[int, int]:
        """In pixels."""
        return max(round(self.view[2] * self.scale), 1), max(round(self.view[3] * self.scale), 1)

    @property
    def last_frame(self) -> range:
        return range(self.later_frames, ALWAYS.stop)

    def add_margin(self, before: float, after: float) -> None:
        """At the left and top, and at the right and bottom. The picture keeps its width."""
        left, top, across, down = self.view
        self.view = left - before, top - before, across + before + after, down + before + after
        self.scale *= across / self.view[2]

    def stroke(
        self, lines: Iterable[Points], colour: str, width: float, frames: range = ALWAYS
    ) -> None:
        if chains := [line for line in lines if len(line)]:
            self.marks.append(Strokes(chains, colour, width, frames=frames))

    def fill(self, rings: list[Points], colour: str, frames: range = ALWAYS) -> None:
        if rings:
            self.marks.append(Strokes(rings, colour, 0, frames=frames, is_filled=True))

    def dots(self, points: Points, colour: str, width: float, frames: range = ALWAYS) -> None:
        self.stroke(points[:, None], colour, width, frames)

    def stamp(self, at: Points, glyph: str, colour: str, size: float = 1, pen: float = 1.5) -> None:
        """`glyph` is chains of "x y" on a tile of 24 × 24, each after an "M"."""
        chains = [np.array(chain.split(), np.float64) for chain in glyph.split("M")[1:]]
        lines = [(chain.reshape(-1, 2) - 12) * size / 24 for chain in chains]
        if lines and len(at):
            self.marks.append(Strokes(lines, colour, pen * size / 24, at))

    def badges(self, at: Points, glyph: str, colour: str, size: float) -> None:
        self.dots(at, self.palette.casing, size * 1.17)
        self.dots(at, colour, size)
        self.stamp(at, glyph, self.palette.casing, size, pen=2.6)

    def write(
        self, texts: Sequence[str], at: Points, size: float, colour: str = "", **style: Any
    ) -> None:
        """Empty texts are left out. `style` is as for Labels."""
        if shown := [index for index, text in enumerate(texts) if text]:
            texts, colour = [texts[index] for index in shown], colour or self.palette.text
            self.marks.append(Labels(texts, at[shown], size, colour, **style))


class MapSheet(Sheet):
    """It has a colour for each cell of a grid."""

    def __init__(self, grid: Grid, palette: Palette, width: int | None) -> None:
        super().__init__(_outline(grid), palette, width)
        self.columns, self.rows, self.tiling = grid.width, grid.height, grid.tiling
        self.is_detailed = grid.width * grid.height <= MOST_DETAILED_CELLS
        self.colours: Colours = np.zeros((grid.width * grid.height, 3), np.uint8)
        self.repaints: list[tuple[Indices, Colours]] = []  # what each later frame changes
        self.block = math.ceil(max(grid.width, grid.height) / MOST_BITMAP_SIDE)
        self.bitmap_shape = -(-grid.height // self.block), -(-grid.width // self.block)
        if not self.is_detailed:
            self.add_margin(*[max(self.badge * 0.6 - 0.5, 0)] * 2)

    def on_plane(self, cells: Any) -> Points:
        xs, ys = np.array(cells, np.float64).reshape(-1, 2).T
        if self.tiling != "square":
            xs, ys = centre(self.tiling, xs.astype(np.intp), ys.astype(np.intp))
        return np.column_stack([xs, ys])

    def cells_at(self, indices: Indices) -> NDArray[np.intp]:
        return np.column_stack([indices % self.columns, indices // self.columns])

    def indices_of(self, cells: Iterable[tuple[int, int]]) -> Indices:
        return np.array([y * self.columns + x for x, y in cells], np.intp)

    def tint(self, indices: Indices, colour: str | NDArray[np.uint8]) -> None:
        """Lay a colour over some cells, or else a row of `channels` over each."""
        self.colours[indices] = blend(self.colours[indices], colour)

    def paint_at_last(self, indices: Indices, colour: str) -> None:
        """Give some cells an opaque colour in the last frame."""
        if not self.repaints:
            self.tint(indices, colour)
            return
        cells, colours = self.repaints[-1]
        others, painted = ~np.isin(cells, indices), blend(self.colours[indices], colour)
        self.repaints[-1] = np.append(cells[others], indices), np.vstack([colours[others], painted])

    def bitmaps(self) -> Iterator[Colours]:
        """Each frame's colours, in rows of `bitmap_shape`: the mean of each block of cells."""
        colours, count = self.colours.copy(), math.prod(self.bitmap_shape)
        ys, xs = np.ogrid[: self.rows, : self.columns]
        blocks = (ys // self.block * self.bitmap_shape[1] + xs // self.block).ravel()

        def sums(blocks: Indices, values: NDArray[Any]) -> NDArray[np.float64]:
            return np.column_stack([np.bincount(blocks, part, count) for part in values.T])

        totals, cells_in = sums(blocks, colours), np.bincount(blocks)[:, None]
        yield (totals // cells_in).astype(np.uint8)
        for cells, painted in self.repaints:
            totals += sums(blocks[cells], painted.astype(np.int16) - colours[cells])
            colours[cells] = painted
            yield (totals // cells_in).astype(np.uint8)


def blend(under: Colours, over: str | NDArray[np.uint8]) -> Colours:
    rgba = np.frombuffer(channels(over), np.uint8) if isinstance(over, str) else over
    alpha = rgba[..., 3:].astype(np.uint16)
    return np.asarray((under * (255 - alpha) + rgba[..., :3] * alpha + 127) // 255, np.uint8)


def arrowheads(at: Points, headings: Points, size: float) -> Points:
    ahead = headings * size / np.maximum(np.hypot(*headings.T), 1e-9)[:, None]
    aside = ahead[:, ::-1] * (1, -1)
    return np.stack([at - ahead / 2 + aside, at + ahead * 0.7, at - ahead / 2 - aside], axis=1)


def width_of(text: str) -> float:
    """Roughly, in units of the font's size. East Asian letters are as wide as they are tall."""
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.6 for letter in text)


def short(value: float) -> str:
    """A g, h or f in few characters."""
    return f"{value:.1f}".removesuffix(".0") if abs(value) < 100 else f"{value:.0f}"


def packed(colours: Colours) -> NDArray[np.int32]:
    """Each colour as one number, 0xRRGGBB."""
    red, green, blue = colours.astype(np.int32).T
    return np.asarray(red << 16 | green << 8 | blue)


def _outline(grid: Grid) -> Outline:
    if grid.tiling == "square":
        return -0.5, -0.5, grid.width, grid.height
    if grid.tiling.startswith("pointy"):
        return -0.5, -TIP, grid.width + 0.5, (grid.height - 1) * PITCH + 2 * TIP
    return -TIP, -0.5, (grid.width - 1) * PITCH + 2 * TIP, grid.height + 0.5
