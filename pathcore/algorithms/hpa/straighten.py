"""Win back the detours through transitions, and leave a legal chain of cells.

A shortcut is the cheapest kind of route on open ground: one diagonal run and one straight one, in
either order. From each turn of the path, the one that saves most replaces the stretch it spans.
"""

import math
from functools import cache
from itertools import accumulate, pairwise

from pathcore.core.query import Query
from pathcore.core.slices import Slices
from pathcore.world.graph import GridGraph
from pathcore.world.rules import DIAGONAL

LOOKAHEAD = 24  # turns
MOST_FAILURES = 3  # shortcuts that may fail in a row before those further on are given up
ROUNDING = 1e-9  # of the cost so far; a smaller saving may not be one
TURNS_A_SLICE = 8


def straightened(query: Query, path: list[int]) -> Slices[list[int]]:
    """A path between the same ends that costs no more."""
    runs = _Runs(query.graph)
    turns = _Turns(runs, path)
    yield
    kept, at, taken = [], 0, 0
    while at < len(turns.cells) - 1:
        kept.append(turns.cells[at])
        ahead, bend = turns.best_shortcut(at)
        taken += bend is not None
        if bend is None or bend in (turns.cells[at], turns.cells[ahead]):
            at = ahead
        else:  # the next shortcut may start at this one's bend
            at = ahead - 1
            turns.move(at, bend)
        if len(kept) % TURNS_A_SLICE == 0:
            yield
    query.stats.details["shortcuts tried"] = turns.tried
    query.stats.details["shortcuts taken"] = taken

    cells = path[:1]
    for here, there in pairwise(_without_loops([*kept, path[-1]])):
        step = runs.step(here, there)
        cells += range(here + step, there + step, step)
    return _without_loops(cells)


class _Runs:
    """Straight and diagonal runs of cells. Each is a slice of the graph, so no loop is needed."""

    def __init__(self, graph: GridGraph) -> None:
        self.graph, self.stride, self.is_uniform = graph, graph.stride, graph.is_uniform
        self._forbidding = dict(zip(graph.offsets, _masks_forbidding(), strict=True))

    def step(self, here: int, there: int) -> int:
        rows_apart = abs(there // self.stride - here // self.stride)
        return (there - here) // (rows_apart or abs(there - here))

    def is_legal(self, here: int, there: int, step: int) -> bool:
        return 1 not in self.graph.moves[here:there:step].translate(self._forbidding[step])

    def cost(self, here: int, there: int, step: int) -> float:
        length = 1 if abs(step) in (1, self.stride) else DIAGONAL
        if self.is_uniform:
            return length * self.graph.cheapest * ((there - here) // step)
        return length * sum(self.graph.cost[there:here:-step])

    def shortcut(self, here: int, dx: int, dy: int) -> tuple[float, int]:
        """The cost of the better pair of runs, or inf if neither is legal, and where it bends."""
        across, down = (1 if dx > 0 else -1), (self.stride if dy > 0 else -self.stride)
        there = here + dx + dy * self.stride
        if self.graph.rule == "never":
            one, count, other = across, abs(dx), down
        elif abs(dx) > abs(dy):
            one, count, other = across + down, abs(dy), across
        else:
            one, count, other = across + down, abs(dx), down
        best = math.inf, here
        orders = (one, here + one * count, other), (other, there - one * count, one)
        for first, bend, second in orders:
            if self.is_legal(here, bend, first) and self.is_legal(bend, there, second):
                cost = self.cost(here, bend, first) + self.cost(bend, there, second)
                best = min(best, (cost, bend))
                if self.is_uniform:
                    break
        return best


class _Turns:
    """A path's turning points, and its cost as far as each."""

    def __init__(self, runs: _Runs, path: list[int]) -> None:
        threes = zip(path, path[1:], path[2:], strict=False)
        cells = [path[0], *[at for last, at, then in threes if at - last != then - at], path[-1]]
        legs = [runs.cost(here, there, runs.step(here, there)) for here, there in pairwise(cells)]
        self.runs, self.cells, self.so_far = runs, cells, [0.0, *accumulate(legs)]
        self.tried = 0

    def best_shortcut(self, at: int) -> tuple[int, int | None]:
        """The turn to make for from this one, and the bend of the shortcut there if one pays."""
        cells, so_far, graph = self.cells, self.so_far, self.runs.graph
        stride, aside = graph.stride, 1 if graph.rule == "never" else DIAGONAL - 1
        y, x = divmod(cells[at], stride)
        best: tuple[int, int | None] = at + 1, None
        saving, failures = 0.0, 0
        for ahead in range(at + 2, min(at + LOOKAHEAD + 1, len(cells))):
            dx, dy = cells[ahead] % stride - x, cells[ahead] // stride - y
            wide, tall = abs(dx), abs(dy)
            length = wide + tall * aside if wide > tall else tall + wide * aside
            as_it_is = so_far[ahead] - so_far[at]
            to_beat = as_it_is - saving - so_far[ahead] * ROUNDING
            if length * graph.cheapest >= to_beat:
                continue
            self.tried += 1
            cost, bend = self.runs.shortcut(cells[at], dx, dy)
            if cost < to_beat:
                best, saving, failures = (ahead, bend), as_it_is - cost, 0
            elif (failures := failures + 1) == MOST_FAILURES:
                break
        return best

    def move(self, at: int, cell: int) -> None:
        """Put a turn at `cell`, which is one run away from the next turn."""
        runs, following = self.runs, self.cells[at + 1]
        leg = runs.cost(cell, following, runs.step(cell, following))
        self.cells[at], self.so_far[at] = cell, self.so_far[at + 1] - leg


@cache
def _masks_forbidding() -> list[bytes]:
    """For each direction, a table that turns a move mask into 1 if it forbids that step."""
    return [bytes(~mask >> direction & 1 for mask in range(256)) for direction in range(8)]


def _without_loops(cells: list[int]) -> list[int]:
    if len(set(cells)) == len(cells):
        return cells
    last_visit = {cell: place for place, cell in enumerate(cells)}
    kept, place = [], 0
    while place < len(cells):
        kept.append(cells[place])
        place = last_visit[cells[place]] + 1
    return kept
