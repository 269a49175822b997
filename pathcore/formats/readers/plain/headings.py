"""What surrounds the map in a table: titles, empty margins, and labels for columns and rows.

The first line and the first column can always be kept or ignored. An empty corner settles that
both are labels. So do words or quotes that the map lacks. Whatever else may be labels is asked.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from pathcore.errors import InputError
from pathcore.formats.mapping.answers import IGNORE
from pathcore.formats.mapping.features import Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain.cells import KNOWN
from pathcore.formats.readers.plain.text import KEEP, MAX_TITLE_LINES, is_left_out

SAMPLE = 200  # rows that are looked at, to learn what the map's cells are like
COLUMN = "column:1"
_INDEX_NAMES = ("y", "row", "index", "unnamed: 0")  # as good as an empty corner
_IN_QUOTES = Reading(IGNORE, "it is in quotes, as R writes labels")
_PART_OF_MAP = Reading(KEEP, "it looks like the rest of the map")


class Row(NamedTuple):
    line: int
    cells: list[str]
    quoted: int = 0  # how many cells are in quotes, if the first is


def without_titles(rows: list[Row], level: Level) -> list[Row]:
    """A title begins with a word, and has too few cells to be a row or to label the columns."""
    filled = [Row(n, list(filter(None, cells))) for n, cells, _ in rows[:SAMPLE] if any(cells)]
    if not filled:
        raise InputError("empty-file", "This table is empty: there is no map in it.")
    body = filled[MAX_TITLE_LINES:] or filled[-1:]
    width, in_body, last = max(len(row.cells) for row in body), _cells_in(body), 0
    for line, cells, _ in filled[: min(MAX_TITLE_LINES, len(filled) - 1)]:
        title, key = " ".join(cells).strip("#=/ "), f"line:{line}"
        first = cells[cells[0] == "#" and len(cells) > 1]
        is_new_word = _is_word(first) and first not in in_body
        may_label = len(cells) == width or (len(cells) == width - 1 > 1 and _are_labels(cells))
        if (
            may_label
            or len(title) < 3
            or not (is_new_word or (len(cells) == 1 and first.isalpha()))
        ):
            break
        may_be_row = not is_new_word and "" in _cells_in(rows[-3:])
        if not is_left_out(level, key, Reading(IGNORE, "it reads as a title", key * may_be_row)):
            break
        level.title, last = level.title or title, line
    return [row for row in rows if row.line > last]


def without_margins(rows: list[Row]) -> list[Row]:
    """Empty rows and columns are margins, unless the map itself leaves cells empty."""
    filled = [row for row in rows if any(row.cells)]
    left = min(next(x for x, cell in enumerate(cells) if cell) for _, cells, _ in filled)
    right = max(next(x for x in range(len(cells), 0, -1) if cells[x - 1]) for _, cells, _ in filled)
    if all(all(row.cells[left:right]) for row in filled[1:SAMPLE] or filled):
        return [row._replace(cells=row.cells[left:right]) for row in filled]
    widest = max(len(row.cells) for row in filled)
    return [row for row in rows if any(row.cells) or len(row.cells) == widest]


def without_labels(rows: list[Row], level: Level, may_have_any: bool = True) -> list[Row]:
    """The rows of the map itself."""
    key, line, column = f"line:{rows[0].line}", _PART_OF_MAP, _PART_OF_MAP
    if may_have_any and len(rows) > 1:
        _refuse_a_list_of_cells(rows)
        header = rows[0].cells
        is_unlike_a_row = _are_labels(header) and header[0] != "1"
        if len(header) == len(rows[1].cells) - 1 and (rows[0].quoted or is_unlike_a_row):
            rows = [Row(rows[0].line, ["", *header]), *rows[1:]]  # R and pandas may write no corner
        line, column = _read_labels(rows, key)
    rows = rows[is_left_out(level, key, line) :]
    if is_left_out(level, COLUMN, column):
        rows = [Row(row.line, row.cells[1:]) for row in rows]
    if not (rows and rows[0].cells):
        raise InputError("empty-file", "With that left out, there is no map in this table.")
    return rows


def _read_labels(rows: list[Row], key: str) -> tuple[Reading, Reading]:
    """What the first line is taken as, and the first column."""
    header, body = rows[0].cells, rows[1:]
    firsts = [row.cells[0] for row in body]
    is_corner = not header[0] or (header[0].lower() in _INDEX_NAMES and _rise_evenly(firsts))
    if is_corner and _are_distinct(header[1:]) and _are_distinct(firsts):
        return (Reading(IGNORE, "the corner cell shows that it holds labels"),) * 2
    line = _read_line(header, body, key)
    if rows[0].quoted >= len(header) > 1 and all(row.quoted <= 1 for row in body):
        line = _IN_QUOTES if _are_labels(header) else line
    if line.meaning == KEEP:
        body, firsts = rows, [header[0], *firsts]
    if all(row.quoted == 1 < len(row.cells) for row in body) and _rise_evenly(firsts):
        return line, _IN_QUOTES
    return line, _read_line(firsts, [Row(0, row.cells[1:]) for row in body[:SAMPLE]], COLUMN)


def _read_line(cells: list[str], rest: list[Row], key: str) -> Reading:
    """What the first line or the first column is taken as, beside the rest of the table."""
    others = _cells_in(rest)
    if not (others and _are_distinct(cells)):
        return _PART_OF_MAP
    has_words = any(_is_word(cell) or (cell[1:] and cell.lower() in KNOWN) for cell in others)
    if re.search(r"(?i)^a,b,c\b|\b([a-z]+)1,\1[2]\b", ",".join(cells[:4])):
        return Reading(IGNORE, "it runs in order, as A, B, C or V1, V2 do")
    if all(map(_is_word, cells)) and others.isdisjoint(cells) and cells[1:]:
        if not has_words and len("".join(cells)) > len(cells):
            return Reading(IGNORE, "it holds words, and the map does not")
        return Reading(KEEP, "its words may be labels, or terrains", key)

    # Costs may rise evenly by chance, so a short run counts only if its numbers are nowhere else.
    has_corner = _is_word(cells[0]) and cells[0] not in others
    numbers, size = cells[has_corner:], sum(len(row.cells) for row in rest)
    is_apart = others.isdisjoint(numbers[1:]) and size >= (4 if cells[0] == "0" else 6)
    is_long = len(cells) + (numbers[:1] == ["0"]) >= 4
    if _rise_evenly(numbers) and (is_long or (is_apart and cells[0] in ("0", "1"))):
        return Reading(IGNORE, "it rises in even steps, as numbering does", key)
    return _PART_OF_MAP


def _refuse_a_list_of_cells(rows: list[Row]) -> None:
    names = {cell.lower() for cell in rows[0].cells}
    has_axes = any(axes <= names for axes in ({"x", "y"}, {"row", "col"}, {"row", "column"}))
    is_list = has_axes and len(names) < 24 and not _is_word(rows[1].cells[0])
    if len(rows) >= 6 and all(len(row.cells) == 3 for row in rows):  # with no heading
        xs, ys = (list(dict.fromkeys(row.cells[axis] for row in rows)) for axis in (0, 1))
        is_every_pair = len({(*row.cells[:2],) for row in rows}) == len(rows) == len(xs) * len(ys)
        is_list |= is_every_pair and _rise_evenly(xs) and _rise_evenly(ys)
    if is_list:
        raise InputError(
            "list-of-cells",
            "This table is a list of cells, with x and y in columns of their own. "
            "Pivot it, so that each row of the table is a row of the map.",
        )


def _is_word(cell: str) -> bool:
    """Whether a cell has letters, and is neither a number nor a terrain."""
    is_number = re.fullmatch(r"[-+]?(inf|infinity|[\d.,]+e[-+]?\d+)", cell, re.IGNORECASE)
    return any(map(str.isalpha, cell)) and cell.lower() not in KNOWN and not is_number


def _cells_in(rows: list[Row]) -> set[str]:
    return set().union(*(row.cells for row in rows[:SAMPLE]))


def _are_distinct(cells: list[str]) -> bool:
    return bool(cells) and all(cells) and len(set(cells)) == len(cells)


def _are_labels(cells: list[str]) -> bool:
    return _rise_evenly(cells) or all(_is_word(cell) and " " not in cell for cell in cells)


def _rise_evenly(cells: list[str]) -> bool:
    found = [re.fullmatch(r"(-?\d{1,9})([.,]0+)?", cell, re.ASCII) for cell in cells]
    steps = {int(after[1]) - int(before[1]) for before, after in pairwise(filter(None, found))}
    return all(found) and len(steps) == 1 and min(steps) > 0
