"""When `auto` builds a table: once the searches have done about as much work as it takes.

So the time spent on tables stays near the time spent searching, however few queries follow.
An edit starts the count again, and a map that changes at every query never pays for a table.
"""

import math
from collections.abc import Iterator

from pathcore.search.components import components_of, known_components
from pathcore.search.jump_tables import build_jumps, known_jumps, share_of_jump_points
from pathcore.search.landmarks import build_landmarks, full_count, known_landmarks
from pathcore.search.pruning import Pruning, fewest_moves
from pathcore.search.query import Slices
from pathcore.world.board import Board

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
    """The account of one version of a board. Threads may race on it, which at worst moves the
    moment at which a table is built."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.work = 0.0  # done by searches, and not yet spent on tables
        self.is_complete = False
        self.pruning: Pruning | None = None  # with even ground marked
        self._noise: float | None = None

    def noise(self, board: Board) -> float:
        """The share of cells that are jump points, or inf if the board allows no jumps."""
        if self._noise is None:
            may_jump = board.is_uniform and not board.is_hex
            self._noise = share_of_jump_points(board) if may_jump else math.inf
        return self._noise

    def build(self, board: Board, everything: bool = False) -> Slices[None]:
        """Build the tables that the work has paid for, or else all of them."""
        for price, build in self._missing_tables(board):
            if not everything and not self._spend(price):
                return
            yield from build
        self.pruning = self.pruning or fewest_moves(board, mark_even_ground=True)
        self.is_complete = True

    def build_components(self, board: Board) -> Slices[None]:
        """Build just the components, if they are paid for."""
        if not known_components(board) and self._spend(board.area / CELLS_LABELLED):
            yield from components_of(board)

    def _missing_tables(self, board: Board) -> Iterator[tuple[float, Slices[object]]]:
        """The price and the build of each, the cheapest first."""
        if not known_components(board):
            yield board.area / CELLS_LABELLED, components_of(board)
        wanted = full_count(board) if board.passable_count else 0
        if self.noise(board) < NOISY_FOR_JUMPS:
            if board.passable_count < SMALL_MAP:
                wanted = 0
            elif self.noise(board) < NOISY_FOR_SCANS:
                wanted = min(wanted, LANDMARKS_FOR_LONG_JUMPS)
            if not known_jumps(board):
                yield board.area / CELLS_GIVEN_JUMPS, build_jumps(board)
        flood = board.area / CELLS_FLOODED + 5 * LEAST_PRICE
        for count in range(len(known_landmarks(board).fresh), wanted):
            yield flood if board.is_uniform else 2 * flood, build_landmarks(board, count + 1)

    def _spend(self, price: float) -> bool:
        price += LEAST_PRICE
        if self.work < price:
            return False
        self.work -= price
        return True


def ledger_of(board: Board) -> Ledger:
    ledger: Ledger | None = board.tables.get(Ledger)
    if ledger is None or ledger.version != board.version:
        ledger = board.tables[Ledger] = Ledger(board.version)
    return ledger
