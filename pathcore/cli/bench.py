"""`pathcore bench`: time a Moving AI scenario file, checking every length against it."""

import argparse
import csv
import math
import os
import signal
import statistics
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from pathcore.api.comparison import METHOD_OPTIONS
from pathcore.api.pathfinder import Pathfinder
from pathcore.cli import bench_units
from pathcore.cli.arguments import (
    add_algorithm,
    add_command,
    add_options,
    options_given,
    positive,
)
from pathcore.cli.output import Exit, figure, print_table
from pathcore.cli.reading import open_map
from pathcore.core.result import Status
from pathcore.errors import InputError
from pathcore.formats.export import json_by_lines
from pathcore.formats.guarded import as_text, inside
from pathcore.formats.loading import read_file
from pathcore.formats.readers.movingai import Scenario, read_scenarios
from pathcore.world.grid import Grid

BANDS = 5  # rows of the table, from the shortest queries to the longest
MISMATCHES_SHOWN = 5


class Measure(NamedTuple):
    line: int
    start_x: int
    start_y: int
    goal_x: int
    goal_y: int
    published: float | None  # None is no path
    cost: float | None
    status: str
    agrees: bool
    expanded: int
    ms: float


def add_parser(commands: Any) -> None:
    parser = add_command(
        commands,
        "bench",
        run,
        "Time Moving AI scenarios, and check each length.\n"
        "Exits with 1 if any differs from the published one.",
        "arena.map arena.map.scen",
        "den520d.map --algorithm jps --limit 200 --jobs 2 --csv > jps.csv",
        "maze-random-1.scen --units 50 100",
    )
    parser.usage = "%(prog)s MAP [SCEN] [options]"
    parser.add_argument(
        "scenarios", metavar="SCEN", type=Path, nargs="?", help="by default, MAP's name plus .scen"
    )
    parser.add_argument("--limit", metavar="N", type=positive, help="only N rows, spread evenly")
    parser.add_argument(
        "-j", "--jobs", metavar="N", type=positive, default=1, help="processes, at most one a core"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print every row as CSV")
    form.add_argument("--json", action="store_true", help="print the totals and every row as JSON")
    many = parser.add_argument_group("many units at once, moving 4-way")
    many.add_argument(
        "--units",
        "--agents",
        metavar="N",
        type=positive,
        nargs="+",
        help="plan for the first N rows together",
    )
    many.add_argument("--seconds", metavar="N", type=positive, default=10, help="for each plan: 10")
    search = parser.add_argument_group("the search")
    add_algorithm(search)
    add_options(search, METHOD_OPTIONS - {"trace", "waypoints"})


def scenarios_for(grid: Grid, path: Path | None, map_name: str) -> list[Scenario]:
    path = path or Path(map_name.removesuffix(".scen") + ".scen")
    data = read_file(path)
    with inside(path.name):
        scenarios = read_scenarios(as_text(data))
        for scenario in scenarios:
            scenario.check(grid)
    return scenarios


def run(args: argparse.Namespace) -> int:
    grid = open_map(args).grid
    scenarios = scenarios_for(grid, args.scenarios, args.source)
    if args.units:
        if args.algorithm or args.limit or args.jobs > 1 or options_given(args):
            raise InputError(
                "units-alone",
                "--units plans with LaCAM, and takes no --algorithm, --limit, --jobs or "
                "options of a search.",
            )
        return bench_units.run(args, grid, scenarios)
    if args.limit and args.limit < len(scenarios):
        step = (len(scenarios) - 1) / max(args.limit - 1, 1)
        scenarios = [scenarios[round(i * step)] for i in range(args.limit)]
    algorithm, options = args.algorithm or "auto", options_given(args)

    began = time.perf_counter()
    finder = Pathfinder(grid, algorithm, **options).prepare()
    prepare_ms = 1000 * (time.perf_counter() - began)
    jobs = min(args.jobs, os.cpu_count() or 1, len(scenarios))
    if jobs == 1:
        measuring: Iterable[Measure] = (_measure(finder, scenario) for scenario in scenarios)
    else:
        measuring = _in_processes(jobs, scenarios, (grid.copy(), algorithm, options))
    measures = list(_with_progress(measuring, len(scenarios)))

    wrong = [measure for measure in measures if not measure.agrees]
    if args.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows([Measure._fields, *measures])
    elif args.json:
        totals = {"algorithm": algorithm, "count": len(measures), "mismatches": len(wrong)}
        times = {"prepare_ms": prepare_ms, "mean_ms": statistics.fmean(m.ms for m in measures)}
        print(json_by_lines({**totals, **times, "rows": [m._asdict() for m in measures]}), end="")
    else:
        print(f"{algorithm} on {grid.width} × {grid.height}, prepared in {prepare_ms:,.1f} ms")
        _print_bands(measures)
        for m in wrong[:MISMATCHES_SHOWN]:
            ours, theirs = (figure(length, ".4f") for length in (m.cost, m.published))
            print(f"Line {m.line}: {m.status}, length {ours}, published {theirs}")
        print(f"{len(measures) - len(wrong):,} of {len(measures):,} lengths match the file's.")
    return Exit.NO_PATH if wrong else Exit.DONE


def _measure(finder: Pathfinder, scenario: Scenario) -> Measure:
    began = time.perf_counter()
    result = finder.find(scenario.start, scenario.goal)
    ms = 1000 * (time.perf_counter() - began)
    return Measure(
        scenario.line,
        *scenario.start,
        *scenario.goal,
        published=scenario.length if scenario.length < math.inf else None,
        cost=result.cost if result.found else None,
        status=result.status.value,
        agrees=scenario.agrees(result.cost) and result.status != Status.GAVE_UP,
        expanded=result.stats.expanded,
        ms=round(ms, 4),
    )


_worker_finder: Pathfinder


def _start_worker(grid: Grid, algorithm: str, options: dict[str, Any]) -> None:
    global _worker_finder
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it without a traceback
    _worker_finder = Pathfinder(grid, algorithm, **options).prepare()


def _measure_in_worker(scenario: Scenario) -> Measure:
    return _measure(_worker_finder, scenario)


def _in_processes(jobs: int, scenarios: list[Scenario], setup: Any) -> Iterator[Measure]:
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=setup)
    try:
        yield from pool.map(_measure_in_worker, scenarios, chunksize=8)
    except BrokenExecutor:
        raise InputError(
            "worker-stopped", "A worker was stopped, perhaps for memory. Try fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _with_progress(measures: Iterable[Measure], total: int) -> Iterator[Measure]:
    """Draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield from measures
        return
    drawn = -math.inf
    try:
        for done, measure in enumerate(measures, 1):
            if time.monotonic() > drawn + 0.1:
                drawn, bar = time.monotonic(), "#" * (30 * done // total)
                print(f"\r[{bar:.<30}] {done:,} of {total:,}", end="", file=sys.stderr, flush=True)
            yield measure
    finally:
        print(f"\r{'':60}\r", end="", file=sys.stderr, flush=True)


def _print_bands(measures: list[Measure]) -> None:
    longest = max(measure.published or 0 for measure in measures)
    span = math.floor(longest / BANDS) + 1
    bands: dict[str, list[Measure]] = {}
    for m in sorted(measures, key=lambda m: math.inf if m.published is None else m.published):
        low = int((m.published or 0) // span) * span
        bands.setdefault("no path" if m.published is None else f"{low}-{low + span}", []).append(m)
    rows = []
    for label, band in (bands | {"all": measures}).items():
        gaps = [100 * (m.cost / m.published - 1) for m in band if m.cost and m.published]
        times = [m.ms for m in band]
        rows.append(
            [
                label,
                figure(len(band)),
                figure(sum(m.agrees for m in band)),
                figure(statistics.fmean(gaps) if gaps else None, "z.2f"),
                figure(statistics.fmean(m.expanded for m in band), ",.0f"),
                *(figure(ms, ",.3f") for ms in (statistics.fmean(times), max(times))),
            ]
        )
    print_table(
        ["length", "rows", "match", "gap %", "expanded", "mean ms", "max ms"], rows, "<>>>>>>"
    )
