"""CSV and TSV maps, as spreadsheets save them: a number, a symbol or a terrain's name a cell."""

import csv
import math
import re
import reprlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.endpoints import scene_on
from pathcore.formats.guarded import filled_lines
from pathcore.formats.notes import AmbiguousTableError
from pathcore.formats.scene import Scene
from pathcore.formats.text import MAX_TITLE_LINES, marked, split_title, titled
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.grid import Grid
from pathcore.world.terrain import DEFAULT_TERRAINS, GROUND, PLAIN, WALL

SPREADSHEET_COLUMNS = 16384
UNSEPARATED = ""  # rows of digits, such as 0110

# A cell is read as one float: its cost, or below zero what else it holds.
_START, _GOAL, _BLANK, _UNREADABLE, _FIRST_TERRAIN = -1.0, -2.0, -3.0, -4.0, -5.0
_WORDS = {"s": _START, "start": _START, "g": _GOAL, "goal": _GOAL, "": _BLANK, "∞": math.inf} | {
    spelling: _FIRST_TERRAIN - kind
    for kind, terrain in enumerate(DEFAULT_TERRAINS[:PLAIN])
    for spelling in (terrain.name, terrain.symbol)
}
_NUMBER = re.compile(r"\+?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[-+]?[0-9]+)?|inf|infinity)")
_GROUPED = re.compile(  # 1 200, or 1,200.5 and 1.200,5
    r"[0-9]{1,3}(?:(\s)[0-9]{3}(?:[.,][0-9]+)?|([.,])[0-9]{3}(?!\2)[.,][0-9]+)"
)
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


class _Values(dict[str, float]):
    """What each spelling of a cell stands for. It also notes how decimals are written."""

    def __init__(self) -> None:
        self.line = 0
        self.decimal_marks: set[str] = set()
        self.doubtful: dict[str, tuple[int, str]] = {}  # by mark: the first such as 1,234

    def __missing__(self, cell: str) -> float:
        word = cell.strip().lower()
        value = _WORDS.get(word, _UNREADABLE)
        if grouped := _GROUPED.fullmatch(word):
            word = word.replace(grouped[1] or grouped[2], "")
        if _NUMBER.fullmatch(word):
            value = float(word.replace(",", "."))
            if mark := "," * ("," in word) or "." * ("." in word):
                if _MAYBE_THOUSANDS.fullmatch(word):
                    self.doubtful.setdefault(mark, (self.line, word))
                else:
                    self.decimal_marks.add(mark)
        if len(self) < 10_000:
            self[cell] = value
        return value

    def check_decimals(self, separator: str) -> None:
        marks = self.decimal_marks or ({",", "."} if separator == ";" else {"."})
        for mark, (line, word) in self.doubtful.items():
            if mark not in marks or len(self.doubtful) > 1:
                raise InputError(
                    f"Line {line}: {word} may be {word.replace(mark, '')} or "
                    f"{word.replace(mark, '.')}0. Write it as one of those."
                )


def separator_in(text: str) -> str | None:
    """What parts the cells of this table, or None if it is a text map."""
    lines = [line[:100_000].strip(" ") for _, line in filled_lines(text)]
    rows = [line for line in lines[-20:] if line.strip(",;\t|")]
    if not rows:
        return None
    for separator in "\t;|,":
        if separator in rows[-1].strip():
            return separator
    if all(" " in row for row in rows[MAX_TITLE_LINES:] or rows[-2:]):
        return " "
    digits = "".join(row for _, row in split_title(list(enumerate(lines)))[1])
    return UNSEPARATED if "0" in digits and re.fullmatch("[0-9SsGg]+", digits) else None


def read_table(
    text: str, separator: str = ",", zero_is: str | None = None, max_side: int = MAX_SIDE
) -> Scene:
    """Read a table. A number is a cell's cost, and 0 is a wall, as in `Grid.from_costs`.

    >>> read_table("Level 1;;\\nS;0,5;wall\\n~;0;G", ";").grid.costs.tolist()
    [[1.0, 0.5, inf], [3.0, inf, 1.0]]
    """
    lines = filled_lines(text)
    titles: list[tuple[int, str]] = []
    if separator == UNSEPARATED:
        titles, lines = split_title(lines)
    numbers, table = _read_cells(lines, separator, titles, max_side)

    start, goals = marked(table == _START, table == _GOAL, numbers)
    notes = _settle_zeros(table, zero_is)
    kinds = np.full(table.shape, PLAIN, np.uint8)
    kinds[(table == 1) | (table == _START) | (table == _GOAL)] = GROUND
    kinds[(table == 0) | (table == math.inf)] = WALL
    named = table <= _FIRST_TERRAIN
    kinds[named] = _FIRST_TERRAIN - table[named]
    scene = scene_on(Grid.from_kinds(kinds, plain_costs=table), start, goals)
    scene.notes[:0] = notes
    return titled(scene, titles)


