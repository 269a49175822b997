"""Seeded random maps with fences, heights and portals, each beside the oracle's own record."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from pathcore import Grid
from tests.oracle import World

SQUARES = ("never", "clear", "corner", "always")
HEXAGONS = ("pointy-odd", "pointy-even", "flat-odd", "flat-even")
FEATURES = ("fences", "cliffs", "slopes", "portals", "diagonal_cost")  # and, if asked for, "size"
PALETTES = ([1.0], [2.5], [1.0, 1.0, 0.5, 2.0, 3.0], [0.1, 0.7, 1.3, math.pi, 40.0])


@dataclass
class RuledMap:
    """A grid, the options to search it with, and the oracle's `world`, kept alike by `edit`."""

    grid: Grid
    world: World
    options: dict
    features: list
    palette: list
    random: np.random.Generator
    start: tuple = (0, 0)
    goal: tuple = (0, 0)

    def __repr__(self):
        return f"RuledMap({self.world}, {self.start}, {self.goal})"

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def any_cell(self):
        return int(self.random.integers(self.grid.width)), int(
            self.random.integers(self.grid.height)
        )

    def edit(self):
        """Make one random edit, which may block the start or the goal."""
        edits = {
            "fences": self.fence,
            "cliffs": self.dig,
            "slopes": self.dig,
            "portals": self.portal,
        }
        self.pick([self.paint, *(edits[name] for name in self.features if name in edits)])()

    def paint(self):
        (x, y), cost = self.any_cell(), self.pick([math.inf, self.pick(self.palette)])
        self.grid.paint((x, y), cost)
        self.world.costs[y, x] = cost

    def dig(self):
        (x, y), height = self.any_cell(), self.pick([0, 0, 0.5, 1, 2, 3, -1])
        self.grid.set_height((x, y), height)
        self.world.heights[y, x] = height

    def fence(self):
        fences = self.world.fences
        if fences and self.random.random() < 0.2:
            a, b = self.pick(sorted(fences))
            self.grid.remove_fence(a, b)
            fences -= {(a, b), (b, a)}
            return
        sides = "never" if self.world.rule in SQUARES else self.world.rule
        a = self.any_cell()
        if neighbours := sorted(World(np.ones(self.world.costs.shape), sides).steps_from(a)):
            b, one_way = self.pick(neighbours)[0], self.pick([True, False])
            self.grid.add_fence(a, b, one_way)
            fences |= {(a, b)} if one_way else {(a, b), (b, a)}

    def portal(self):
        portals, a, b = self.world.portals, self.any_cell(), self.any_cell()
        if portals and self.random.random() < 0.3:
            a, b = self.pick(sorted(portals))
            self.grid.remove_portal(a, b)
            portals.pop((a, b))
            portals.pop((b, a), None)
        elif a != b:
            cost, one_way = self.pick([0.01, 0.5, 1, 1, 7]), self.pick([True, False])
            self.grid.add_portal(a, b, cost, one_way)
            portals |= {(a, b): cost} if one_way else {(a, b): cost, (b, a): cost}


def ruled_map(seed, rules=SQUARES + HEXAGONS, features=FEATURES, mixed_costs=True, max_side=10):
    """A map with some of the features. Its start and goal have room, if any cell has."""
    random = np.random.default_rng(seed)
    width, height = random.integers(2, max_side + 1, 2).tolist()
    rule = rules[random.integers(len(rules))]
    palette = PALETTES[random.integers(len(PALETTES) if mixed_costs else 2)]
    costs = random.choice(palette, (height, width))
    costs[random.random(costs.shape) < random.choice([0, 0.1, 0.25])] = math.inf
    chosen = [name for name in features if random.random() < 0.5] or list(features[:1])
    grid = Grid.from_costs(costs, rule if rule in HEXAGONS else "square")
    made = RuledMap(
        grid, World(costs, rule, heights=np.zeros(costs.shape)), {}, chosen, palette, random
    )

    options = made.options
    if "cliffs" in chosen:
        options |= {"climb": made.pick([0, 1, 1, 2]), "drop": made.pick([0.5, 1, 2, 9])}
    if "slopes" in chosen:
        options["uphill_cost"] = made.pick([0.3, 1, 5])
    if "diagonal_cost" in chosen and rule in SQUARES:
        options["diagonal_cost"] = made.pick([1, 1, 1.2, 1.5, 2])
    if "size" in chosen and rule in SQUARES:
        options["size"] = made.pick([2, 2, 3])
    vars(made.world).update(options)
    if rule in SQUARES:
        options["diagonals"] = rule

    for edit, most, is_wanted in (
        (made.fence, costs.size // options.get("size", 1) ** 2, "fences" in chosen),
        (made.dig, costs.size, "cliffs" in chosen or "slopes" in chosen),
        (made.portal, 5, "portals" in chosen),
    ):
        for _ in range(random.integers(most + 1) * is_wanted):
            edit()
    if roomy := [cell for cell in made.world.cells if made.world.standing_cost(cell) < math.inf]:
        made.start, made.goal = made.pick(roomy), made.pick(roomy)
    return made


def ruled_maps(*arguments, **settings):
    """A Hypothesis strategy for `ruled_map`, with the same settings."""
    return st.integers(0, 2**31 - 1).map(lambda seed: ruled_map(seed, *arguments, **settings))
