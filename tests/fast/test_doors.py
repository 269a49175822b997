"""A game in small: the same few cells are toggled round doors and sealed rooms, among queries,
reads, fields and slices. Every answer is held to the oracle, and every bound to the true cost."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from pathcore import Grid, Pathfinder, distance_field, generate, nearest_open
from tests.oracle import World

SIDE = 35
ROOMS = [(4, 4), (17, 15)]  # the top left corner of each, which is 8 cells square
SQUARES, HEXAGONS = ["clear", "never", "corner", "always"], ["pointy-odd", "flat-even"]


class Game:
    def __init__(self, seed, rule, side=SIDE):
        self.random = random = np.random.default_rng(seed)
        self.palette = self.pick([[1.0], [1.0], [1.0, 1.0, 0.7, 3.0]])
        costs = random.choice(self.palette, (side // 5, side // 5)).repeat(5, 0).repeat(5, 1)
        costs[random.random(costs.shape) < self.pick([0, 0.05])] = math.inf
        self.hot = []  # the cells that are toggled
        for x, y in ROOMS:
            costs[y : y + 8, x : x + 8], costs[y + 1 : y + 7, x + 1 : x + 7] = math.inf, 1
            costs[y + 2 : y + 6, x + 2] = math.inf
            self.hot += [(x, y + 4), (x + 1, y + 4)]  # the door, and a crate behind it
        self.options = {"diagonals": rule} if rule in SQUARES else {}
        self.grid = Grid.from_costs(costs, "square" if rule in SQUARES else rule)
        self.world, self.steps = World(costs, rule), {}
        self.has_gates = seed % 3 == 0
        self.reread(self.world.cells)
        self.finder = Pathfinder(self.grid, **self.options).prepare()
        self.field_goal = ROOMS[0][0] + 4, ROOMS[0][1] + 4
        self.field = distance_field(self.grid, self.field_goal, **self.options)

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def any_cell(self):
        """Most are inside a room."""
        if self.random.random() < 0.3:
            return tuple(self.random.integers(self.grid.width, size=2).tolist())
        return tuple((self.random.integers(1, 7, 2) + self.pick(ROOMS)).tolist())

    # The oracle

    def reread(self, cells):
        side = self.grid.width
        for x, y in cells:
            steps = self.world.steps_from((x, y))
            self.steps[y * side + x] = [(b * side + a, cost) for (a, b), cost in steps]
        rows = list(self.steps.values())
        heads, weights = zip(*(step for row in rows for step in row), strict=True)
        firsts = np.cumsum([0, *map(len, rows)])
        self.edges_into = csr_matrix((weights, heads, firsts), shape=(side**2, side**2)).T.tocsr()

    def costs_to(self, goal):
        side = self.grid.width
        if self.world.standing_cost(goal) == math.inf:
            return np.full((side, side), math.inf)
        return dijkstra(self.edges_into, indices=goal[1] * side + goal[0]).reshape(side, side)

    # What a game does

    def toggle(self):
        (x, y), world = self.pick(self.hot), self.world
        gate, ends = ((x, y), (x + 1, y)), (self.hot[1], self.hot[3])
        if self.has_gates and self.random.random() < 0.3:
            ways = set() if world.fences >= {gate} else self.pick([{gate}, {gate, gate[::-1]}])
            self.grid.remove_fence(*gate)
            for way in ways:
                self.grid.add_fence(*way, one_way=True)
            world.fences = world.fences - {gate, gate[::-1]} | ways
        elif self.has_gates and self.random.random() < 0.2:
            (self.grid.remove_portal if world.portals else self.grid.add_portal)(*ends)
            world.portals = {} if world.portals else {ends: 1, ends[::-1]: 1}
        else:
            world.costs[y, x] = (
                math.inf if world.costs[y, x] < math.inf else self.pick(self.palette)
            )
            self.grid.paint((x, y), world.costs[y, x])
        self.reread([*product(range(x - 2, x + 3), range(y - 2, y + 3)), *ends])

    def ask(self):
        goal = self.any_cell()
        costs = self.costs_to(goal)
        for start in (self.any_cell(), self.any_cell(), *self.hot):
            result = self.finder.find(start, goal)
            assert result.cost == pytest.approx(costs[start[::-1]], rel=1e-9)
        assert not result or self.world.walk_cost(result.cells) == pytest.approx(result.cost)

    def ask_whether(self):
        """With a tower on one cell, or with none."""
        goal, tower = self.any_cell(), self.pick([*self.hot, self.any_cell()])
        starts = [cell for cell in (self.any_cell(), self.any_cell(), *self.hot) if cell != tower]
        around = list(product(*(range(max(v - 1, 0), min(v + 2, self.grid.width)) for v in tower)))
        before = self.world.costs[tower[::-1]]
        for cost, marks in (math.inf, {"blocked": [tower]}), (before, {}):
            self.world.costs[tower[::-1]] = cost
            self.reread({*around, *self.hot})
            costs, regions = self.costs_to(goal), self.finder.regions(**marks)
            table = self.finder.costs(starts, [goal, *starts], **marks)
            assert table[:, 0].tolist() == pytest.approx([costs[y, x] for x, y in starts], rel=1e-9)
            assert ((regions == 0) == (self.world.costs == math.inf)).all()
            for start in starts:
                there, back = costs[start[::-1]], self.costs_to(start)[goal[::-1]]
                assert self.finder.reachable(start, goal, **marks) == (there < math.inf)
                is_shared = 0 != regions[start[::-1]] == regions[goal[::-1]]
                assert is_shared == (max(there, back) < math.inf)

    def read_the_field(self):
        np.testing.assert_allclose(self.field.costs, self.costs_to(self.field_goal), rtol=1e-11)

    def search_in_slices(self):
        start, goal = self.any_cell(), self.any_cell()
        search, is_edited = self.finder.search(start, goal, trace=True), False
        while not search.advance(seconds=0):
            if self.random.random() < 0.5:
                self.toggle()
                is_edited = True
            self.pick([self.ask, lambda: self.field.advance(seconds=0)])()
        result, best = search.result, self.costs_to(goal)[start[::-1]]
        assert bool(result) == (best < math.inf)
        assert not result or self.world.walk_cost(result.cells) == pytest.approx(result.cost)
        assert is_edited or result.cost == pytest.approx(best, rel=1e-9)

    def check_the_bounds(self):
        from pathcore.fast.landmark_bounds import landmark_heuristic
        from pathcore.fast.tables import tables_for

        start, goal = self.any_cell(), self.any_cell()
        query = self.finder.problem(start, goal).query
        if query.targets:
            bound = landmark_heuristic(query, tables_for(query).baseline.landmarks).at
            bounds = query.graph.unframed(np.array(list(map(bound, range(query.graph.area)))))
            assert np.all(bounds <= self.costs_to(goal) * (1 + 1e-9))

    def pay_for_landmarks(self):
        """As the searches of a longer game would."""
        from pathcore.fast.tables import flood_cost, tables_for

        query = self.finder.problem((0, 0), (0, 0)).query
        tables_for(query).count_work(6 * flood_cost(query.graph))

    def play(self, turns, *more_actions):
        actions = [self.ask] * 5 + [self.read_the_field, self.search_in_slices, *more_actions]
        for _ in range(turns):
            self.toggle()
            for _ in range(2):
                self.pick(actions)()


@pytest.mark.parametrize("rule", SQUARES + HEXAGONS)
def test_answers(rule):
    for seed in range(3):
        (game := Game(seed, rule)).play(40, game.ask_whether)


@pytest.mark.parametrize("rule", SQUARES + HEXAGONS)
def test_bounds(rule):
    for seed in range(3, 6):
        game = Game(seed, rule)
        game.play(25, game.check_the_bounds, game.check_the_bounds, game.pay_for_landmarks)


def test_on_a_map_large_enough_for_wavefronts():
    game = Game(2, "clear", side=75)
    game.play(12, game.check_the_bounds, game.pay_for_landmarks)


def test_a_sliced_search_keeps_its_tables_while_walls_go_up_beside_its_only_corridor():
    grid = generate("caves", 150, 150, 0)
    grid.paint(list(product(range(120, 125), range(150))), "ground")
    grid.paint(list(product(range(125, 150), range(150))), "wall")
    corridor = *product(range(125, 145), range(70, 73)), *product(range(142, 145), range(10, 73))
    grid.paint(corridor, "ground")
    finder, ends = Pathfinder(grid).prepare(), (nearest_open(grid, (2, 126)), (143, 12))
    route, search = finder.find(*ends), finder.search(*ends)
    walls = [(124, 0), (142, 70), (142, 71), *((124, y) for y in range(80, 150))]
    while not search.advance(seconds=0):
        grid.paint(walls.pop(0), "wall")
        finder.is_walkable(route)
    assert len(walls) < 70
    assert finder.is_walkable(search.result)