def _split(lines: list[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        if len(line) > 40 * SPREADSHEET_COLUMNS:
            raise InputError(f"Line {number} is too long: the limit is {MAX_SIDE} cells a row.")
        if not line.strip(f'{separator} "'):
            continue
        if separator in (" ", UNSEPARATED):
            yield number, line.split() if separator else list(line)
            continue
        try:
            yield number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"Line {number} is not a row of a table: {error}.") from None


def _read_cells(
    lines: list[tuple[int, str]], separator: str, titles: list[tuple[int, str]], max_side: int
) -> tuple[list[int], NDArray[np.float64]]:
    """The line number and the values of each row. Headings are added to `titles`."""
    values = _Values()
    numbers: list[int] = []
    rows: list[NDArray[np.float64]] = []
    last = next(_split(lines[::-1], separator), (0, []))
    width = sum(bool(cell.strip()) for cell in last[1])
    for number, cells in _split(lines, separator):
        while cells and not cells[-1].strip():
            cells.pop()
        may_be_heading = not rows and len(titles) < MAX_TITLE_LINES and number != last[0]
        if may_be_heading and _is_heading(cells, width):
            if not cells[0].lower().startswith("sep="):
                titles.append((number, " ".join(filter(None, cells))))
        elif cells:
            check_size(len(cells), len(rows) + 1, max_side)
            values.line = number
            rows.append(np.fromiter(map(values.__getitem__, cells), float, len(cells)))
            numbers.append(number)
            if (unreadable := rows[-1] == _UNREADABLE).any():
                column = int(unreadable.argmax())
                raise InputError(
                    f"Line {number}, column {column + 1}: {reprlib.repr(cells[column])} is not a "
                    "cost or a terrain. Give a positive number, 0 for a wall, or . = ^ ~ w # S G."
                )
            if len(cells) != rows[0].size:
                raise InputError(
                    f"Line {number} has {len(cells)} cells, but line {numbers[0]} has "
                    f"{rows[0].size}. Fill every cell: write . for ground."
                )
    if not rows:
        raise InputError("This table is empty: there is no map in it.")
    values.check_decimals(separator)
    return _without_margins(numbers, np.array(rows), separator)


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether a row is a title or the columns' names, and not a row with a slip in it."""
    filled = [cell for cell in cells if cell.strip()]
    values = _Values()
    words = [cell for cell in filled if values[cell] == _UNREADABLE]
    if len(filled) == width:
        is_one_slip = width == 1 and len(filled[0]) < 3
        has_letters = sum(any(map(str.isalpha, word)) for word in set(words))
        return 2 * has_letters > width and not is_one_slip
    is_lone_word = len(filled) == 1 and len(filled[0]) > 2 and filled[0].isalpha()
    begins_with_word = any(cell in words for cell in filled[: 1 + (filled[:1] == ["#"])])
    return is_lone_word or (begins_with_word and len("".join(words)) > 2)


def _without_margins(
    numbers: list[int], table: NDArray[np.float64], separator: str
) -> tuple[list[int], NDArray[np.float64]]:
    """Drop empty columns, and the numbers that pandas puts along the top and the left."""

    def counts_up(line: NDArray[np.float64]) -> bool:
        return line.size > 0 and line[0] in (0, 1) and bool((np.diff(line) == 1).all())

    left = int((table != _BLANK).any(axis=0).argmax())
    table = table[:, left:]
    if table[0, 0] == _BLANK and counts_up(table[0, 1:]) and counts_up(table[1:, 0]):
        numbers, table, left = numbers[1:], table[1:, 1:], left + 1
    elif (
        separator
        and table.shape[0] > 1
        and table.shape[1] > 3
        and table[0, 0] == 0
        and counts_up(table[0])
    ):
        raise InputError(
            f"Line {numbers[0]} counts 0, 1, 2 and so on, as column numbers do. Delete it, or "
            "if it is a row of the map, write # for its 0."
        )
    if (blank := table == _BLANK).any():
        y, x = divmod(int(blank.argmax()), table.shape[1])
        raise InputError(
            f"Line {numbers[y]}, column {left + x + 1} is empty. Write . for ground or # for wall."
        )
    return numbers, table


def _settle_zeros(table: NDArray[np.float64], zero_is: str | None) -> list[str]:
    """Make 0 mean a wall in `table`, and say what was decided."""
    zeros, ones = table == 0, table == 1
    is_binary = bool((zeros | ones | (table == _START) | (table == _GOAL)).all())
    if zero_is == "open":
        if not is_binary:
            raise InputError(
                "0 can be open ground only in a table of just 0 and 1. This one holds costs or "
                "terrains, so write . for ground."
            )
        table[zeros], table[ones] = 1, 0
        return ["0 was read as open ground and 1 as a wall."]
    if not zeros.any():
        return []
    if is_binary and zero_is is None:
        raise AmbiguousTableError(
            "This table holds only 0 and 1, and programs disagree on which is the wall. Say what "
            '0 is: zero_is="wall" or "open", or on the command line --zero-is wall or open.'
        )
    return ["0 was read as a wall, and any other number as the cost of its cell."]
