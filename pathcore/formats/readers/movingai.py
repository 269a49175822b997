"""The Moving AI benchmark formats: `.map` grids and `.scen` lists of queries."""

import math
import re
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

import numpy as np

from pathcore.errors import InputError, Message
from pathcore.formats.files import File
from pathcore.formats.guarded import as_text, filled_lines, inside
from pathcore.formats.mapping.features import Feature, Raster, Reading
from pathcore.formats.mapping.level import Level
from pathcore.formats.notes import printable
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_SIDE, check_size
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.terrain import WATER

TOLERANCE = 0.0051  # published lengths have two decimals, or six significant digits
LONGEST_LINE = 1000  # characters of a scenario row that are looked at

# S is swamp and G is ground, and neither costs extra in the published lengths.
_TERRAINS = dict.fromkeys(".GS", "ground") | dict.fromkeys("@OT", "wall") | {"W": "water"}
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
    map_name: str = field(default="", compare=False)

    def agrees(self, cost: float) -> bool:
        """Whether `cost` is the published length, as nearly as the file can say."""
        return math.isclose(cost, self.length, rel_tol=0, abs_tol=TOLERANCE)

    def check(self, grid: Grid) -> None:
        """Refuse a map that this row cannot have been made for."""
        if self.width is not None and (self.width, self.height) != (grid.width, grid.height):
            raise InputError(
                "wrong-map",
                "Line {line} of the scenarios is for a map of {size[0]} × {size[1]}, but this one "
                "is {found[0]} × {found[1]}. Open them together with {name}.",
                name=printable(PureWindowsPath(self.map_name).name) or "their map",
                line=self.line,
                size=(self.width, self.height),
                found=(grid.width, grid.height),
            )
        grid.cell(self.start, f"start on line {self.line},")
        grid.cell(self.goal, f"goal on line {self.line},")


def read_map(text: str, max_side: int = MAX_SIDE) -> Grid:
    """Read a `.map` file. Letter case, empty lines and a title above the header do not matter.

    >>> print(read_map("type octile\\nheight 2\\nwidth 3\\nmap\\n.T.\\nSW@").to_text())
    .#.
    .w#
    """
    level = Level(max_side=max_side)
    lay_map(text, level)
    return level.grid()


def survey(file: File, level: Level) -> None:
    lay_map(file.text, level)


def lay_map(text: str, level: Level) -> None:
    lines = [(n, line.strip()) for n, line in filled_lines(text)]
    header_end = next((i for i, (_, line) in enumerate(lines) if line.lower() == "map"), None)
    if header_end is None:
        sentence = 'A Moving AI map needs a line saying "map" between its header and rows.'
        raise InputError("bad-header", sentence)
    width, height = _read_header(lines[:header_end])
    check_size(width, height, level.max_side)

    rows = lines[header_end + 1 :]
    for number, row in rows:
        if len(row) != width:
            sentence = "Line {line} has {found} cells, but the width is {width}."
            raise InputError("ragged-row", sentence, line=number, found=len(row), width=width)
    if len(rows) != height:
        sentence = "Line {line} ends the map after {found} rows, but the height is {height}."
        raise InputError(
            "wrong-height", sentence, line=lines[-1][0], found=len(rows), height=height
        )

    cells = "".join(row for _, row in rows).encode("ascii", "replace").upper()
    features: list[Feature | None] = [None] * 128
    for code in (code for code in range(128) if code in cells):
        key = f"symbol:{printable(chr(code)) or ascii(chr(code))}"
        y, x = divmod(cells.index(code), width)
        reading = Reading("wall", f"line {rows[y][0]}, cell {x + 1} is no Moving AI terrain", key)
        if chr(code) in _TERRAINS:
            reading = Reading(_TERRAINS[chr(code)], "the format says so")
        features[code] = Feature((key,), reading)
    level.shape = height, width
    level.rasters.append(Raster(features, np.frombuffer(cells, np.uint8).reshape(height, width)))


def map_names(name: str, scenario: Scenario) -> list[str]:
    """Where to look for the map of a scenario file: by its own name, then by what its rows say."""
    named = PureWindowsPath(scenario.map_name).name
    own = PureWindowsPath(name).stem.removesuffix(".map") + ".map"
    return list(dict.fromkeys([own, named if named.lower().endswith(".map") else f"{named}.map"]))


