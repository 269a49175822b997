"""Text maps: a row a line and a symbol a cell, perhaps under a title."""

import re

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.endpoints import scene_on
from pathcore.formats.guarded import filled_lines
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world import symbols
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.terrain import DEFAULT_TERRAINS

MAX_TITLE_LINES = 5
SYMBOLS = {terrain.symbol for terrain in DEFAULT_TERRAINS} | symbols.DIGITS | symbols.ENDPOINTS


def read_text(text: str, max_side: int = MAX_SIDE) -> Scene:
    """Read a text map. `S` is the start, and each `G` is a goal.

    >>> scene = read_text("My level\\n\\ns.#\\n.~G")
    >>> scene.title, scene.start, scene.goal
    ('My level', (0, 0), (2, 1))
    """
    titles, rows = split_title(filled_lines(text))
    check_size(max(len(row) for _, row in rows), len(rows), max_side)
    for number, row in rows:
        if not row.isprintable():
            raise InputError(f"Line {number} has a control character. Is this a text map?")

    # Blank lines stand in for the title, so that messages count lines as the file does.
    in_place = [""] * rows[-1][0]
    for number, row in rows:
        in_place[number - 1] = row
    grid = Grid.from_text("\n".join(in_place))

    letters = np.frombuffer("".join(row for _, row in rows).lower().encode(), np.uint8)
    letters = letters.reshape(grid.height, grid.width)
    line_numbers = [number for number, _ in rows]
    scene = scene_on(grid, *marked(letters == ord("s"), letters == ord("g"), line_numbers))
    return titled(scene, titles)


def split_title(
    lines: list[tuple[int, str]],
) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    lines = [(number, line.strip()) for number, line in lines]
    if not lines:
        raise InputError("This is empty: there is no map in it.")
    width = len(lines[-1][1])
    count = 0
    while count < min(MAX_TITLE_LINES, len(lines) - 1) and _is_title(lines[count][1], width):
        count += 1
    return lines[:count], lines[count:]


def _is_title(line: str, width: int) -> bool:
    """Whether a line is words, and not a row with a slip in it."""
    sample = line[:MAX_SIDE].lower()
    foreign = [c for c in sample if c not in SYMBOLS and c != "0"]
    has_words = len(set(foreign)) > 1 and re.search(r"[^\W\d_]{2}", sample)
    if len(line) != width:
        return bool(has_words)
    # As wide as the map, it must read as prose: a row in unknown letters is not dropped unseen.
    words = line.strip("#=/ ")
    return bool(has_words) and not set(words) & set(".#~^=") and (" " in words or words.istitle())


def marked(
    starts: np.ndarray, goals: np.ndarray, line_numbers: list[int]
) -> tuple[Cell | None, list[Cell]]:
    """The start and the goals, from masks of where S and G stand."""
    most = 1000
    start_cells, goal_cells = (
        [(i % mask.shape[1], i // mask.shape[1]) for i in np.flatnonzero(mask)[: most + 1].tolist()]
        for mask in (starts, goals)
    )
    if len(start_cells) > 1:
        raise InputError(
            f"Line {line_numbers[start_cells[1][1]]} has a second S. A map has one start: "
            "write ~ for swamp."
        )
    if len(goal_cells) > most:
        raise InputError(
            f"Line {line_numbers[goal_cells[most][1]]} passes the limit of {most:,} goals. "
            "G is a goal: write . for ground."
        )
    return (start_cells[0] if start_cells else None), goal_cells


def titled(scene: Scene, titles: list[tuple[int, str]]) -> Scene:
    if titles:
        scene.title = titles[0][1].strip("#=/ ")
    scene.notes[:0] = [f"Line {number} was taken as a heading, not a row." for number, _ in titles]
    return scene
