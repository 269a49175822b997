"""The corners of a graph's walls, and which of them can be seen from a point.

A line here may graze a wall. It passes between two that touch at a corner only under the rule
"always". Inside this module, the point (x, y) is the top left of the graph's framed cell (x, y).
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from pathcore.world.cells import Point
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

SHIFT = 1.5  # from the map's coordinates to this module's
NEARLY = 1e-7  # far more than rounding, and far less than a line can miss a corner by
BEAMS_PER_SLICE = 256


class Outline:
    """The convex corners. Each has a lean: the sign of dx × dy for the lines that graze it.

    A shortest route bends only at such corners, and only between lines that graze them.
    """

    def __init__(self, graph: GridGraph) -> None:
        self._stride, self._slips = graph.stride, int(graph.rule == "always")
        is_open = graph.cost_array < BLOCKED
        self._open = is_open.tobytes()

        # Two open cells that meet diagonally make a corner, unless the other two are open as well.
        north_west, north_east = is_open[:-1, :-1], is_open[:-1, 1:]
        south_west, south_east = is_open[1:, :-1], is_open[1:, 1:]
        falling, rising = north_west & south_east, north_east & south_west
        lean = np.zeros(is_open.shape, np.int8)
        lean[1:, 1:] = falling.view(np.int8) - rising.view(np.int8)
        if not self._slips:
            lean[1:, 1:] *= north_west ^ north_east ^ south_west ^ south_east
        self._lean = lean
        self._is_corner = (lean != 0).tobytes()
        self.corner_count = int(np.count_nonzero(lean))

        # Rows that repeat form a band, which a sweep crosses in one step.
        changes = np.flatnonzero((is_open[1:] != is_open[:-1]).any(axis=1)) + 1
        limits = np.concatenate([[0], changes, [len(is_open)]])
        band = np.searchsorted(limits, np.arange(len(is_open)), side="right")
        self._far_side = {1: limits[band].tolist(), -1: limits[band - 1].tolist()}

    def corners(self) -> Iterator[Point]:
        ys, xs = np.nonzero(self._lean)
        return zip((xs - SHIFT).tolist(), (ys - SHIFT).tolist(), strict=True)

    def seen_from(self, point: Point) -> Generator[None, None, list[Point]]:
        """The corners grazed by a line from `point`, which is a cell's centre or is grazed too.

        Of several on one line, only the nearest is given: the rest are seen from that one.
        It yields now and then, as a wide view takes long.
        """
        x, y = point[0] + SHIFT, point[1] + SHIFT
        lean = 0 if x % 1 else self._lean.item(int(y), int(x))
        seen = (yield from self._sweep(x, y, lean, 1)) + (yield from self._sweep(x, y, -lean, -1))
        return [(at % self._stride - SHIFT, at // self._stride - SHIFT) for at in seen]

    def _sweep(self, x: float, y: float, east: int, south: int) -> Generator[None, None, list[int]]:
        """Shine a light up or down (`south` is -1 or 1), and to one side (`east`) or both (0).

        A beam is a range of slopes inside one run of open cells. It narrows to fit the run, lights
        the corners on its far side, and splits among the runs of the next row.
        """
        stride, is_open, is_corner, slips = self._stride, self._open, self._is_corner, self._slips
        far_side, lean_at = self._far_side[south], self._lean.item
        row = math.floor(y + south / 4)
        base = row * stride
        cell = base + math.floor(x + east / 4)
        left, right = is_open.rfind(0, base, cell) + 1 - base, is_open.find(0, cell) - base
        nearest: dict[float, int] = {}  # the corner seen at each slope
        if east:  # the level line is in no beam
            origin = int(y) * stride
            if east > 0:
                level = is_corner.find(1, origin + int(x) + 1, origin + right + 1)
            else:
                level = is_corner.rfind(1, origin + left, origin + int(x))
            if level >= 0:
                nearest[math.inf] = level

        followed = 0
        beams = [(row, left, right, 0.0 if east > 0 else -math.inf, 0.0 if east < 0 else math.inf)]
        while beams:
            row, left, right, low, high = beams.pop()
            followed += 1
            if followed % BEAMS_PER_SLICE == 0:
                yield
            line = far_side[row]
            depth = (line - y) * south
            # Equal fractions divide to equal floats, so slopes compare exactly.
            if (slope := (left - x) / depth) > low:
                low = slope
            if (slope := (right - x) / depth) < high:
                high = slope
            if low > high:
                continue
            first, last = int(x + low * depth + (1 - NEARLY)), int(x + high * depth + NEARLY)

            base = line * stride
            corner = is_corner.find(1, base + first, base + last + 1)
            while corner >= 0:
                slope = (corner - base - x) / depth
                if slope * south * lean_at(corner) >= 0:
                    nearest.setdefault(slope, corner)
                corner = is_corner.find(1, corner + 1, base + last + 1)

            row = line if south > 0 else line - 1
            base = row * stride
            end = base + (last + 1 if last < right else right + slips)
            cell = is_open.find(1, base + (first - 1 if first > left else left - slips), end)
            while cell >= 0:
                left, right = is_open.rfind(0, base, cell) + 1 - base, is_open.find(0, cell) - base
                lowest, highest = (left - x) / depth, (right - x) / depth
                beams.append((row, left, right, max(low, lowest), min(high, highest)))
                cell = is_open.find(1, base + right, end)
        return list(nearest.values())
