"""Win back the detours through transitions, and leave a legal chain of cells.

A shortcut is the cheapest kind of route on open ground: one diagonal run and one straight one, in
either order. From each turn of the path, the one that saves most replaces the stretch it spans.
"""

import math
from functools import cache
from itertools import accumulate, pairwise

from pathcore.search.query import Query, Slices
from pathcore.world.rules import DIAGONAL

PATIENCE = 3  # shortcuts that may fail before those further on are given up
LOOKAHEAD = 24  # turns
PASSES = 1
WORTHWHILE = 1e-9  # of a stretch's cost; a smaller saving may be only rounding


def straightened(query: Query, path: list[int]) -> Slices[list[int]]:
    """A path between the same ends that costs no more."""
    shortcuts = _Shortcuts(query)
    bends = zip(path, path[1:], path[2:], strict=False)
    turns = [path[0], *[at for last, at, then in bends if at - last != then - at], path[-1]]
    for _ in range(PASSES):
        turns = yield from shortcuts.applied(turns)
    query.stats.details["shortcuts tried"] = shortcuts.tried
    query.stats.details["shortcuts taken"] = shortcuts.taken

    cells = [turns[0]]
    for here, there in pairwise(turns):
        step = shortcuts.step(here, there)
        cells += range(here + step, there + step, step)
    return _without_loops(cells)


class _Shortcuts:
    def __init__(self, query: Query) -> None:
        board = self.board = query.board
        self.stride = board.stride
        self.is_uniform = board.is_uniform
        self.forbidding = dict(zip(board.offsets, _masks_forbidding(), strict=True))
        self.tried = self.taken = 0

    def applied(self, turns: list[int]) -> Slices[list[int]]:
        stride, cheapest = self.stride, self.board.cheapest
        aside = 1 if self.board.rule == "never" else DIAGONAL - 1
        turns = list(turns)
        legs = [self.run_cost(a, b, self.step(a, b)) for a, b in pairwise(turns)]
        along = [0.0, *accumulate(legs)]
        xs, ys = [cell % stride for cell in turns], [cell // stride for cell in turns]
        kept, at, last = [], 0, len(turns) - 1
        while at < last:
            here, x, y, so_far = turns[at], xs[at], ys[at], along[at]
            kept.append(here)
            best, saving, failures = None, 0.0, 0
            for ahead in range(at + 2, min(at + LOOKAHEAD, last) + 1):
                dx, dy = abs(xs[ahead] - x), abs(ys[ahead] - y)
                to_beat = (along[ahead] - so_far) - saving - along[ahead] * WORTHWHILE
                if cheapest * (dx + dy * aside if dx > dy else dy + dx * aside) >= to_beat:
                    continue
                cost, bend = self.shortcut(here, xs[ahead] - x, ys[ahead] - y, to_beat)
                if cost < to_beat:
                    best, saving, failures = (ahead, bend), along[ahead] - so_far - cost, 0
                elif (failures := failures + 1) == PATIENCE:
                    break
            if best is None:
                at += 1
                continue
            self.taken += 1
            ahead, bend = best
            if bend in (here, turns[ahead]):
                at = ahead
            else:
                at = ahead - 1
                turns[at], xs[at], ys[at] = bend, bend % stride, bend // stride
                along[at] = along[ahead] - self.run_cost(
                    bend, turns[ahead], self.step(bend, turns[ahead])
                )
            if len(kept) % 128 == 0:
                yield
        kept.append(turns[-1])
        return kept

    def shortcut(self, here: int, dx: int, dy: int, to_beat: float) -> tuple[float, int]:
        self.tried += 1
        across, down = (1 if dx > 0 else -1), (self.stride if dy > 0 else -self.stride)
        dx, dy = abs(dx), abs(dy)
        there = here + dx * across + dy * down
        if self.board.rule == "never":
            one, count, other = across, dx, down
        elif dx > dy:
            one, count, other = across + down, dy, across
        else:
            one, count, other = across + down, dx, down
        moves, forbidding = self.board.moves, self.forbidding
        best = math.inf, here
        for first, bend, second in (
            (one, here + one * count, other),
            (other, there - one * count, one),
        ):
            if 1 in moves[here:bend:first].translate(forbidding[first]):
                continue
            if 1 in moves[bend:there:second].translate(forbidding[second]):
                continue
            cost = self.run_cost(here, bend, first) + self.run_cost(bend, there, second)
            if self.is_uniform:
                return cost, bend
            best = min(best, (cost, bend))
        return best

    def step(self, here: int, there: int) -> int:
        stride = self.stride
        return (there - here) // (abs(there // stride - here // stride) or abs(there - here))

    def run_cost(self, here: int, there: int, step: int) -> float:
        length = 1 if abs(step) in (1, self.stride) else DIAGONAL
        if self.is_uniform:
            return length * self.board.cheapest * ((there - here) // step)
        return length * sum(self.board.cost[there:here:-step])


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
