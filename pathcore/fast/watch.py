"""What one query adds to a `JumpTable`, which knows nothing of its targets or its blocked cells.

Jumps must not pass those stops. So the search watches for them, and for the straight rays of cells
that lead into them. The table itself is not changed.
"""

from collections.abc import Collection, Sequence

from pathcore.core.slices import Slices
from pathcore.fast.jump_table import IRREGULAR, WITH_MOVE, JumpTable, Move
from pathcore.fast.pruning import NO_ARRIVAL
from pathcore.fast.routes import Leg
from pathcore.world.graph import GridGraph
from pathcore.world.moves import NORTH

STOP = 255
STOPS_A_SLICE = 32
NO_FURTHER = -1  # as a move's bit, it equals no mask


class Watch:
    """`cells[cell]` is STOP, or else the mask of the directions of the rays that the cell is on."""

    def __init__(self, table: JumpTable, blank_maps: list[bytearray]) -> None:
        """It borrows one of the `blank_maps`, so that a short search need not clear a large one."""
        self.table, self._blank_maps = table, blank_maps
        try:
            self.cells = blank_maps.pop()
        except IndexError:
            self.cells = bytearray(table.area)
        self._stops: set[int] = set()
        self._rays: list[tuple[slice, int]] = []

    def add(self, stops: Collection[int]) -> Slices[None]:
        cells, new = self.cells, set(stops) - self._stops
        self._stops |= new
        for count, stop in enumerate(new, 1):
            cells[stop] = STOP
            for direction, ray, length in self.table.rays_into(stop, self._stops):
                cells[ray] = cells[ray].translate(WITH_MOVE[direction])
                self._rays.append((ray, length))
            if count % STOPS_A_SLICE == 0:
                yield

    def end(self) -> None:
        """Leave the map blank for the next query. One that is interrupted just drops it."""
        for stop in self._stops:
            self.cells[stop] = 0
        for ray, length in self._rays:
            self.cells[ray] = bytes(length)
        self._blank_maps.append(self.cells)

    def moves_from(
        self, leg: Leg, graph: GridGraph, moves_for: list[tuple[Move, ...]], scale: float
    ) -> Sequence[Move]:
        """From a cell that is watched or irregular, or from a start that has all eight moves."""
        cell, _, onward, _, _ = leg
        table, rays = self.table, self.cells[cell]
        if rays != STOP and table.onward[NORTH][cell] != IRREGULAR:
            moves = moves_for[onward[cell] & ~rays]
            for offset, length, distance, onward, entering, bit in moves_for[rays]:
                steps = distance[cell]
                sooner = self.cells[cell : cell + steps * offset : offset].find(STOP)
                steps = sooner if sooner > 0 else steps
                moves += ((offset, length, {cell: steps}, onward, entering, bit),)
            return moves

        # The table does not know this cell, so it takes single steps.
        rows = {} if cell in graph.portals_from else table.onward_by_offset
        anywhere = table.onward[NO_ARRIVAL]
        return [
            (end - cell, scale, None, rows.get(end - cell, anywhere), {end: cost}, NO_FURTHER)
            for end, cost in graph.successors(cell)
        ]
