"""When `auto` builds a table: once the searches have done about as much work as it takes.

So the time spent on tables stays near the time spent searching, however few queries follow.
An edit starts the count again, and a map that changes at every query never pays for a table.
"""

import math
from collections.abc import Iterator

from pathcore.core.components import components_of, known_components
from pathcore.core.query import Slices
from pathcore.fast.jump_tables import build_jumps, known_jumps, share_of_jump_points
from pathcore.fast.landmarks import build_landmarks, full_count, known_landmarks
from pathcore.fast.pruning import Pruning, fewest_moves
from pathcore.world.graph import GridGraph

# Past these shares of jump points, jumps are too short to be worth scanning for, or looking up.
NOISY_FOR_SCANS, NOISY_FOR_JUMPS = 0.15, 0.38
LANDMARKS_FOR_LONG_JUMPS = 12
SMALL_MAP = 4_096  # passable cells: here JPS+ is done before landmarks are even chosen

# Work is counted in the time that A* takes to expand one cell. In that time, numpy deals with:
CELLS_LABELLED = 150
CELLS_GIVEN_JUMPS = 40
CELLS_FLOODED = 12
LEAST_PRICE = 100  # of any table, however small the map


class Ledger:
    """The account of one version of a graph. Threads may race on it, which at worst moves the
    moment at which a table is built."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.work = 0.0  # done by searches, and not yet spent on tables
        self.is_complete = False
        self.pruning: Pruning | None = None  # with even ground marked
        self._noise: float | None = None

    def noise(self, graph: GridGraph) -> float:
        """The share of cells that are jump points, or inf if the graph allows no jumps."""
        if self._noise is None:
            may_jump = graph.is_uniform and not graph.is_hex
            self._noise = share_of_jump_points(graph) if may_jump else math.inf
        return self._noise

    def build(self, graph: GridGraph, everything: bool = False) -> Slices[None]:
        """Build the tables that the work has paid for, or else all of them."""
        for price, build in self._missing_tables(graph):
            if not everything and not self._spend(price):
                return
            yield from build
        self.pruning = self.pruning or fewest_moves(graph, mark_even_ground=True)
        self.is_complete = True

    def build_components(self, graph: GridGraph) -> Slices[None]:
        """Build just the components, if they are paid for."""
        if not known_components(graph) and self._spend(graph.area / CELLS_LABELLED):
            yield from components_of(graph)

    def _missing_tables(self, graph: GridGraph) -> Iterator[tuple[float, Slices[object]]]:
        """The price and the build of each, the cheapest first."""
        if not known_components(graph):
            yield graph.area / CELLS_LABELLED, components_of(graph)
        wanted = full_count(graph) if graph.passable_count else 0
        if self.noise(graph) < NOISY_FOR_JUMPS:
            if graph.passable_count < SMALL_MAP:
                wanted = 0
            elif self.noise(graph) < NOISY_FOR_SCANS:
                wanted = min(wanted, LANDMARKS_FOR_LONG_JUMPS)
            if not known_jumps(graph):
                yield graph.area / CELLS_GIVEN_JUMPS, build_jumps(graph)
        flood = graph.area / CELLS_FLOODED + 5 * LEAST_PRICE
        for count in range(len(known_landmarks(graph).fresh), wanted):
            yield flood if graph.is_uniform else 2 * flood, build_landmarks(graph, count + 1)

    def _spend(self, price: float) -> bool:
        price += LEAST_PRICE
        if self.work < price:
            return False
        self.work -= price
        return True


def ledger_of(graph: GridGraph) -> Ledger:
    ledger: Ledger | None = graph.tables.get(Ledger)
    if ledger is None or ledger.version != graph.version:
        ledger = graph.tables[Ledger] = Ledger(graph.version)
    return ledger
