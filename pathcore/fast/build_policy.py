"""When `auto` builds a table: once the searches have done about as much work as it takes.

So the time spent on tables stays near the time spent searching, however few queries follow.
Tables outlive small edits. A large one starts the count again, so a map that is repainted before
every query never pays for a table.
"""

from collections.abc import Iterator

import numpy as np

from pathcore.core.components import components_of, known_components
from pathcore.core.query import Slices
from pathcore.core.tables import Cache
from pathcore.fast.jump_table import MOST_EDITS_AT_ONCE, build_jumps, known_jumps
from pathcore.fast.landmarks import (
    STRAIGHT,
    add_landmarks,
    full_count,
    is_symmetric,
    known_landmarks,
)
from pathcore.fast.pruning import has_canonical_moves
from pathcore.fast.scanning import share_of_jump_points
from pathcore.world.graph import GridGraph

# The landmarks' fields hold about so many cells in all. Scattered walls on open ground need most.
CELLS_IN_FIELDS, ON_OPEN_GROUND = 8_500_000, 17_000_000
OPEN_SHARE = 0.6  # of a map's cells
FEWEST_FIELDS, MOST_FIELDS = 12, 64
FOR_WALLS = 16  # fields: enough for rooms and passages of one cost
LONG_JUMPS = 0.12  # a share of jump points: with more than this, walls count as scattered

# Work is counted in the time that A* takes to expand one cell. In that time, numpy deals with:
CELLS_LABELLED = 150
CELLS_GIVEN_JUMPS = 30  # on even ground, and a fifth as many on any other
CELLS_FLOODED = 12
LEAST_BUILD_COST = 200  # of any table, however small the map

# A table is built again when edits have worn it this much:
IRREGULAR_SHARE = 0.02  # of the map's cells
SLACK_STEPS = 4


class BuildPolicy:
    """Threads may race on it, which at worst moves the moment at which a table is built."""

    def __init__(self) -> None:
        self.work = 0.0  # done by searches, and not yet spent on tables
        self.next_build_cost: float = LEAST_BUILD_COST
        self.is_complete = False  # until the next edit
        self._noise: float | None = None
        self._shortcuts_seen: set[int] = set()

    def noise(self, graph: GridGraph) -> float:
        """Roughly the share of cells that are jump points."""
        if self._noise is None:
            self._noise = 1.0 if graph.is_hex or graph.has_slopes else share_of_jump_points(graph)
        return self._noise

    def build(self, graph: GridGraph, everything: bool = False) -> Slices[None]:
        """Build the tables that the work has paid for, or else all of them."""
        self._noise = None
        for cost, build in self._missing_tables(graph, everything):
            if not everything and not self._spend(cost):
                return
            yield from build
        if everything:
            yield from components_of(graph)
        landmarks = known_landmarks(graph)
        may_wear = landmarks is not None and landmarks.shortcuts
        self.is_complete = known_components(graph) is not None and not may_wear
        self.work, self.next_build_cost = 0.0, 20 * LEAST_BUILD_COST + graph.area / CELLS_FLOODED

    def build_components(self, graph: GridGraph) -> Slices[None]:
        """Build just the components, if they are paid for."""
        if not known_components(graph) and self.work > graph.area / CELLS_LABELLED:
            self.work -= graph.area / CELLS_LABELLED
            yield from components_of(graph)

    def _missing_tables(
        self, graph: GridGraph, at_once: bool
    ) -> Iterator[tuple[float, Slices[object]]]:
        """The build cost and the build of each, the most useful first."""
        if not graph.passable_count:
            return
        jumps = known_jumps(graph)
        if not jumps or 9 * jumps.edits > 256 + IRREGULAR_SHARE * graph.passable_count:
            uneven = self.noise(graph) * (not graph.is_uniform) if has_canonical_moves(graph) else 1
            yield (1 + 4 * uneven) * graph.area / CELLS_GIVEN_JUMPS, build_jumps(graph)

        wanted = self._landmarks_wanted(graph)
        cost = (graph.area / CELLS_FLOODED + 2 * LEAST_BUILD_COST) * (2 - is_symmetric(graph))
        table = known_landmarks(graph)
        if table and table.edits > graph.area / 4:
            yield cost, add_landmarks(graph, None, 1)
        while (table := known_landmarks(graph)) is None or len(table) < wanted:
            count = wanted - len(table or ()) if at_once else 1
            yield count * cost, add_landmarks(graph, table, count)
        # A shortcut must have lasted since the last look, or it may be gone before this pays.
        seen, self._shortcuts_seen = self._shortcuts_seen, set(table.shortcuts)
        while table and (table.shortcuts if at_once else table.shortcuts.keys() & seen):
            slack = np.max(table.slack(table.shortcuts), axis=0)
            if slack.max() * table.unit <= SLACK_STEPS * STRAIGHT * graph.cheapest:
                return
            yield cost, add_landmarks(graph, table, 1, dropped=int(slack.argmax()))
            table = known_landmarks(graph)

    def _landmarks_wanted(self, graph: GridGraph) -> int:
        is_open = graph.passable_count > OPEN_SHARE * graph.area
        if is_symmetric(graph) and is_open and self.noise(graph) > LONG_JUMPS:
            fields = ON_OPEN_GROUND // graph.area
        else:
            fields = min(
                CELLS_IN_FIELDS // graph.area, FOR_WALLS if is_symmetric(graph) else MOST_FIELDS
            )
        return full_count(graph, min(max(fields, FEWEST_FIELDS), MOST_FIELDS))

    def _spend(self, cost: float) -> bool:
        self.next_build_cost = cost = max(cost, LEAST_BUILD_COST)
        if self.work < cost:
            return False
        self.work -= cost
        return True


_POLICY = Cache[BuildPolicy]()


def policy_of(graph: GridGraph) -> BuildPolicy:
    if policy := _POLICY.get(graph):
        return policy
    stale = _POLICY.take(graph)
    changed = graph.changed_since(stale.version) if stale else None
    if stale and changed is not None and len(changed) <= MOST_EDITS_AT_ONCE:
        stale.table.is_complete = False
        return _POLICY.put(graph, stale.table)
    return _POLICY.put(graph, BuildPolicy())
