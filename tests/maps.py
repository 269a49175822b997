"""Seeded random maps for property tests."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from pathcore import Grid
from pathcore.world.rules import HEX_TILINGS

PALETTES = ([1.0], [2.5], [1.0, 1.0, 0.5, 2.0, 3.0], [0.1, 0.7, 1.3, math.pi, 40.0])


@dataclass
class Problem:
    grid: Grid
    rule: str
    start: tuple
    goal: tuple
    palette: list

    @property
    def costs(self):
        return np.array(self.grid.costs)

    @property
    def options(self):
        return {} if self.rule in HEX_TILINGS else {"diagonals": self.rule}

    def __repr__(self):
        return f"Problem({self.costs.tolist()}, {self.rule!r}, {self.start}, {self.goal})"


def cells_of(grid):
    return st.tuples(st.integers(0, grid.width - 1), st.integers(0, grid.height - 1))


@st.composite
def problems(draw, rules, mixed_costs=True, max_side=14):
    """A map with a passable start and goal, which need not be connected."""
    random = np.random.default_rng(draw(st.integers(0, 2**31 - 1)))
    width, height = random.integers(1, max_side + 1, 2).tolist()
    palette = PALETTES[random.integers(len(PALETTES) if mixed_costs else 2)]
    costs = random.choice(palette, (height, width))
    costs[random.random((height, width)) < random.choice([0, 0.1, 0.25, 0.4])] = math.inf
    start, goal = [(int(random.integers(width)), int(random.integers(height))) for _ in range(2)]
    for x, y in (start, goal):
        costs[y, x] = random.choice(palette)
    rule = draw(st.sampled_from(rules))
    grid = Grid.from_costs(costs, rule if rule in HEX_TILINGS else "square")
    return Problem(grid, rule, start, goal, palette)


def zigzag(side):
    grid = Grid(side, side)
    for turn, x in enumerate(range(4, side - 4, 6)):
        grid.paint([(x, y + 3 * (turn % 2)) for y in range(side - 3)], "wall")
    return grid
