"""What the benchmarks share: maps, a clock, a table, and PyPI's `pathfinding` as a yardstick."""

import argparse
import gc
import math
import time
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from pathcore.formats.readers import movingai

__all__ = [
    "FIVE_MAPS",
    "PathfindingPeer",
    "cells_cost",
    "check",
    "geometric_mean",
    "in_turn",
    "load_map",
    "load_rows",
    "markdown_table",
    "mean_ms",
    "parser_with_maps",
    "spread",
    "timed",
]

ROUNDS = 3
FIVE_MAPS = ("den520d", "brc202d", "Aftershock", "16room_000", "random512-20-0")


def parser_with_maps(description):
    """A command line whose optional first argument, `maps`, is the Moving AI folder."""
    from tests.oracle import SHARED  # here, because it needs pytest and Pyodide has none

    def folder(text):
        if not any(Path(text).glob("*.map")):
            raise argparse.ArgumentTypeError(f"{text} holds no Moving AI .map files")
        return Path(text)

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "maps",
        nargs="?",
        type=folder,
        default=str(SHARED / "data" / "movingai"),
        help="a folder of Moving AI .map and .map.scen files",
    )
    return parser


def load_map(folder, name):
    return movingai.read_map((folder / f"{name}.map").read_text())


def load_rows(folder, name, count):
    """`count` scenarios of a map, spread from the shortest to the longest."""
    rows = movingai.read_scenarios((folder / f"{name}.map.scen").read_text())
    return spread(sorted(rows, key=lambda row: row.length), count)


def spread(items, count):
    """The middle item of each of `count` equal parts, or all items if there are fewer."""
    if len(items) <= count:
        return list(items)
    return [items[(2 * part + 1) * len(items) // (2 * count)] for part in range(count)]


def timed(work, *args, **kwargs):
    """The CPU milliseconds that a call takes, and its result."""
    began = time.process_time()
    result = work(*args, **kwargs)
    return (time.process_time() - began) * 1000, result


def mean_ms(find, pairs, repeats=1):
    """The mean CPU ms of `find(start, goal)` over the best of `repeats` passes, and its answers."""
    gc.collect()
    passes = [timed(lambda: [find(*pair) for pair in pairs]) for _ in range(repeats)]
    return min(ms for ms, _ in passes) / len(pairs), passes[-1][1]


def in_turn(*works):
    """For each (function, its lists of arguments): the best mean ms of some rounds, and answers."""
    times, answers = [math.inf] * len(works), [None] * len(works)
    for _ in range(ROUNDS):
        for place, (function, calls) in enumerate(works):
            gc.collect()
            ms, answers[place] = timed(lambda: [function(*call) for call in calls])  # noqa: B023
            times[place] = min(times[place], ms / len(calls))
    return times, answers


def check(is_right, what):
    if not is_right:
        raise SystemExit(f"A wrong answer: {what}")


def markdown_table(header, rows):
    """Floats get three significant figures; all else is printed as it is."""

    def text(value):
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"

    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(text, line))} |" for line in lines)


def cells_cost(costs, cells):
    """What a chain of (x, y) cells costs on `costs[y, x]`, or inf if there is no chain."""
    if not len(cells):
        return math.inf
    return sum(math.dist(a, b) * float(costs[b[1], b[0]]) for a, b in pairwise(cells))


class PathfindingPeer:
    """A* of PyPI's `pathfinding`, without corner cutting. `find` gives the cells of the route."""

    def __init__(self, costs):
        from pathfinding.core.diagonal_movement import DiagonalMovement
        from pathfinding.core.grid import Grid
        from pathfinding.finder.a_star import AStarFinder

        self.grid = Grid(matrix=np.where(np.isfinite(costs), costs, 0).tolist())
        self.finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)

    def find(self, start, goal):
        grid = self.grid  # the finder resets it before each search but the first
        nodes, _ = self.finder.find_path(grid.node(*start), grid.node(*goal), grid)
        return [(node.x, node.y) for node in nodes]
