"""Measures Check: how many wrong searches it fails, and right ones it passes, on each of ten seeds.

Which are wrong is found by brute force, on other maps and against the tests' oracle. It needs Unix.
"""

import argparse
import math
import signal
import time
import traceback
from itertools import pairwise
from random import Random
from statistics import median

import numpy as np

from pathcore import Grid, Pathfinder
from pathcore.checking.promise import Promise
from pathcore.checking.searches import checking_file
from pathcore.core.query import drain
from tests.benchmarks.common import markdown_table
from tests.checking.students import MUTANTS, RIGHT, compiled
from tests.oracle import costs_from, shortest_from, steps_from, walk_cost

MAPS = 6000
COSTS = (0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9)
EXPANSIONS_PER_CELL, SECONDS_PER_MAP = 100, 2


class Case:
    """A map, with the true cost and the true depth of each cell as [y, x]."""

    def __init__(self, costs, start, goal, rule):
        self.costs, self.start, self.goal, self.rule = costs, start, goal, rule
        height, width = costs.shape
        self.grid = Grid.from_costs(self.costs)
        self.cheapest = costs_from(self.costs, self.rule, self.start)
        edges = [
            (y * width + x, to_y * width + to_x, 1)
            for y, x in np.ndindex(height, width)
            for (to_x, to_y), _ in steps_from(self.costs, self.rule, (x, y))
        ]
        source = self.start[1] * width + self.start[0]
        self.depths = shortest_from(edges, self.costs.size, source).reshape(height, width)

    def judge(self, student):
        """Whether its route is right, and whether it expands in order of its algorithm's rank."""
        finder = Pathfinder(self.grid, compiled(student.text), diagonals=self.rule)
        limit = EXPANSIONS_PER_CELL * self.costs.size
        signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_MAP, 0.01)  # it may swallow the first
        try:
            result = finder.find(self.start, self.goal, trace=True, max_expansions=limit)
        except Exception:
            return False, False
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        truth = (self.depths if student.like == "bfs" else self.cheapest).T
        length = math.inf
        if result and student.like == "bfs":
            length = len(result.cells) - 1
        elif result:
            length = walk_cost(self.costs, self.rule, result.cells)
        has_ended = result.status != "gave-up"

        h = finder.problem(self.start, self.goal).heuristic
        cells = [cell for cell in dict.fromkeys(result.trace.expansions()) if cell != self.goal]
        ranks = [truth[cell] + h(cell) * (student.like == "astar") for cell in cells]
        is_in_order = all(a <= b + 1e-6 for a, b in pairwise(ranks))
        return has_ended and math.isclose(length, truth[self.goal]), is_in_order


def random_case(random):
    width, height = random.randint(1, 14), random.randint(1, 14)
    mix = random.choices(COSTS, k=random.randint(1, 4)) * 2 + [math.inf] * random.randint(0, 1)
    costs = np.array([random.choices(mix, k=width) for _ in range(height)], float)
    start, goal = ((random.randrange(width), random.randrange(height)) for _ in range(2))
    for x, y in (start, goal):
        costs[y, x] = mix[0]
    return Case(costs, start, goal, random.choice(("clear", "clear", "never")))


def counterexamples(student, aim):
    """Random maps miss the rarest mistakes, so the oracle also judges the map that Check offers."""
    scene = drain(checking_file(student.text, "student.py", Promise(aim)))[0].counterexample
    if not scene:
        return []
    rule = scene.options.get("diagonals", "clear")
    return [Case(scene.grid.costs.copy(), scene.start, scene.goal, rule)]


def brute_force(student, cases):
    """Whether all its routes are right, and whether its order always is too."""
    is_in_order = True
    for case in cases:
        is_right, in_order_here = case.judge(student)
        if not is_right:
            return False, False
        is_in_order &= in_order_here
    return True, is_in_order


def on_alarm(number, frame):
    if any(caller.f_code.co_name == "search" for caller, _ in traceback.walk_stack(frame)):
        raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    signal.signal(signal.SIGALRM, on_alarm)
    random = Random(1)
    cases = [random_case(random) for _ in range(MAPS)]

    groups = {}  # by the kind of check and the true verdict: each search's verdicts and times
    for name, student in (RIGHT | MUTANTS).items():
        plain = "steps" if student.like == "bfs" else "cheapest"
        is_right, is_in_order = brute_force(student, cases + counterexamples(student, plain))
        assert is_right or name in MUTANTS, name
        # An own heuristic, or a retraced route, is out of order by the brute force's simple test.
        is_like = is_in_order or name in RIGHT
        for kind, aim, truth in (("Plain", plain, is_right), ("like", student.like, is_like)):
            agreed, times = 0, []
            for seed in seeds:
                began = time.process_time()
                (report,) = drain(checking_file(student.text, name, Promise(aim), seed))
                times.append(time.process_time() - began)
                agreed += report.passed == truth
            if agreed < len(seeds):
                print(f"{kind}: {name} got the true verdict on only {agreed} seeds.", flush=True)
            groups.setdefault((kind, truth), []).append((agreed == len(seeds), median(times)))

    rows = []
    for (kind, truth), searches in sorted(groups.items()):
        agreed, times = zip(*searches, strict=True)
        seconds = (f"{figure(times):.1f}" for figure in (median, max))
        rows.append([kind, "Right" if truth else "Wrong", len(agreed), sum(agreed), *seconds])
    headings = ["Check", "Truth", "Searches", "True on every seed", "Median s", "Slowest s"]
    print(markdown_table(headings, rows))


if __name__ == "__main__":
    main()
