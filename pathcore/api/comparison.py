"""Every algorithm that applies, run on one question, as rows of a table."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields
from typing import Any

from pathcore.api.catalogue import ALGORITHMS, algorithm_named
from pathcore.api.compatibility import options_for
from pathcore.api.pathfinder import Pathfinder, searcher_type
from pathcore.api.targets import BEST_SO_FAR
from pathcore.core.options import OPTIONS, checked
from pathcore.core.problem import SearchFunction
from pathcore.core.result import Result
from pathcore.core.slices import Slices, drain
from pathcore.errors import InputError, Message, UnsupportedError
from pathcore.world.world import World, checked_goals

MOST_RUNS, LONG_ENOUGH = 3, 0.2  # seconds

# These change how an answer is found. All other options change the question.
METHOD_OPTIONS = frozenset(name for name, option in OPTIONS.items() if option.of_method)

Entrant = str | SearchFunction | tuple[str | SearchFunction, Mapping[str, Any]]


@dataclass(frozen=True)
class Row:
    algorithm: str
    status: str  # a result's, or "refused", or for a user's function "illegal" or "failed"
    cost: float | None = None
    # Above the best route by steps. An any-angle path can be below it.
    gap_percent: float | None = None
    expanded: int | None = None
    scanned: int | None = None
    turns: int | None = None
    build_ms: float | None = None
    query_ms: float | None = None
    reason: str = ""


class Comparison(list[Row]):
    """The rows, which show as a table in a notebook."""

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, values: Iterable[object]) -> str:
            texts = (f"{v:.2f}" if isinstance(v, float) else "" if v is None else v for v in values)
            return f"<tr>{''.join(f'<{tag}>{escape(str(text))}</{tag}>' for text in texts)}</tr>"

        head = line("th", (column.name for column in fields(Row)))
        return f"<table>{head}{''.join(line('td', astuple(row)) for row in self)}</table>"


def question_in(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that define the optimum, without those that belong to one method."""
    return {name: value for name, value in options.items() if name not in METHOD_OPTIONS}


def gap_of(result: Result, optimum: float) -> float | None:
    """By what percentage a route costs more than the best. None if it stops short of that's end."""
    cost = result.cost
    if math.inf in (cost, optimum) or result.reason == BEST_SO_FAR:
        return None
    if math.isclose(cost, optimum, rel_tol=1e-9):
        return 0.0
    return 100 * (cost / optimum - 1) if optimum else None


def compare(
    grid: World,
    start: Any,
    goal: Any,
    algorithms: Iterable[Entrant] | Entrant = ALGORITHMS,
    **options: Any,
) -> Comparison:
    """A row for each algorithm, from untraced runs that share no tables.

    Each is a name, your own function, or either of those paired with options of its own.
    An option of method, such as `weight`, goes to the algorithms that take it. One that cannot
    honour the question gets a "refused" row.

    >>> from pathcore import Grid
    >>> grid = Grid.from_text("S9G\\n...")
    >>> rows = compare(grid, (0, 0), (2, 0), ["astar", ("astar", {"weight": 9}), "greedy"])
    >>> [(row.algorithm, round(row.gap_percent)) for row in rows]
    [('astar', 0), ('astar, weight=9', 0), ('greedy', 254)]
    """
    is_one = isinstance(algorithms, str) or callable(algorithms)
    is_one |= isinstance(algorithms, tuple) and any(isinstance(x, Mapping) for x in algorithms)
    listed: list[Any] = [algorithms] if is_one else list(algorithms)  # type: ignore[arg-type]
    entrants = [entrant if isinstance(entrant, tuple) else (entrant, {}) for entrant in listed]
    searcher_type(grid)
    goals, options = checked_goals(grid, goal), checked(options, grid)
    for option in METHOD_OPTIONS & options.keys():
        if not any(option in algorithm_named(name).options for name, _ in entrants):
            raise UnsupportedError(
                "option-unused",
                "None of these algorithms has the option {option}. Leave it out.",
                option=option,
            )

    optima: list[tuple[dict[str, Any], float]] = []
    rows = Comparison()
    for name, own in entrants:
        entry = algorithm_named(name)
        chosen = options_for(entry, options) | checked(own, grid)
        question = question_in(chosen)
        optimum = next((cost for asked, cost in optima if asked == question), None)
        if optimum is None:
            optimum = Pathfinder(grid, **question).find(start, goals).cost
            optima.append((question, optimum))
        label = ", ".join([entry.name, *(f"{key}={_shown(value)}" for key, value in own.items())])
        try:
            rows.append(drain(row_of(grid, start, goals, name, chosen, optimum, label)))
        except Exception as error:
            if not entry.is_users:
                raise
            why = Message("raised", "{kind}: {text}", kind=type(error).__name__, text=str(error))
            rows.append(Row(label, "failed", reason=why))
    return rows


def row_of(
    grid: World,
    start: Any,
    goal: Any,
    algorithm: str | SearchFunction,
    options: Mapping[str, Any],
    optimum: float,
    label: str = "",
) -> Slices[Row]:
    """One algorithm's row, under exactly these options. Its `reason` is a Message."""
    label = label or algorithm_named(algorithm).name
    try:
        untraced = {**options, "trace": False}
        result = yield from _quickest_cold_run(grid, start, goal, algorithm, untraced)
    except UnsupportedError as error:
        return Row(label, "refused", reason=error.message)
    except InputError as error:
        if error.code not in ("illegal-route", "not-a-route"):
            raise
        return Row(label, "illegal", reason=error.message)
    stats = result.stats
    return Row(
        label,
        result.status.value,
        result.cost if result else None,
        gap_of(result, optimum),
        stats.expanded,
        stats.scanned,
        result.turns if result.waypoints else None,
        stats.build_seconds * 1000,
        stats.query_seconds * 1000,
        result.reason,
    )


def _shown(value: object) -> object:
    return getattr(value, "__name__", None) or getattr(value, "name", value)


def _quickest_cold_run(
    grid: World, start: Any, goal: Any, algorithm: str | SearchFunction, options: Mapping[str, Any]
) -> Slices[Result]:
    """A short run is repeated, since one pause of the machine would be most of its time."""

    def seconds(result: Result) -> float:
        return result.stats.build_seconds + result.stats.query_seconds

    runs: list[Result] = []
    while len(runs) < MOST_RUNS and sum(map(seconds, runs)) < LONG_ENOUGH:
        finder = Pathfinder(grid.copy(), algorithm, **options)
        runs.append((yield from finder.search(start, goal).slices))
    return min(runs, key=seconds)


def to_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(column.name for column in fields(Row))
    for row in rows:
        writer.writerow(round(v, 6) if isinstance(v, float) else v for v in astuple(row))
    return text.getvalue()
