"""CSV and TSV maps, as spreadsheets save them: a number, a symbol or a terrain's name a cell."""

import csv
import re

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.files import File
from pathcore.formats.guarded import filled_lines
from pathcore.formats.mapping.features import Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain import cells
from pathcore.formats.readers.plain.cells import Symbols
from pathcore.formats.readers.plain.headings import (
    Row,
    without_labels,
    without_margins,
    without_titles,
)
from pathcore.formats.readers.plain.text import MAX_TITLE_LINES, check_row
from pathcore.limits import MAX_SIDE, check_size

SPREADSHEET_COLUMNS = 16384

_NUMBER = re.compile(r"[-+]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[-+]?[0-9]+)?|inf|infinity)")
_GROUPED = re.compile(  # 1 200, or 1,200.5 and 1.200,5
    r"[0-9]{1,3}(?:([\s'’])[0-9]{3}(?:[.,][0-9]+)?|([.,])[0-9]{3}(?!\2)[.,][0-9]+)"
)
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def survey(file: File, level: Level) -> None:
    separator = separator_in(file.text) or ("\t" if file.name.lower().endswith(".tsv") else ",")
    rows = without_margins(without_titles(_rows(file.text, separator, level.max_side), level))
    lay_rows(without_labels(rows, level), separator, level)


def lay_rows(rows: list[Row], separator: str, level: Level) -> None:
    """A number is a cell's cost, and among costs 0 is a wall, as in `Grid.from_costs`."""
    check_size(len(rows[0].cells), len(rows), level.max_side)
    values, table = _Values(), np.empty((len(rows), len(rows[0].cells)))
    lines = [row.line for row in rows]
    for y, row in enumerate(rows):
        check_row(row.line, len(row.cells), rows[0].line, table.shape[1])
        table[y] = np.fromiter(map(values.__getitem__, row.cells), float, table.shape[1])

    # A mark before three digits is a decimal one only if the rest of the file shows that it is.
    marks = values.decimal_marks or {"," if separator == ";" else "."}
    for mark, word in values.doubtful.items():
        if mark in marks and len(values.doubtful) == 1:
            continue
        key, as_fraction = f"mark:{mark}", float(word.replace(mark, "."))
        guess = Reading(
            "thousands", f"{word} may be {word.replace(mark, '')} or {as_fraction:g}", key
        )
        answer = level.choose(key, f"The {mark} in {word}", ("decimal", "thousands"), guess)
        for y, row in enumerate(rows) if answer == "thousands" else ():
            for x, cell in enumerate(row.cells):
                if mark in cell and _MAYBE_THOUSANDS.fullmatch(cell):
                    table[y, x] = int(cell.replace(mark, ""))
    cells.lay(level, table, values.symbols, lines)


class _Values(dict[str, float]):
    """What each spelling of a cell stands for. It also notes how decimals are written."""

    def __init__(self) -> None:
        self.symbols = Symbols()
        self.decimal_marks: set[str] = set()
        self.doubtful: dict[str, str] = {}  # by mark: the first such as 1,234

    def __missing__(self, cell: str) -> float:
        word = cell.lower().replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED.fullmatch(word):
            word = word.replace(grouped[1] or grouped[2], "")
        if not _NUMBER.fullmatch(word):
            value = self.symbols.code_of(word if word in cells.KNOWN else cell)
        elif (value := float(word.replace(",", ".")) + 0.0) < 0:
            value = self.symbols.code_of(f"{value:.15g}")
        elif mark := "," * ("," in word) or "." * ("." in word):
            if _MAYBE_THOUSANDS.fullmatch(word):
                self.doubtful.setdefault(mark, word)
            else:
                self.decimal_marks.add(mark)
        if len(self) < 10_000:
            self[cell] = value
        return value


def separator_in(text: str) -> str | None:
    """What separates the cells of this table, or None if it is a text map."""
    lines = [line[:100_000].strip(" ") for _, line in filled_lines(text)]
    rows = [line for line in lines[-20:] if line.strip(",;\t|")]
    if not rows:
        return None
    body = rows[MAX_TITLE_LINES:] or rows[-2:]
    is_drawn = any(re.search(r"\+-+\+|\|_|_\||[#*%]{2}", row) for row in body)
    for separator in sorted("\t;|,", key=lambda mark: not all(mark in row for row in rows[-3:])):
        if separator in rows[-1].strip() and not (is_drawn and separator == "|"):
            return separator
    words = {word for row in body for word in row.split()}
    are_numbers = all(map(_NUMBER.fullmatch, words))
    is_even = are_numbers or len({len(row.split()) for row in body[-2:]}) == 1
    is_spaced = is_even and all(" " in row for row in body)
    are_cells = all(
        re.fullmatch(r".|[-+]?[\d.,]*\d[\d.,e+-]*|\"?\w+\"?", word) for word in rows[-1].split()
    )
    has_floor = any(word not in "#SGsgXx%*|+-" for word in words)
    return " " if is_spaced and are_cells and has_floor and not is_drawn else None


def _rows(text: str, separator: str, max_side: int) -> list[Row]:
    rows: list[Row] = []
    for number, line in filled_lines(text):
        if len(line) > 40 * SPREADSHEET_COLUMNS or line.count(separator) > 2 * SPREADSHEET_COLUMNS:
            sentence = "Line {line} is too long: the limit is {limit} cells a row."
            raise InputError("map-too-large", sentence, line=number, limit=MAX_SIDE)
        if line.lower().startswith("sep=") or re.fullmatch(r"[|:\s-]*-{3}[|:\s-]*", line):
            continue  # Excel's note of the separator, or the rule under a Markdown table's heading
        line = " ".join(line.split()) if separator == " " else line
        try:
            found = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            sentence = "Line {line} is not a row of a table: {cause}."
            raise InputError("bad-row", sentence, line=number, cause=str(error)) from None
        quoted = line.count('"') // 2 * line.lstrip().startswith('"')
        rows.append(Row(number, list(map(str.strip, found)), quoted))
        if len(rows) > 2 * max_side:
            check_size(len(found), len(rows), max_side)
    return rows
