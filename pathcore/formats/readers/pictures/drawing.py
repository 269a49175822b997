"""Pictures as maps: black is wall, white or transparent is ground, and other colours are asked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, Message
from pathcore.formats.files import File
from pathcore.formats.mapping.answers import GOAL, START
from pathcore.formats.mapping.features import Feature, Raster, Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.placement import Placement
from pathcore.formats.readers.pictures.decoding import by_own_range, check_pixels, decode
from pathcore.formats.readers.pictures.palette import GREY, Colours, chroma, luma, palette_of
from pathcore.limits import check_size
from pathcore.world.terrain import BLOCKED

DARK, LIGHT = 96, 224  # of 255. A grey between them may be anything.
ALIKE = 24  # how far a shade may be from the darkest or the lightest, and count as it
MARGIN = "margin"
PAPER = Reading("ground", "it is light")


def survey(file: File, level: Level) -> None:
    rgba = file.decoded(file.name)
    survey_colours(decode(file.data) if rgba is None else rgba, level)


def survey_colours(rgba: NDArray[Any], level: Level) -> None:
    """Read bytes `rgba[y, x, 4]`."""
    _check_picture(rgba.shape[1], rgba.shape[0], level)
    if rgba[..., :3].max() < ALIKE and rgba[..., 3].min() == 255:  # a mask, as of 0 and 1
        rgba = by_own_range(rgba[..., :3].max(axis=2))
    colours, indices = palette_of(rgba)
    lay_pixels([_feature(colour, colours, level) for colour in colours], indices, level)
    _read_as_maze(level)


def lay_pixels(features: list[Feature], indices: NDArray[np.uint8], level: Level) -> None:
    """Make a level of each pixel's feature, with `level.cell_size` pixels to the side of a cell."""
    _check_picture(indices.shape[1], indices.shape[0], level)
    if (side := level.cell_size) > 1:
        indices = _in_cells(indices, side, [level.decide(each) for each in features], level)
        sentence = "A cell stands for {side} × {side} pixels, and is a wall if any of them is."
        level.notes.append(Message("cell-size", sentence, side=side))
    level.shape = indices.shape[0], indices.shape[1]
    level.placement = Placement("square", float(side), float(side))
    level.rasters.append(Raster(features, indices))


def _feature(colour: Colours, colours: Colours, level: Level) -> Feature:
    spelled = "#" + bytes(colour.tolist()).hex()
    key, shade, greys = f"colour:{spelled}", luma(colour), luma(colours[chroma(colours) <= GREY])
    level.describe(key, colour=spelled)
    if chroma(colour) > GREY:
        red, green, blue = colour.tolist()
        guess = "water" if blue > max(red, green) + ALIKE else "wall" if shade < 64 else "ground"
        return Feature((key,), Reading(guess, "a colour may stand for any terrain", key))
    if shade < min(DARK, greys.min() + ALIKE):
        return Feature((key,), Reading("wall", "it is dark"))
    if shade > max(LIGHT, greys.max() - ALIKE):
        return Feature((key,), PAPER)
    guess = "ground" if shade == greys.max() > 127 else "wall"
    return Feature(
        (key,), Reading(guess, "a grey may be a wall, a terrain or a robot's unknown space", key)
    )


def _in_cells(
    indices: NDArray[Any], side: int, readings: list[Reading], level: Level
) -> NDArray[Any]:
    """Each cell's commonest colour. One pixel of wall outweighs the rest, so thin lines hold."""
    best = best_score = np.zeros((1, 1), np.int32)
    for index, reading in enumerate(readings):
        score = indices == index
        for axis in (0, 1):
            score = np.add.reduceat(score, range(0, score.shape[axis], side), axis, np.int32)
        priority = (
            2 if level.cost_of(reading.meaning) == BLOCKED else reading.meaning in (START, GOAL)
        )
        score = np.where(score > 0, score + priority * min(side * side, indices.size), 0)
        best, best_score = np.where(score > best_score, index, best), np.maximum(score, best_score)
    return best.astype(np.uint8)


def _read_as_maze(level: Level) -> None:
    """If it is a maze, wall off any paper round it, and put the start and goal at its openings."""
    walls = level.cells_taken_as(lambda meaning: meaning == "wall")
    inside = _between(walls) | _between(walls.T).T
    framed = np.pad(inside, 1)
    rim = inside & ~(framed[:-2, 1:-1] & framed[2:, 1:-1] & framed[1:-1, :-2] & framed[1:-1, 2:])
    closed = walls[rim].mean() if rim.any() else 0
    has_rooms = 5 * np.count_nonzero(inside & ~walls & ~rim) > np.count_nonzero(inside)
    if closed < 0.7 or not has_rooms:
        return
    margin = level.cells_with(lambda feature: level.decide(feature) == PAPER) & ~inside
    if margin.any():
        is_maze = closed >= 0.85 and 3 * np.count_nonzero(inside) > inside.size
        is_maze &= (margin | inside).all()  # or something is drawn outside it
        why = "it lies outside the maze" if is_maze else "it may be ground, or paper round a maze"
        feature = Feature((MARGIN,), Reading("wall", why, "" if is_maze else MARGIN))
        level.describe(MARGIN, "The margin", colour="#e4e4e4")
        level.rasters.append(Raster([None, feature], margin.view(np.uint8)))
    openings = np.argwhere(rim & ~walls)  # if they all lie side by side, there is only one
    if len(openings) and (apart := abs(openings - openings[0]).sum(axis=1)).max() >= len(openings):
        level.likely_ends = [(x, y) for y, x in openings[[0, apart.argmax()]].tolist()]


def _between(walls: NDArray[np.bool_]) -> Any:
    """The cells from the first wall of each row to its last."""
    xs = np.arange(walls.shape[1], dtype=np.int16)
    first, after = walls.argmax(axis=1), len(xs) - walls[:, ::-1].argmax(axis=1)
    first, after = np.array([first, after * walls.any(axis=1)], np.int16)[..., None]
    return (first <= xs) & (xs < after)


def _check_picture(width: int, height: int, level: Level) -> None:
    cell_size, max_side = level.cell_size, level.max_side
    if not isinstance(cell_size, int) or not 1 <= cell_size <= 10_000:
        sentence = "cell_size={value:short} will not do. Give a whole number of pixels."
        raise InputError("bad-cell-size", sentence, value=cell_size)
    check_pixels(width, height)
    if max(width, height) > cell_size * max_side:
        raise InputError(
            "picture-too-large",
            "This picture is {width} × {height} pixels, and the limit is {limit} × {limit} cells. "
            "Give cell_size={least} (--cell-size {least}) or more, for the pixels to a cell.",
            width=width,
            height=height,
            limit=max_side,
            least=-(-max(width, height) // max_side),
        )
    check_size(-(-width // cell_size), -(-height // cell_size), max_side)