def check_map(name: str, scenarios: list[Scenario], scene: Scene, was_chosen: bool) -> None:
    """Refuse a map that a scenario file is not for. Many have one size, so its name must fit too.

    If the user chose the two together, it is enough that no scenario begins or ends in a wall.
    """
    for scenario in scenarios:
        scenario.check(scene.grid)
    names = map_names(name, scenarios[0])
    title = re.sub(r" \(.*\)$", "", scene.title)  # as a copy is named
    costs = (scene.grid.cost_at(end) for each in scenarios for end in (each.start, each.goal))
    if f"{title}.map".lower() not in map(str.lower, names) and (
        not was_chosen or math.inf in costs
    ):
        sentence = "These scenarios are for {name}, and not this map. Open them together with it."
        raise InputError("wrong-map", sentence, name=printable(names[-1]))


def survey_scenario(file: File, level: Level) -> None:
    """The map that a scenario file is for, with its first query."""
    first, error = read_scenarios(file.text)[0], None
    names = map_names(file.name, first)
    for map_name in names:
        if (data := file.neighbours(map_name)) is not None:
            with inside(printable(map_name)):
                grid = read_map(as_text(data), level.max_side)
            try:
                first.check(grid)
                break
            except InputError as wrong:
                error = wrong
    else:
        sentence = "This is a list of scenarios. Open it together with its .map file, {name}."
        raise error or InputError("missing-map", sentence, name=printable(names[-1]))
    lay_map(as_text(data), level)
    level.title, level.likely_ends = map_name[:-4], [first.start, first.goal]
    sentence = "The start and goal are the first scenario's. Its length is {length:g}."
    level.notes.append(Message("first-scenario", sentence, length=first.length))


def _read_header(lines: list[tuple[int, str]]) -> tuple[int, int]:
    sizes: dict[str, int] = {}
    for number, line in lines:
        match line.lower().split(maxsplit=2):
            case ["type", kind] if kind != "octile":
                raise InputError(
                    "format-not-read",
                    "Line {line}: type {kind:short} is another format. "
                    "Only 'type octile' can be read.",
                    line=number,
                    kind=kind,
                )
            case ["width" | "height" as side, value]:
                if not re.fullmatch(r"[0-9]{1,18}", value):
                    raise InputError(
                        "bad-header",
                        "Line {line}: the {side} must be a whole number.",
                        line=number,
                        side=side,
                    )
                sizes[side] = int(value)
    for missing in sorted({"width", "height"} - sizes.keys()):
        raise InputError(
            "bad-header",
            'The header gives no {side}. Add a line such as "{side} 64".',
            side=missing,
        )
    return sizes["width"], sizes["height"]


def write_map(grid: Grid) -> str:
    """Every passable cell becomes `.`, and every other `W` or `@`."""
    blocked = np.where(grid.kinds == WATER, np.uint8(ord("W")), np.uint8(ord("@")))
    letters = np.where(np.isfinite(grid.costs), np.uint8(ord(".")), blocked)
    rows = "".join(row.tobytes().decode() + "\n" for row in letters)
    return f"type octile\nheight {grid.height}\nwidth {grid.width}\nmap\n{rows}"


def read_scenarios(text: str) -> list[Scenario]:
    """Read a `.scen` file of any version, also after a spreadsheet has saved it.

    >>> [row] = read_scenarios("version 1\\n0 arena.map 49 49 1 11 1 12 1")
    >>> row.map_name, row.start, row.goal, row.length
    ('arena.map', (1, 11), (1, 12), 1.0)
    """
    scenarios: list[Scenario] = []
    for number, line in filled_lines(text):
        fields = _fields(line[:LONGEST_LINE])
        is_heading = not scenarios and sum(bool(_NUMBER.fullmatch(f)) for f in fields) < 4
        if fields and not is_heading:
            scenarios.append(_scenario(fields, number))
    if not scenarios:
        raise InputError("empty-file", "There are no scenarios in this file.")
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
            "bad-scenario",
            "Line {line} is not a scenario. Give the bucket, the map's name, then whole numbers "
            "for width, height, start x, start y, goal x and goal y, then the length.",
            line=line,
        )
    if min(numbers) < 0:
        raise InputError(
            "bad-scenario",
            "Line {line} has a negative number, {value:g}.",
            line=line,
            value=min(numbers),
        )
    *size, x, y, to_x, to_y = map(int, numbers[:-1])
    width, height = size or (None, None)
    unreachable = numbers[-1] == 0 and (x, y) != (to_x, to_y)
    length = math.inf if unreachable else numbers[-1]
    return Scenario((x, y), (to_x, to_y), length, width, height, line, " ".join(fields[1:]))
