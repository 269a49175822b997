"""Seeded maps that are large enough for tables and wavefronts, with the oracle's answers."""

import math
from functools import cache

import numpy as np
import pytest

from pathcore import Grid
from tests import oracle

SIDE = 90


@cache
def costs_of(kind):
    random = np.random.default_rng(5)
    costs = np.ones((SIDE, SIDE))
    if kind == "noise":
        costs[random.random(costs.shape) < 0.25] = math.inf
    else:
        for x, y, width, height in random.integers(1, (SIDE, SIDE, 14, 14), (24, 4)):
            costs[y : y + height, x : x + width] = math.inf
    if kind == "swamps":
        for x, y, width, height in random.integers(1, (SIDE, SIDE, 20, 20), (5, 4)):
            costs[y : y + height, x : x + width] *= 3
    if kind == "patches":
        costs *= random.choice([0.7, 1, 2, 3, 5], (15, 15)).repeat(6, axis=0).repeat(6, axis=1)
    costs[-6:-3, -6:-3], costs[ISLAND[::-1]] = math.inf, 1
    costs[:6, :6] = 1
    return costs


START, ISLAND = (2, 2), (SIDE - 5, SIDE - 5)


def grid_and_options(kind, rule):
    if "-" in rule:
        return Grid.from_costs(costs_of(kind), rule), {}
    return Grid.from_costs(costs_of(kind)), {"diagonals": rule}


@cache
def optima(kind, rule):
    """[y, x]: the cheapest cost from START."""
    return oracle.costs_from(costs_of(kind), rule, START)


def goals_on(kind, rule, count):
    """Cells that can be reached from START."""
    cells = np.argwhere(np.isfinite(optima(kind, rule)))[:, ::-1]
    return list(map(tuple, np.random.default_rng(1).choice(cells, count).tolist()))


def assert_cheapest(result, costs, rule, best):
    assert result.cost == pytest.approx(best, rel=1e-9)
    assert oracle.walk_cost(costs, rule, result.cells) == pytest.approx(best, rel=1e-9)
