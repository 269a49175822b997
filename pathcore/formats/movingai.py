"""The Moving AI benchmark formats: `.map` grids and `.scen` lists of queries."""

import math
import re
import reprlib
from dataclasses import dataclass

import numpy as np

from pathcore.errors import InputError
from pathcore.formats.guarded import filled_lines
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.terrain import GROUND, WALL, WATER

TOLERANCE = 0.0051  # published lengths have two decimals, or six significant digits
LONGEST_LINE = 1000  # characters of a scenario row that are looked at

# S is swamp and G is ground, and neither costs extra in the published lengths.
_KINDS = dict.fromkeys(".GgSs", GROUND) | dict.fromkeys("@OoTt", WALL) | dict.fromkeys("Ww", WATER)
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Scenario:
    """One query, and its published length under `diagonals="clear"`: inf if there is no path."""

    start: Cell
    goal: Cell
    length: float
    width: int | None = None
    height: int | None = None
    line: int = 0

    def agrees(self, cost: float) -> bool:
        """Whether `cost` is the published length, as nearly as the file can say."""
        return math.isclose(cost, self.length, rel_tol=0, abs_tol=TOLERANCE)

    def check(self, grid: Grid) -> None:
        """Refuse a map that this row cannot have been made for."""
        if self.width is not None and (self.width, self.height) != (grid.width, grid.height):
            raise InputError(
                f"Line {self.line} of the scenarios is for a map of {self.width} × {self.height}, "
                f"but this one is {grid.width} × {grid.height}. Open the map that goes with them."
            )
        grid.cell(self.start, f"start on line {self.line},")
        grid.cell(self.goal, f"goal on line {self.line},")


def read_map(text: str, max_side: int = MAX_SIDE) -> Grid:
    """Read a `.map` file. Letter case, empty lines and a title above the header do not matter.

    >>> print(read_map("type octile\\nheight 2\\nwidth 3\\nmap\\n.T.\\nSW@").to_text())
    .#.
    .w#
    """
    lines = [(n, line.strip()) for n, line in filled_lines(text)]
    header_end = next((i for i, (_, line) in enumerate(lines) if line.lower() == "map"), None)
    if header_end is None:
        raise InputError('A Moving AI map needs a line saying "map" between its header and rows.')
    width, height = _read_header(lines[:header_end])
    check_size(width, height, max_side)

    rows = lines[header_end + 1 :]
    for number, row in rows:
        if len(row) != width:
            raise InputError(f"Line {number} has {len(row)} cells, but the width is {width}.")
    if len(rows) != height:
        raise InputError(
            f"Line {lines[-1][0]} ends the map after {len(rows)} rows, but the height is {height}."
        )

    unknown = 255
    kind_of = bytes(_KINDS.get(chr(code), unknown) for code in range(256))
    cells = "".join(row for _, row in rows).encode("ascii", "replace").translate(kind_of)
    if unknown in cells:
        y, x = divmod(cells.index(unknown), width)
        raise InputError(
            f"Line {rows[y][0]}, column {x + 1}: {rows[y][1][x]!r} is not a Moving AI terrain. "
            "Use . G S @ O T or W."
        )
    return Grid.from_kinds(np.frombuffer(cells, np.uint8).reshape(height, width))


def _read_header(lines: list[tuple[int, str]]) -> tuple[int, int]:
    sizes: dict[str, int] = {}
    for number, line in lines:
        match line.lower().split(maxsplit=2):
            case ["type", kind] if kind != "octile":
                raise InputError(
                    f"Line {number}: type {reprlib.repr(kind)} is another format. "
                    "Only 'type octile' can be read."
                )
            case ["width" | "height" as side, value]:
                if not re.fullmatch(r"[0-9]{1,18}", value):
                    raise InputError(f"Line {number}: the {side} must be a whole number.")
                sizes[side] = int(value)
    for missing in sorted({"width", "height"} - sizes.keys()):
        raise InputError(f'The header gives no {missing}. Add a line such as "{missing} 64".')
    return sizes["width"], sizes["height"]


def write_map(grid: Grid) -> str:
    """Every passable cell becomes `.`, and every other `W` or `@`."""
    blocked = np.where(grid.kinds == WATER, np.uint8(ord("W")), np.uint8(ord("@")))
    letters = np.where(np.isfinite(grid.costs), np.uint8(ord(".")), blocked)
    rows = "".join(row.tobytes().decode() + "\n" for row in letters)
    return f"type octile\nheight {grid.height}\nwidth {grid.width}\nmap\n{rows}"


def read_scenarios(text: str) -> list[Scenario]:
    """Read a `.scen` file of any version, also after a spreadsheet has saved it.

    >>> read_scenarios("version 1\\n0 arena.map 49 49 1 11 1 12 1")
    [Scenario(start=(1, 11), goal=(1, 12), length=1.0, width=49, height=49, line=2)]
    """
    scenarios: list[Scenario] = []
    for number, line in filled_lines(text):
        fields = _fields(line[:LONGEST_LINE])
        is_heading = not scenarios and sum(bool(_NUMBER.fullmatch(f)) for f in fields) < 4
        if fields and not is_heading:
            scenarios.append(_scenario(fields, number))
    if not scenarios:
        raise InputError("There are no scenarios in this file.")
    return scenarios


def _fields(line: str) -> list[str]:
    commas_separate = line.count(",") > 4
    return re.findall(r'[^\s;"]+', line.replace(",", " " if commas_separate else "."))


def _scenario(fields: list[str], line: int) -> Scenario:
    # The map's name may have spaces in it, so the numbers are counted from the right.
    numbers: list[float] = []
    while len(numbers) < 7 and len(fields) > 2 and _NUMBER.fullmatch(fields[-1]):
        numbers.insert(0, float(fields.pop()))
    if len(numbers) not in (5, 7) or not all(n.is_integer() for n in numbers[:-1]):
        raise InputError(
            f"Line {line} is not a scenario. Give the bucket, the map's name, then whole numbers "
            "for width, height, start x, start y, goal x and goal y, then the length."
        )
    if min(numbers) < 0:
        raise InputError(f"Line {line} has a negative number, {min(numbers):g}.")
    *size, x, y, to_x, to_y = map(int, numbers[:-1])
    width, height = size or (None, None)
    unreachable = numbers[-1] == 0 and (x, y) != (to_x, to_y)
    length = math.inf if unreachable else numbers[-1]
    return Scenario((x, y), (to_x, to_y), length, width, height, line)
