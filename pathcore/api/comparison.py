"""Every algorithm that applies, run on one question, as rows of a table."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields
from typing import Any

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.pathfinder import Goal, Pathfinder, find_path
from pathcore.core.options import OPTIONS, checked
from pathcore.core.query import Slices
from pathcore.core.result import Result
from pathcore.errors import UnsupportedError
from pathcore.world.cells import Cell, one_or_many
from pathcore.world.grid import Grid

MOST_RUNS, LONG_ENOUGH = 3, 0.2  # seconds

# These change how an answer is found. All other options change the question.
METHOD_OPTIONS = frozenset(name for name, option in OPTIONS.items() if option.of_method)


@dataclass(frozen=True)
class Row:
    algorithm: str
    status: str  # a result's, or "refused"
    cost: float | None = None
    gap_percent: float | None = None  # above the grid's optimum; an any-angle path can be below
    expanded: int | None = None
    scanned: int | None = None
    turns: int | None = None
    build_ms: float | None = None
    query_ms: float | None = None
    reason: str = ""


def question_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that define the optimum, without those that belong to one method."""
    return {name: value for name, value in options.items() if name not in METHOD_OPTIONS}


def gap_percent(cost: float, optimum: float) -> float | None:
    """How far a cost is above the optimum, or None if either has no path."""
    if math.inf in (cost, optimum):
        return None
    return 0.0 if math.isclose(cost, optimum, rel_tol=1e-9) else 100 * (cost / optimum - 1)


def compare(
    grid: Grid, start: Cell, goal: Goal, algorithms: Iterable[str] = ALGORITHMS, **options: Any
) -> list[Row]:
    """A row for each algorithm, from untraced runs that share no tables.

    An option of method, such as `weight`, goes to the algorithms that take it. One that cannot
    honour the question gets a "refused" row.

    >>> grid = Grid.from_text("S9G\\n...")
    >>> [round(row.gap_percent) for row in compare(grid, (0, 0), (2, 0), ["astar", "greedy"])]
    [0, 254]
    """
    names = [algorithms] if isinstance(algorithms, str) else list(algorithms)
    chosen = [algorithm_named(name) for name in names]
    for option in METHOD_OPTIONS & checked(options).keys():
        if not any(option in algorithm.options for algorithm in chosen):
            raise UnsupportedError(
                f"None of these algorithms has the option {option}. Leave it out."
            )
    return [row for row in comparing(grid, start, one_or_many(goal), names, options) if row]


def comparing(
    grid: Grid, start: Cell, goal: Goal, algorithms: Iterable[str], options: Mapping[str, Any]
) -> Iterator[Row | None]:
    """`compare` in slices: yields each row when it is ready, and None in between."""
    question = question_in(options)
    optimum = (yield from Pathfinder(grid, "auto", **question).search(start, goal).slices).cost
    for name in algorithms:
        accepted = ALGORITHMS[name].options
        method = {key: value for key, value in options.items() if key in accepted}
        try:
            chosen = question | method | {"trace": False}
            result = yield from _quickest_cold_run(grid, start, goal, name, chosen)
        except UnsupportedError as refusal:
            yield Row(name, "refused", reason=str(refusal))
        else:
            yield _row(result, optimum)


def _quickest_cold_run(
    grid: Grid, start: Cell, goal: Goal, algorithm: str, options: Mapping[str, Any]
) -> Slices[Result]:
    """A short run is repeated, since one pause of the machine would be most of its time."""

    def seconds(result: Result) -> float:
        return result.stats.build_seconds + result.stats.query_seconds

    find_path(Grid(2, 1), (0, 0), (1, 0), algorithm)  # keeps its import out of the timing
    runs: list[Result] = []
    while len(runs) < MOST_RUNS and sum(map(seconds, runs)) < LONG_ENOUGH:
        finder = Pathfinder(grid.copy(), algorithm, **options)
        runs.append((yield from finder.search(start, goal).slices))
    return min(runs, key=seconds)


def _row(result: Result, optimum: float) -> Row:
    stats = result.stats
    return Row(
        result.algorithm,
        result.status.value,
        result.cost if result.cells else None,
        gap_percent(result.cost, optimum),
        stats.expanded,
        stats.scanned,
        result.turns if result.cells else None,
        stats.build_seconds * 1000,
        stats.query_seconds * 1000,
        result.reason,
    )


def to_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(column.name for column in fields(Row))
    for row in rows:
        writer.writerow(round(v, 6) if isinstance(v, float) else v for v in astuple(row))
    return text.getvalue()
