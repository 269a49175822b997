"""What can be seen from a cell, remembered, so that the next line from it need not be walked.

Theta* asks about thousands of neighbouring lines from one parent. Following one of them row by
row shows, for little more work, the whole fan of slopes round it that stays on the same terrain.
"""

import math

from pathcore.geometry import segments
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

Fan = tuple[float, float]  # every dx / |dy| strictly between these two

SHORT = 6  # a line no longer than this is quicker walked than looked up


class VisibilityCache:
    """For one search: it does not follow edits."""

    def __init__(self, graph: GridGraph, radius: float = 0.0) -> None:
        self._graph, self._radius = graph, radius
        # Fans know of cells alone, and nothing of the rules on steps between them.
        self._longest_walked = math.inf if segments.has_rules_for_lines(graph) else SHORT
        # For a source, looking down or up: the fans known to get through each row in turn.
        self._fans: dict[tuple[int, bool], list[list[Fan]]] = {}
        self._borders: dict[int, bytes] = {}  # for a row: 1 wherever the next cell's cost differs

    def line_cost(self, source: int, cell: int) -> float:
        """As `segments.line_cost`, but quicker for many lines from one source."""
        graph, stride = self._graph, self._graph.stride
        dx, dy = cell % stride - source % stride, cell // stride - source // stride
        length = math.hypot(dx, dy)
        if length <= self._longest_walked or not dy or not self.is_plain(source, dx, dy):
            return segments.line_cost(graph, source, cell, self._radius)
        if self._radius and not segments.has_room(graph, source, cell, self._radius):
            return BLOCKED
        return graph.cost[source] * length

    def is_plain(self, source: int, dx: int, dy: int) -> bool:
        """True only if the line to (dx, dy) from `source` touches no other terrain. dy is not 0.

        False proves nothing: the line is followed to the far side of its last row.
        """
        depth = abs(dy)
        slope = dx / depth
        rows = self._fans.setdefault((source, dy > 0), [])
        known = depth if depth < len(rows) else len(rows) - 1
        while known >= 0:
            for low, high in rows[known]:
                if low < slope < high:
                    return known == depth or self._extend(source, dy, slope, known + 1, low, high)
            known -= 1
        return self._extend(source, dy, slope, 0, -math.inf, math.inf)

    def _extend(
        self, source: int, dy: int, slope: float, begin: int, low: float, high: float
    ) -> bool:
        """Narrow a fan to fit the run of terrain that the line crosses in each further row."""
        graph, rows = self._graph, self._fans[source, dy > 0]
        source_y, source_x = divmod(source, graph.stride)
        for depth in range(begin, abs(dy) + 1):
            x, y = round(source_x + slope * depth), source_y + (depth if dy > 0 else -depth)
            if graph.cost[y * graph.stride + x] != graph.cost[source]:
                return False
            borders = self._borders.get(y) or self._read_borders(y)
            left = borders.rfind(1, 0, x) + 0.5 - source_x
            right = borders.find(1, x) + 0.5 - source_x
            near, far = abs(depth - 0.5), depth + 0.5
            # Equal fractions divide to equal floats, so slopes compare exactly.
            if (limit := left / (near if left > 0 else far)) > low:
                low = limit
            if (limit := right / (far if right > 0 else near)) < high:
                high = limit
            if not low < slope < high:
                return False
            if depth == len(rows):
                rows.append([])
            rows[depth].append((low, high))
        return True

    def _read_borders(self, y: int) -> bytes:
        costs = self._graph.cost_array[y]
        self._borders[y] = (costs[:-1] != costs[1:]).tobytes()
        return self._borders[y]
