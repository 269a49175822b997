"""`pathcore bench --units`: plan for the first rows of a scenario file, all at once."""

import argparse
import csv
import sys
import time
from typing import NamedTuple

from pathcore.api.pathfinder import Pathfinder
from pathcore.cli.output import Exit, exit_for, figure, print_table, tell
from pathcore.errors import InputError
from pathcore.formats.export import json_by_lines
from pathcore.formats.readers.movingai import Scenario
from pathcore.tactics.many.plan import find_paths
from pathcore.world.grid import Grid


class Measure(NamedTuple):
    units: int
    status: str
    seconds: float
    ticks: int | None = None
    sum_of_arrivals: int | None = None
    lower_bound: int | None = None  # the same sum, were each unit alone on the map


def run(args: argparse.Namespace, grid: Grid, scenarios: list[Scenario]) -> int:
    if max(args.units) > len(scenarios):
        raise InputError(
            "too-few-rows", "The file has rows for only {count:,} units.", count=len(scenarios)
        )
    measures = [_measure(grid, scenarios[:count], args.seconds) for count in args.units]
    if args.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows([Measure._fields, *measures])
    elif args.json:
        print(json_by_lines({"rows": [measure._asdict() for measure in measures]}), end="")
    else:
        rows = [
            [figure(m.units), m.status, f"{m.seconds:.2f}", *map(figure, m[3:])] for m in measures
        ]
        print_table([name.replace("_", " ") for name in Measure._fields], rows, "><>>>>")
    return next(filter(None, (exit_for(measure.status) for measure in measures)), Exit.DONE)


def _measure(grid: Grid, scenarios: list[Scenario], limit: float) -> Measure:
    starts, goals = [row.start for row in scenarios], [row.goal for row in scenarios]
    began = time.perf_counter()
    plan = find_paths(grid, starts, goals, diagonals="never", seconds=limit)
    measure = Measure(len(starts), plan.status.value, round(time.perf_counter() - began, 4))
    if not plan.found:
        tell(plan.reason)
        return measure
    alone = Pathfinder(grid, "bfs", diagonals="never")
    bound = sum(len(alone.find(*ends).cells) - 1 for ends in zip(starts, goals, strict=True))
    times = plan.arrival_times
    return measure._replace(ticks=max(times), sum_of_arrivals=sum(times), lower_bound=bound)
