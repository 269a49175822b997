"""Text maps: a row a line and a symbol a cell, perhaps under a title."""

import re
from itertools import pairwise

import numpy as np

from pathcore.errors import InputError, Message
from pathcore.formats.files import File
from pathcore.formats.guarded import numbered_lines
from pathcore.formats.mapping.answers import IGNORE
from pathcore.formats.mapping.features import Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain import cells
from pathcore.formats.readers.plain.cells import SPACE, Symbols
from pathcore.limits import MAX_SIDE, check_size

MAX_TITLE_LINES = 5
MOST_LETTERS = 16  # different ones, in a text with spaces. With more it is prose.
KEEP = "keep"
_REMARK = re.compile(  # such as "; 1", "Author: Kim" and "Level 2"
    r"\s*((;|//)\s+\w|[A-Z][a-z]{2,}[\w -]{0,30}:\s+\w|([A-Z][a-z]{2,}|level|LEVEL) #?\d+\s*$)"
)

Lines = list[tuple[int, str]]


def survey(file: File, level: Level) -> None:
    """`S` is the start, each `G` is a goal, and a space is floor."""
    lines = _without_title(_without_remarks(numbered_lines(file.text), level), level)
    filled = [(number, line) for number, line in lines if line.strip()]
    check_size(max(len(line.strip()) for _, line in filled), len(filled), level.max_side)
    is_ragged = len({len(line.strip()) for _, line in filled}) > 1
    has_spaces = any(
        SPACE in (line if is_ragged and "." not in file.text else line.strip())
        for _, line in filled
    )
    rows = _padded(lines, level) if has_spaces else [(n, line.strip()) for n, line in filled]
    for number, row in rows:
        if not row.isprintable():
            sentence = "Line {line} has a tab or a control character. Is this a text map?"
            raise InputError("not-a-map", sentence, line=number)
        check_row(number, len(row), rows[0][0], len(rows[0][1]))

    joined = "".join(row for _, row in rows)
    codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32).reshape(len(rows), -1)
    symbols, present = Symbols(), list(map(chr, np.flatnonzero(np.bincount(codes.ravel()))))
    if has_spaces and len({c.lower() for c in present if c.isalpha()}) > MOST_LETTERS:
        raise InputError(
            "not-a-map", "This is text, but not a map in any format that pathcore reads."
        )
    values = [int(c) if c in "0123456789" else symbols.code_of(c) for c in present]
    value_of = np.zeros(ord(present[-1]) + 1, np.int16)
    value_of[list(map(ord, present))] = values
    space = Reading("ground", "a space is floor")
    if "." in present:
        space = Reading("ground", "beside dots, a space may be floor or solid rock", question=SPACE)
    cells.lay(level, value_of[codes], symbols, [n for n, _ in rows], {SPACE: space}.get)


def check_row(line: int, width: int, first_line: int, first_width: int) -> None:
    if width != first_width:
        raise InputError(
            "ragged-row",
            "Line {line} has {width} cells, but line {first_line} has {first_width}. "
            "Make every row equally long.",
            line=line,
            width=width,
            first_line=first_line,
            first_width=first_width,
        )


def is_left_out(level: Level, key: str, reading: Reading) -> bool:
    """Whether a line or a column is no part of the map. The mapping may always say otherwise."""
    label = key.replace(":", " ").capitalize()
    is_ignored = level.choose(key, label, (IGNORE, KEEP), reading) == IGNORE
    if is_ignored and reading.meaning == IGNORE:
        sentence = "{label} was left out: {why}."
        level.notes.append(Message("not-in-map", sentence, label=label, why=reading.why))
    return is_ignored


def _without_remarks(lines: Lines, level: Level) -> Lines:
    """Puzzle files have comments above and below a map, and between one map and the next."""
    remarks = [number for number, line in lines if _REMARK.match(line)]
    rows = sorted({number for number, line in lines if line.strip()}.difference(remarks))
    left_out = set()
    for number in remarks if rows else ():
        key = f"line:{number}"
        if rows[0] < number < rows[-1] and key not in level.answers:
            sentence = "Line {line} is a remark among the rows. Split a collection into its maps."
            raise InputError("several-maps", sentence, line=number)
        if is_left_out(level, key, Reading(IGNORE, "it reads as a remark")):
            left_out.add(number)
            level.title = level.title or lines[number - 1][1].strip(";/ ")
    return [(number, line) for number, line in lines if number not in left_out]


def _without_title(lines: Lines, level: Level) -> Lines:
    """The lines from the first row to the last. A title is words in letters that the rows lack."""
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        raise InputError("empty-file", "This is empty: there is no map in it.")
    body = [lines[index][1].strip() for index in filled[MAX_TITLE_LINES:] or filled[-1:]]
    in_rows = cells.KNOWN.keys() | set("0123456789 ")
    all_rows = "".join(body).lower()
    has_spaces = any(SPACE in row for row in body)
    first = filled[0]
    for index, following in pairwise(filled[: MAX_TITLE_LINES + 1]):
        number, line = lines[index]
        words = line.strip()[:MAX_SIDE]
        foreign = [c for c in set(words.lower()) - in_rows if c not in all_rows]
        if len(foreign) < 2 or not re.search(r"[^\W\d_]{2}", words):
            break
        stands_apart = following > index + 1 or len(words) != len(body[-1])
        is_title = len(set(words)) > 2 and (stands_apart or (SPACE in words and not has_spaces))
        why = "it reads as a title" if is_title else "it is as wide as the map"
        if not is_left_out(level, f"line:{number}", Reading(IGNORE if is_title else KEEP, why)):
            break
        level.title, first = level.title or words.strip("#=/ "), following
    return lines[first : filled[-1] + 1]


def _padded(lines: Lines, level: Level) -> Lines:
    """The rows of a map with spaces for floor. Editors trim those from the ends of lines."""
    texts = [line.rstrip() for _, line in lines if line.strip()]
    indent = min(len(text) - len(text.lstrip()) for text in texts)
    width, longest = max(map(len, texts)), min(len(line) for _, line in lines if line.strip())

    def is_walled(column: int) -> bool:
        return sum(text[column : column + 1].strip() == "" for text in texts) <= len(texts) / 2

    why = "every line has spaces there, which may be floor"
    reading = Reading(IGNORE, why, "" if is_walled(indent) else "indent")
    if indent and not is_left_out(level, "indent", reading):
        indent = 0
    if longest > width and not is_walled(width - 1):
        width = longest
    # An empty line is a row of floor that was trimmed, unless there are walls down the sides.
    has_floor_rows = not is_walled(indent)
    rows = [
        (n, line[indent:width])
        for n, line in lines
        if has_floor_rows or line.strip() or len(line) >= width
    ]
    check_size(width - indent, len(rows), level.max_side)
    return [(number, row.rstrip().ljust(width - indent)) for number, row in rows]
