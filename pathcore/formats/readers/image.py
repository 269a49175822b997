"""Pictures as maps: black is wall, white or transparent is ground, and other colours are asked."""

import io
import struct
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError, Message
from pathcore.formats.guarded import check_bytes
from pathcore.formats.mapping.answers import GOAL, START
from pathcore.formats.mapping.level import Level
from pathcore.formats.mapping.parts import Clue, Part, Sheet
from pathcore.formats.placement import Placement
from pathcore.formats.readers.palette import GREY, Colours, chroma, luma, palette_of
from pathcore.limits import check_size
from pathcore.world.terrain import BLOCKED

DARK, LIGHT = 96, 224  # of 255. A grey between them may be anything.
ALIKE = 24  # how far a shade may be from the darkest or the lightest, and count as it
MARGIN = "margin"
PAPER = Clue("ground", "it is light")


def survey(rgba: NDArray[Any], cell_size: int, level: Level) -> None:
    """Read bytes `rgba[y, x, 4]`, with `cell_size` pixels to the side of a cell."""
    height, width = rgba.shape[:2]
    check_picture(width, height, cell_size, level.max_side)
    colours, places = palette_of(rgba)
    parts = [_part(colour, colours, level) for colour in colours]
    if cell_size > 1:
        places = _in_cells(places, cell_size, [level.decide(part) for part in parts], level)
        sentence = "A cell stands for {side} × {side} pixels, and is a wall if any of them is."
        level.notes.append(Message("cell-size", sentence, side=cell_size))
    level.shape = places.shape[0], places.shape[1]
    level.placement = Placement("square", float(cell_size), float(cell_size))
    level.sheets.append(Sheet(parts, places))
    level.families += ["colour:", MARGIN]
    walls = np.array([level.decide(part).meaning == "wall" for part in parts])[places]
    _close_margin(walls, np.array([level.decide(part) == PAPER for part in parts])[places], level)


def _blocks(clue: Clue, level: Level) -> bool:
    return level.cost_of(clue.meaning) == BLOCKED


def _part(colour: Colours, colours: Colours, level: Level) -> Part:
    spelled = "#" + bytes(colour.tolist()).hex()
    key, shade, greys = f"colour:{spelled}", luma(colour), luma(colours[chroma(colours) <= GREY])
    level.describe(key, colour=spelled)
    if chroma(colour) > GREY:
        red, green, blue = colour.tolist()
        guess = "water" if blue > max(red, green) + ALIKE else "wall" if shade < 64 else "ground"
        return Part((key,), Clue(guess, "a colour may stand for any terrain", key))
    if shade < min(DARK, greys.min() + ALIKE):
        return Part((key,), Clue("wall", "it is dark"))
    if shade > max(LIGHT, greys.max() - ALIKE):
        return Part((key,), PAPER)
    guess = "ground" if shade == greys.max() > 127 else "wall"
    return Part(
        (key,), Clue(guess, "a grey may be a wall, a terrain or a robot's unknown space", key)
    )


def _in_cells(places: NDArray[Any], side: int, clues: list[Clue], level: Level) -> NDArray[Any]:
    """Each cell's commonest colour. One pixel of wall outweighs the rest, so thin lines hold."""
    best = best_score = np.zeros((1, 1), np.int32)
    for index, clue in enumerate(clues):
        score = places == index
        for axis in (0, 1):
            score = np.add.reduceat(score, range(0, score.shape[axis], side), axis, np.int32)
        priority = 2 if _blocks(clue, level) else clue.meaning in (START, GOAL)
        score = np.where(score > 0, score + priority * min(side * side, places.size), 0)
        best, best_score = np.where(score > best_score, index, best), np.maximum(score, best_score)
    return best.astype(np.uint8)


def _close_margin(walls: NDArray[np.bool_], paper: NDArray[np.bool_], level: Level) -> None:
    """Wall off the paper round a maze, and put the start and the goal at its openings."""
    inside = _between(walls) | _between(walls.T).T
    framed = np.pad(inside, 1)
    rim = inside & ~(framed[:-2, 1:-1] & framed[2:, 1:-1] & framed[1:-1, :-2] & framed[1:-1, 2:])
    closed = walls[rim].mean() if rim.any() else 0
    has_rooms = 5 * np.count_nonzero(inside & ~walls & ~rim) > np.count_nonzero(inside)
    margin = paper & ~inside
    if not margin.any() or closed < 0.7 or not has_rooms:
        return
    is_maze = closed >= 0.85 and 3 * np.count_nonzero(inside) > inside.size
    is_maze &= (margin | inside).all()  # or something is drawn outside it
    why = "it lies outside the maze" if is_maze else "it may be open ground, or paper round a maze"
    part = Part((MARGIN,), Clue("wall", why, "" if is_maze else MARGIN))
    level.describe(MARGIN, "The margin", colour="#e4e4e4")
    level.sheets.append(Sheet([None, part], margin.view(np.uint8)))
    openings = np.argwhere(rim & ~walls)  # if they all lie side by side, there is only one
    if len(openings) and (apart := abs(openings - openings[0]).sum(axis=1)).max() >= len(openings):
        level.likely_ends = [(x, y) for y, x in openings[[0, apart.argmax()]].tolist()]


def _between(walls: NDArray[np.bool_]) -> Any:
    """The cells from the first wall of each row to its last."""
    xs = np.arange(walls.shape[1], dtype=np.int16)
    first, after = walls.argmax(axis=1), len(xs) - walls[:, ::-1].argmax(axis=1)
    first, after = np.array([first, after * walls.any(axis=1)], np.int16)[..., None]
    return (first <= xs) & (xs < after)


def pixels_in(data: bytes, cell_size: int, max_side: int) -> NDArray[np.uint8]:
    """Decode any picture that Pillow reads. In the page, the browser does this."""
    if data[12:16] == b"IHDR" and len(data) >= 24:
        check_picture(*struct.unpack_from(">II", data, 16), cell_size, max_side)  # type: ignore[call-arg]
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
    except ImportError:
        sentence = "This is not a map or a picture that a browser reads. Save a picture as PNG."
        raise InputError("not-a-map", sentence) from None

    Image.init()
    formats = [name for name in Image.ID if name != "EPS"]  # which would run Ghostscript
    try:
        quiet = warnings.catch_warnings(action="ignore")
        with quiet, Image.open(io.BytesIO(data), formats=formats) as stored:
            check_picture(stored.width, stored.height, cell_size, max_side)
            image = ImageOps.exif_transpose(stored)
            rgba = np.array(image.convert("RGBA"))
            # Pillow clips 16-bit grey.
            if image.mode.startswith("I") and np.asarray(image).max() > 255:
                rgba[..., :3] = (np.asarray(image).clip(0, 65535) >> 8)[..., None]
            return rgba
    except InputError:
        raise
    except UnidentifiedImageError:
        if not data.startswith(b"\x89PNG"):
            raise InputError(
                "not-a-map", "This is not a map in any format that pathcore reads."
            ) from None
        cause = "its header cannot be read"
    except Exception as error:  # each of Pillow's decoders fails in its own way
        cause = str(error)
    raise InputError("damaged-picture", "This picture is damaged: {cause}.", cause=cause)


def check_picture(width: int, height: int, cell_size: int, max_side: int) -> None:
    if not isinstance(cell_size, int) or not 1 <= cell_size <= 10_000:
        sentence = "cell_size={value:short} will not do. Give a whole number of pixels."
        raise InputError("bad-cell-size", sentence, value=cell_size)
    check_bytes(4 * width * height, f"This picture of {width} × {height} pixels, unpacked,")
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
