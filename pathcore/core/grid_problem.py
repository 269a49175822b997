"""The problem on a grid of squares or hexagons. A node is a cell, (x, y)."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any

from pathcore.core.events import SCAN
from pathcore.core.headings import with_turn_costs
from pathcore.core.heuristics import Heuristic, heuristic_asked_for, heuristic_for
from pathcore.core.lines import found_through, sight_checker
from pathcore.core.memory import Memory
from pathcore.core.problem import Problem, Steps
from pathcore.core.query import Query
from pathcore.core.result import Result
from pathcore.core.rounding import can_add_precisely
from pathcore.core.routes import checked_route
from pathcore.errors import InputError, UnsupportedError
from pathcore.geometry import segments
from pathcore.world.cells import Cell
from pathcore.world.graph import Step
from pathcore.world.rules import DIRECTIONS

__all__ = ["Cell", "Direction", "GridProblem"]

Direction = tuple[int, int]  # (dx, dy)
BIT_OF = {direction: 1 << place for place, direction in enumerate(DIRECTIONS)}


class GridProblem(Problem[Cell]):
    """Successors come clockwise from north, and then through portals.

    It also offers the map's geometry, for searches that jump or draw lines. Of those methods,
    only `directions` counts as an expansion.
    """

    goals: frozenset[Cell]

    def __init__(self, query: Query, heuristic: Heuristic | None = None) -> None:
        self.query, self.graph = query, query.graph
        graph = query.graph
        self.width, self.height = graph.width, graph.height
        self.diagonals = graph.rule  # or on hexagons, the tiling
        self.cheapest = graph.cheapest  # the lowest cost of any cell
        self.draws_lines = False  # whether the search has called `line_cost`
        heuristic = heuristic or heuristic_asked_for(query)
        self._straight_first = query.options.order == "straight-first" and not graph.is_hex
        self._moves = _moves_by_mask(graph.offsets, graph.lengths, self._straight_first)
        self.aims = graph.cells(query.goals)  # the goals as given, before `within` spreads them
        goals = frozenset(graph.cells(query.targets))
        super().__init__(
            graph.cell(query.start),
            goals,
            query.stats,
            query.options,
            query.trace,
            self._of_cell(heuristic),
            heuristic.consistent,
        )

    def number(self, node: Cell) -> int:
        """The cell's index in the graph."""
        try:
            x, y = node if isinstance(node, tuple) else None
            if 0 <= x < self.width and 0 <= y < self.height:
                return (y + 1) * (self.width + 2) + x + 1
        except (TypeError, ValueError):
            sentence = (
                "{node:short} is not a node, which on a grid is a tuple (x, y). "
                "Note that successors gives (neighbour, step cost) pairs."
            )
            raise InputError("not-a-node", sentence, node=node) from None
        raise InputError(
            "outside-map", "The {role} {cell} is outside the map.", role="node", cell=node
        )

    def _check_node(self, node: Cell) -> None:
        self.number(node)

    def steps_from(self, node: Cell) -> Steps[Cell]:
        index, graph = self.number(node), self.graph
        if graph.has_slopes or index in graph.portals_from:
            return self._as_cells(index, graph.successors(index))
        (x, y), cost, steps = node, graph.cost, []
        for dx, dy, offset, length in self._moves[graph.moves[index]]:
            steps.append(((x + dx, y + dy), length * cost[index + offset]))
        return steps

    def steps_into(self, node: Cell) -> Steps[Cell]:
        index, graph = self.number(node), self.graph
        if graph.has_slopes or index in graph.portals_into:
            return self._as_cells(index, graph.predecessors(index))
        (x, y), cost, steps = node, graph.cost[index], []
        for dx, dy, _, length in self._moves[graph.moves_in[index]]:
            steps.append(((x + dx, y + dy), length * cost))
        return steps

    def _as_cells(self, index: int, steps: list[Step]) -> Steps[Cell]:
        if self._straight_first:
            straight = self.graph.offsets[::2]
            steps.sort(key=lambda step: step[0] - index not in straight)
        return [(self.graph.cell(other), cost) for other, cost in steps]

    def cost_from_start(self, node: Cell) -> float:
        return self._heuristic_from_start(node)

    @cached_property
    def _heuristic_from_start(self) -> Callable[[Cell], float]:
        return self._of_cell(heuristic_for(self.query, backward=True))

    def _of_cell(self, heuristic: Heuristic) -> Callable[[Cell], float]:
        at, stride = heuristic.at, self.graph.stride
        return heuristic.at_cell or (lambda cell: at((cell[1] + 1) * stride + cell[0] + 1))

    def result_for(self, route: Any, is_checked: bool) -> Result:
        return self.result_along(
            self.checked(route, self.goals) if is_checked else list(map(self.graph.index, route))
        )

    def checked(self, route: Any, goals: Collection[Cell] | None = None) -> list[int]:
        """The indices of a route, if it is legal."""
        lines = partial(segments.line_cost, self.graph, radius=self.options.radius)
        return checked_route(
            self.graph, route, self.start, goals, lines if self.draws_lines else None
        )

    def result_along(self, path: list[int]) -> Result:
        return (found_through if self.draws_lines else with_turn_costs)(self.query, path)

    def memory(self) -> Memory:
        """For an incremental search: what it kept last time, and what has changed since."""
        return Memory(self.query)

    # Geometry

    def cost_at(self, cell: Cell) -> float:
        """What it costs to enter a cell. That is inf for a wall, and off the map."""
        x, y = cell
        is_inside = 0 <= x < self.width and 0 <= y < self.height
        return self.graph.cost[self.number(cell)] if is_inside else inf

    def is_on_a_border(self, cell: Cell) -> bool:
        """Whether a passable neighbour costs more or less than this cell."""
        if self.graph.is_uniform:
            return False
        index, cost = self.number(cell), self.graph.cost
        return bool({cost[index + offset] for offset in self.graph.offsets} - {cost[index], inf})

    @cached_property
    def adds_precisely(self) -> bool:
        """Whether no route is so costly that a step could be lost in rounding."""
        return self.graph.is_uniform or can_add_precisely(self.graph)

    def can_step(self, cell: Cell, direction: Direction) -> bool:
        return bool(self.graph.moves[self.number(cell)] & BIT_OF[direction])

    def directions(self, cell: Cell) -> tuple[Direction, ...]:
        """Expand a cell: the directions of its legal steps, clockwise from north."""
        self.expand(cell)
        return _directions_in(self.graph.moves[self.number(cell)])

    def directions_towards(self, cell: Cell, goal: Cell) -> list[Direction]:
        """The directions that lead nearer on each axis that they use, best first, legal or not."""
        dx, dy = goal[0] - cell[0], goal[1] - cell[1]
        across, down = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
        ways = [(across, 0), (0, down)] if abs(dx) >= abs(dy) else [(0, down), (across, 0)]
        if across and down:
            return ways if self.diagonals == "never" else [(across, down), *ways]
        return ways[:1]

    def ray(self, cell: Cell, direction: Direction) -> Iterator[Cell]:
        """The cells met by stepping one way while that is legal. Each counts as scanned."""
        (x, y), (dx, dy), bit = cell, direction, BIT_OF[direction]
        moves, offset = self.graph.moves, dy * self.graph.stride + dx
        index = first = self.number(cell)
        try:
            while moves[index] & bit:
                index, x, y = index + offset, x + dx, y + dy
                yield x, y
        finally:
            self.stats.scanned += (index - first) // offset
            if self.trace and index != first:
                self.trace.record(SCAN, index, first)

    def run_cost(self, a: Cell, b: Cell) -> float:
        """The cost of a straight or diagonal run of steps from a to b, over the terrain of b."""
        dx, dy = abs(b[0] - a[0]), abs(b[1] - a[1])
        return max(dx, dy) * self.graph.lengths[1 if dx and dy else 0] * self.cost_at(b)

    def line_cost(self, a: Cell, b: Cell) -> float:
        """The cost of the straight line between two cells' centres, or inf if it is not legal.

        Each call counts as a sight check. A search that makes one may return a route of such lines.
        """
        return self._line_cost(self.number(a), self.number(b))

    @cached_property
    def _line_cost(self) -> Callable[[int, int], float]:
        if self.graph.is_hex or self.diagonals == "never" or self.graph.has_diagonal_cost:
            raise UnsupportedError(
                "lines-need-diagonals",
                "Lines at any angle need a square grid with diagonals of their true length.",
            )
        self.draws_lines = True
        return sight_checker(self.query)


@lru_cache(maxsize=256)
def _directions_in(mask: int) -> tuple[Direction, ...]:
    return tuple(direction for direction, bit in BIT_OF.items() if mask & bit)


@lru_cache(maxsize=32)
def _moves_by_mask(
    offsets: tuple[int, ...], lengths: tuple[float, ...], straight_first: bool
) -> list[list[tuple[int, int, int, float]]]:
    """For each move mask, the dx, dy, offset and length of its moves."""
    ways = [0, 2, 4, 6, 1, 3, 5, 7] if straight_first else range(8)
    moves = [(1 << way, (*DIRECTIONS[way], offsets[way], lengths[way])) for way in ways]
    return [[move for bit, move in moves if mask & bit] for mask in range(256)]
