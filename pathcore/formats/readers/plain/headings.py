"""What surrounds the map in a table: titles, column names, row numbers and empty margins."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pathcore.errors import InputError
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain.cells import KNOWN
from pathcore.formats.readers.plain.text import KEEP, MAX_TITLE_LINES, is_left_out

SAMPLE = 200  # rows that are looked at, to learn what the map's cells are like
_INDEX_NAMES = ("", "y", "row", "index", "id", "y/x", "y\\x", "x/y", "unnamed: 0", "...1", "x")


class Row(NamedTuple):
    line: int
    cells: list[str]
    quoted: int = 0  # how many cells are in quotes, if the first is

    @property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))

    @property
    def span(self) -> tuple[int, int]:
        """Where its filled cells begin and end."""
        count = len(self.cells)
        if count and self.cells[0].strip() and self.cells[-1].strip():
            return 0, count
        start = next((i for i in range(count) if self.cells[i].strip()), count)
        return start, next((i for i in range(count, start, -1) if self.cells[i - 1].strip()), 0)


def without_headings(rows: list[Row], level: Level) -> list[Row]:
    """The rows of the map itself. A line or a column that may be part of it is a doubt."""
    rows = _trimmed(_without_titles(rows, level))
    _refuse_a_list_of_cells(rows)
    if len(rows) < 2:
        return rows
    names, body = [cell.strip() for cell in rows[0].cells], rows[1:]
    firsts = [row.cells[0].strip() for row in body]
    # R puts names in quotes, and numbers not.
    are_quoted = all(row.quoted == 1 < len(row.cells) for row in body)
    is_quoted = rows[0].quoted >= len(names) > 1 and all(row.quoted <= 1 for row in body)
    if len(names) == len(body[0].cells) - 1 and (
        all(map(_is_word, names))
        or (_counts_up(names) and _counts_up(firsts) and (body[1:] or is_quoted or names[0] == "0"))
    ):
        names = ["", *names]  # R and pandas may write nothing at all above the row names
    has_corner = names[0].lower() in _INDEX_NAMES and len(names) > 1 and all(names[1:])
    has_index = has_corner and (_counts_up(firsts) or (not names[0] and _are_distinct(firsts)))

    if _is_heading(rows, names[has_index:], has_index, is_quoted, level):
        rows = body
    else:
        has_index, firsts = False, [names[0], *firsts]
    is_sure = has_index or (are_quoted and _counts_up(firsts))
    others = (row.cells[1:] for row in rows)
    if len(rows[0].cells) > 1 and (is_sure or _may_number(firsts, others, least=3)):
        why = "it names the rows" if is_sure else "it counts up, as row numbers do"
        if is_left_out(level, "column:1", "The first column", why, is_sure):
            rows = [Row(row.line, row.cells[1:]) for row in rows]
    return rows


def _is_heading(
    rows: list[Row], names: list[str], has_index: bool, is_quoted: bool, level: Level
) -> bool:
    key, label, body = f"line:{rows[0].line}", f"Line {rows[0].line}", rows[1:]
    is_sure = has_index or is_quoted
    if _counts_up(names) if is_sure else _may_number(names, (row.cells for row in body), least=4):
        return is_left_out(level, key, label, "it counts up, as column numbers do", is_sure)
    names = names[not names[0] :]
    if not _are_names(names, body):
        return False
    stand_out = not _words_in(body) and any(len(name) > 1 for name in names)
    if has_index or stand_out or _are_numbered(names):
        return is_left_out(level, key, label, "it names the columns", is_sure=True)
    return is_left_out(level, key, label, "it may name the columns, or be a row", False, KEEP)


def _may_number(cells: list[str], rest: Iterable[list[str]], least: int) -> bool:
    """Whether these count up for longer than costs do by chance, or are unlike the rest."""
    if len(cells) < 2 or not _counts_up(cells):
        return False
    is_from_zero = cells[0].startswith("0")
    if len(cells) >= (3 if is_from_zero else least):
        return True
    others = [cell.strip() for row in islice(rest, SAMPLE) for cell in row]
    if is_from_zero:  # a table of just 0 and 1 is asked about anyway
        return any(not re.fullmatch(r"\D*|[01]([.,]0+)?", other) for other in others)
    return len(others) >= 6 and set(others).isdisjoint(map(str.strip, cells[1:]))


def _without_titles(rows: list[Row], level: Level) -> list[Row]:
    """A title is words at the start of a line that is shorter than the rows."""
    filled = [row for row in rows if row.span[1]]
    if not filled:
        raise InputError("empty-file", "This table is empty: there is no map in it.")
    body = filled[MAX_TITLE_LINES:SAMPLE] or filled[-1:]
    width, in_body = max(len(row.filled) for row in body), _words_in(body)
    first = 0
    for row in filled[: min(MAX_TITLE_LINES, len(filled) - 1)]:
        cells = row.filled[row.filled[0] == "#" and len(row.filled) > 1 :]
        words = [cell for cell in cells if _is_word(cell) and cell not in in_body]
        is_lone_word = len(cells) == 1 and len(cells[0]) > 2 and cells[0].isalpha()
        is_header = len(words) == len(row.filled) == width - 1 > 1 or len(row.filled) == width
        is_prose = cells[0] in words and len("".join(words)) > 2
        if is_header or not (is_prose or (is_lone_word and width > 1)):
            break
        is_sure = is_prose or all(len(r.filled) == r.span[1] - r.span[0] for r in body)
        if not is_left_out(
            level, f"line:{row.line}", f"Line {row.line}", "it reads as a title", is_sure
        ):
            break
        level.title, first = level.title or " ".join(cells).strip("#=/ "), row.line
    return [row for row in rows if row.line > first]


def _trimmed(rows: list[Row]) -> list[Row]:
    """Empty rows and columns are margins, unless the map itself leaves cells empty."""
    filled = [row for row in rows if row.span[1]]
    spans = [row.span for row in filled]
    left, right = min(start for start, _ in spans), max(end for _, end in spans)
    widest = max(len(row.cells) for row in filled)
    has_gaps = any(
        not all(map(str.strip, row.cells[left:right])) for row in filled[len(filled) > 1 : SAMPLE]
    )
    if has_gaps:
        return [row for row in rows if row.span[1] or len(row.cells) == widest]
    return [row._replace(cells=row.cells[left:right]) for row in filled]


def _refuse_a_list_of_cells(rows: list[Row]) -> None:
    names = {cell.strip().lower() for cell in rows[0].cells}
    has_axes = any(axes <= names for axes in ({"x", "y"}, {"row", "col"}, {"row", "column"}))
    is_list = has_axes and len(rows) > 1 and len(names) < 24 and not _is_word(rows[1].cells[0])
    if len(rows) >= 6 and all(len(row.cells) == 3 for row in rows):  # with no heading
        pairs = {(row.cells[0].strip(), row.cells[1].strip()) for row in rows}
        xs, ys = (list(dict.fromkeys(row.cells[axis].strip() for row in rows)) for axis in (0, 1))
        is_every_pair = len(pairs) == len(rows) == len(xs) * len(ys) > max(len(xs), len(ys))
        is_list |= is_every_pair and _counts_up(xs) and _counts_up(ys)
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


def _words_in(rows: list[Row]) -> set[str]:
    """Those that are unknown or spelled out. A map with any may have others in its first row."""
    spellings = set(map(str.strip, set().union(*(row.cells for row in rows[:SAMPLE]))))
    return {s for s in spellings if _is_word(s) or (len(s) > 1 and s.lower() in KNOWN)}


def _are_names(names: list[str], body: list[Row]) -> bool:
    is_lettered = len(names) > 2 and _are_numbered(names)  # G, S and W are among A to Z
    is_new = all(map(_is_word, names)) and _words_in(body).isdisjoint(names)
    return bool(names) and _are_distinct(names) and (is_lettered or is_new)


def _are_distinct(cells: list[str]) -> bool:
    return all(map(str.strip, cells)) and len(set(cells)) == len(cells)


def _are_numbered(names: list[str]) -> bool:
    """As V1, V2, V3 are, or a spreadsheet's A, B, C."""
    if len(names) > 1 and "".join(names[:26]).lower() == "abcdefghijklmnopqrstuvwxyz"[: len(names)]:
        return True
    found = [re.fullmatch(r"(\D+)(\d{1,9})", name) for name in names]
    return len({each and each[1] for each in found}) == 1 and _counts_up([f[2] for f in found if f])


def _counts_up(cells: list[str]) -> bool:
    """From 0 or 1, by one."""
    found = (re.fullmatch(r"(\d{1,9})([.,]0+)?", cell.strip(), re.ASCII) for cell in cells)
    first = int(bool(cells and cells[0].strip(" 0.,")))
    return bool(cells) and all(each and int(each[1]) == n for n, each in enumerate(found, first))
