"""`find_paths`: a route for each of many units, with no collisions."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from pathcore.api.field import field_slices
from pathcore.core.options import check_names
from pathcore.core.result import Status
from pathcore.core.slices import Slices
from pathcore.errors import InputError, Message
from pathcore.tactics.many import lacam
from pathcore.tactics.many.checks import check_apart, check_one_cell_each
from pathcore.world.cells import Cell, as_mask
from pathcore.world.graph import GridGraph
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.movement import GRAPH_OPTIONS
from pathcore.world.terrain import BLOCKED, checked_amount

MAX_DISTANCES = 1 << 28  # units × cells: 2 GB of distance fields


@dataclass
class Plan:
    """`paths[unit][tick]` is a cell. All paths are of one length, and empty if there is no plan."""

    status: Status
    paths: list[list[Cell]] = field(default_factory=list, repr=False)
    reason: str = ""

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND

    def __bool__(self) -> bool:
        return self.found

    @property
    def arrival_times(self) -> list[int]:
        """For each unit, the tick from which it stays at its goal."""
        return [
            max((tick + 1 for tick, cell in enumerate(path) if cell != path[-1]), default=0)
            for path in self.paths
        ]


def find_paths(
    grid: Grid,
    starts: Iterable[Cell],
    goals: Iterable[Cell],
    *,
    seconds: float = 10.0,
    seed: int = 0,
    **options: Any,
) -> Plan:
    """Move each unit from its start to its own goal. The `options` are those about steps.

    Each tick, a unit takes one step or waits. No two share a cell, swap cells or cross diagonally.
    The plan is good, but not the best there is. After `seconds`, the search gives up.

    >>> grid = Grid.from_text("...\\n#.#")
    >>> sorted(find_paths(grid, [(0, 0), (2, 0)], [(2, 0), (0, 0)]).arrival_times)
    [3, 4]
    """
    grid = checked_grid(grid)
    deadline = time.perf_counter() + checked_amount(seconds, "The time limit")
    starts, goals = _in_order(grid, starts, "start"), _in_order(grid, goals, "goal")
    check_names(options, GRAPH_OPTIONS, also=("seconds", "seed"))
    if options.get("blocked") is not None:  # as in find_path, a mover does not block itself
        options["blocked"] = {*grid.cells(options["blocked"])} - {*starts}
    if len(starts) != len(goals):
        raise InputError(
            "unpaired-goals",
            "There are {starts} starts and {goals} goals. Give one goal for each unit.",
            starts=len(starts),
            goals=len(goals),
        )
    if len(goals) * grid.width * grid.height > MAX_DISTANCES:
        raise InputError(
            "too-many-units",
            "Each unit needs a distance field, so this map takes at most {most:,}, not {count:,}.",
            most=MAX_DISTANCES // (grid.width * grid.height),
            count=len(goals),
        )
    slices = plan_slices(grid, starts, goals, [options] * len(starts), seed)
    try:
        while time.perf_counter() < deadline:
            next(slices)
    except StopIteration as end:
        plan: Plan = end.value
        return plan
    template = "No plan was found in {seconds:g} seconds. One may still exist."
    return Plan(Status.GAVE_UP, reason=Message("out-of-time", template, seconds=seconds))


def _in_order(grid: Grid, cells: Iterable[Cell], role: str) -> list[Cell]:
    if isinstance(cells, set | frozenset) or as_mask(cells) is not None:
        raise InputError(
            "cells-in-no-order",
            "A set or a mask does not say which {role} is whose. Give a list.",
            role=role,
        )
    listed = grid.cells(cells, role)
    check_apart(listed, role)
    return listed


def plan_slices(
    grid: Grid, starts: list[Cell], goals: list[Cell], options: list[dict[str, Any]], seed: int = 0
) -> Slices[Plan]:
    """`find_paths` in slices, with no checks or time limit, and with `options` for each unit."""
    if not starts:
        return Plan(Status.FOUND)
    graphs: list[GridGraph] = []
    distances = []
    for unit, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        graph, distance = (yield from field_slices(grid, goal, **options[unit])).by_index()
        check_one_cell_each(graph)
        if distance[graph.index(start)] == math.inf:
            return _stranded(graph, unit, start, goal)
        # With blocked cells each field has a graph of its own, and one copy is enough.
        graphs.append(graphs[0] if unit and options[unit] is options[0] else graph)
        distances.append(distance)
        yield

    first, last = (tuple(map(graph.index, cells)) for cells in (starts, goals))
    ticks = yield from lacam.search(graphs, first, last, distances, Random(seed))
    if ticks is None:
        reason = Message("units-jammed", "The units cannot get past each other, in any order.")
        return Plan(Status.UNREACHABLE, reason=reason)
    return Plan(Status.FOUND, [graph.cells(path) for path in zip(*ticks, strict=True)])


def _stranded(graph: GridGraph, unit: int, start: Cell, goal: Cell) -> Plan:
    status, template = Status.UNREACHABLE, "Unit {unit} has no route from {start} to {goal}."
    if graph.cost_at(graph.index(start)) == BLOCKED:
        status, template = Status.START_BLOCKED, "The start of unit {unit}, {start}, is blocked."
    elif graph.cost_at(graph.index(goal)) == BLOCKED:
        status, template = Status.GOAL_BLOCKED, "The goal of unit {unit}, {goal}, is blocked."
    return Plan(
        status, reason=Message(f"unit-{status}", template, unit=unit, start=start, goal=goal)
    )
