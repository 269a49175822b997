"""D* Lite: search backward from the goal, and repair that search as the map and the start change.

Each cell has a `settled` cost to the goal (g, to Koenig and Likhachev) and an `offered` one (rhs),
the best that a step to a neighbour gives. Where they differ the cell is queued: to be lowered if
the offer is better, and raised if what it relied on is gone. An edit queues only the cells beside
it, and the repair spreads no further than the start's route needs.

Ties: of cells with the same f, raises go first, and then the one queued last.

>>> from pathcore import Grid, Pathfinder
>>> grid = Grid(50, 3)
>>> finder = Pathfinder(grid, "dstar-lite")
>>> finder.find((0, 1), (49, 1)).stats.expanded
49
>>> grid.paint((3, 1), "wall")
>>> repaired = finder.find((1, 1), (49, 1))
>>> round(repaired.cost, 2), repaired.stats.expanded < 10
(48.83, True)
"""

import math
from collections.abc import Callable
from functools import lru_cache
from heapq import heappop, heappush

from pathcore.core.query import SLICE, Query, Slices
from pathcore.core.result import Result
from pathcore.core.tables import Cache
from pathcore.core.trace import BACKWARD, DROP, EXPAND, GENERATE, NO_PARENT, RELAX
from pathcore.world.graph import GridGraph
from pathcore.world.terrain import BLOCKED

# Costs are whole numbers of a tiny unit. With floats, two keys that should tie can differ in the
# last place, and the repair then stops one raise too soon, on a route that is no longer there.
UNIT_BITS = 44  # the cheapest cell costs about 2 ** this many units
COARSEST_PRICE = 2**36  # a terrain painted later may cost this few; below it, start afresh

NO_ROUTE = math.inf
RAISE, LOWER = 0, 1  # the lowest bit of a key
Price = tuple[int, int]  # of entering a cell: straight, and diagonally
PLANNER = Cache["Planner"]()


def search(query: Query) -> Slices[Result]:
    graph, stats = query.graph, query.stats
    loan = PLANNER.take(graph, query.own_tables)
    kept = loan.table if loan else None
    changed = kept.edits(graph) if kept and kept.goal == query.goal else None
    planner = Planner(graph, query.goal) if kept is None or changed is None else kept
    planner.resume(query, changed or [])
    is_finished = yield from planner.repair(query.budget())
    planner.trace = None  # it is the caller's now, and may be large
    PLANNER.put(graph, planner, query.own_tables)
    if planner is kept:
        stats.details["cells changed"] = len(changed or [])
        stats.details["costs raised"] = planner.raised
        stats.details["costs lowered"] = stats.expanded - planner.raised
    if not is_finished:
        return query.gave_up()
    if planner.offered[query.start] == NO_ROUTE:
        return query.unreachable()
    return query.found(planner.path())


@lru_cache(maxsize=1024)
def _price(cost: float, shift: int) -> Price:
    numerator, denominator = cost.as_integer_ratio()
    straight = (numerator << max(shift, 0)) // (denominator << max(-shift, 0))
    return straight, math.isqrt(2 * straight * straight)


class Planner:
    """One backward search, kept from call to call. It is sound between any two expansions."""

    def __init__(self, graph: GridGraph, goal: int) -> None:
        self.graph, self.goal, self.version = graph, goal, graph.version
        self.shift = UNIT_BITS - math.frexp(graph.cheapest)[1]
        self.settled, self.offered = [NO_ROUTE] * graph.area, [NO_ROUTE] * graph.area
        self.offered[goal] = 0
        self.next_step = bytearray(graph.area)  # the direction that the offer comes from
        self.unchecked = {goal}  # cells whose offer or place in the queue may be out of date

        self.key_of: dict[int, int] = {}  # the queue; a stack's entry with another key is dead
        self.stacks: dict[int, list[int]] = {}
        self.lowest_first: list[int] = []

        self.start = goal
        self.cheapest = graph.cheapest
        self.estimate = self._estimate_from(goal)
        self.key_offset = 0  # km in the paper

    def edits(self, graph: GridGraph) -> list[int] | None:
        """The cells changed since the last call, or None if the search cannot be repaired."""
        if _price(graph.cheapest, self.shift)[0] < COARSEST_PRICE:
            return None
        return graph.changed_since(self.version)

    def resume(self, query: Query, changed: list[int]) -> None:
        """Take in the edits and the new start."""
        graph = self.graph
        self.stats, self.trace = query.stats, query.trace
        self.raised = 0
        # A cell also opens and closes the diagonals past it, which join its neighbours.
        self.unchecked.update(cell + offset for cell in changed for offset in (0, *graph.offsets))
        self.version = graph.version

        if graph.cheapest == self.cheapest:
            # Every estimate falls by at most the distance moved. Adding that to new keys keeps
            # the old ones lower bounds, to be put right only if they come to the top.
            self.key_offset += self.estimate(query.start)
        else:
            # The estimate has a new scale, so no old key bounds anything.
            self.cheapest = graph.cheapest
            self.unchecked.update(self.key_of)
            self.key_of, self.stacks, self.lowest_first = {}, {}, []
        self.start = query.start
        self.estimate = self._estimate_from(query.start)

    def repair(self, budget: float) -> Slices[bool]:
        """Work until the start's offer is its true cost. False if the budget ran out first."""
        while self.unchecked:
            self._check(self.unchecked.pop())
            if len(self.unchecked) % (SLICE // 2) == SLICE // 4:
                yield

        settled, offered, key_of = self.settled, self.offered, self.key_of
        stacks, lowest_first, stats = self.stacks, self.lowest_first, self.stats
        turns = 0
        while lowest_first:
            key = lowest_first[0]
            best = offered[self.start]
            if best != NO_ROUTE and key >= 2 * (best + self.key_offset) + LOWER:
                break
            stack = stacks[key]
            cell = stack[-1]
            is_queued = key_of.get(cell) == key
            is_due = is_queued and self._key(cell) == key
            if is_due and stats.expanded >= budget:
                return False
            stack.pop()
            if not stack:
                del stacks[heappop(lowest_first)]

            if is_due:
                del key_of[cell]
                stats.expanded += 1
                if self.trace:
                    self._record(EXPAND, cell)
                if offered[cell] < settled[cell]:
                    self._lower(cell)
                else:
                    self._raise(cell)
            elif is_queued:  # with a key from before the start moved
                self._requeue(cell)
            turns += 1
            if turns % (SLICE // 2) == 0:
                yield
        return True

    def path(self) -> list[int]:
        offsets, next_step = self.graph.offsets, self.next_step
        cell = self.start
        path = [cell]
        while cell != self.goal:
            cell += offsets[next_step[cell]]
            path.append(cell)
        return path

    def _lower(self, cell: int) -> None:
        """Accept the offer, and pass it on to the neighbours."""
        graph, offered = self.graph, self.offered
        to_goal = self.settled[cell] = offered[cell]
        straight, diagonal = _price(graph.cost[cell], self.shift)
        offers = to_goal + straight, to_goal + diagonal
        for offset, _, direction in graph.move_table[graph.moves[cell]]:
            neighbour, offer = cell + offset, offers[direction & 1]
            if offer < offered[neighbour]:
                offered[neighbour] = offer
                self.next_step[neighbour] = direction ^ 4  # the opposite way
                self._requeue(neighbour)

    def _raise(self, cell: int) -> None:
        """Forget a cost that was too good, and have those who relied on it look again."""
        graph = self.graph
        self.settled[cell] = NO_ROUTE
        self.raised += 1
        self._requeue(cell)
        for offset, _, direction in graph.move_table[graph.moves[cell]]:
            if self.next_step[cell + offset] == direction ^ 4:
                self._check(cell + offset)

    def _check(self, cell: int) -> None:
        """Find the cell's best offer afresh."""
        graph, settled = self.graph, self.settled
        if cell != self.goal:
            if graph.cost[cell] == BLOCKED:
                settled[cell] = NO_ROUTE  # no step leads here, so nobody is left to tell
            best = NO_ROUTE
            for offset, _, direction in graph.move_table[graph.moves[cell]]:
                neighbour = cell + offset
                if settled[neighbour] != NO_ROUTE:
                    step = _price(graph.cost[neighbour], self.shift)[direction & 1]
                    if settled[neighbour] + step < best:
                        best, self.next_step[cell] = settled[neighbour] + step, direction
            self.offered[cell] = best
        self._requeue(cell)

    def _requeue(self, cell: int) -> None:
        """Have the cell in the queue, by its present key, just if its two costs differ."""
        old_key = self.key_of.get(cell)
        if self.settled[cell] == self.offered[cell]:
            if old_key is not None:
                del self.key_of[cell]
                if self.trace:
                    self.trace.record(DROP + BACKWARD, cell)
            return
        key = self._key(cell)
        if key == old_key:
            return
        self.key_of[cell] = key
        if key in self.stacks:
            self.stacks[key].append(cell)
        else:
            self.stacks[key] = [cell]
            heappush(self.lowest_first, key)
        self.stats.generated += 1
        if self.trace:
            self._record(GENERATE if old_key is None else RELAX, cell)

    def _key(self, cell: int) -> int:
        settled, offered = self.settled[cell], self.offered[cell]
        to_goal, task = (offered, LOWER) if offered < settled else (settled, RAISE)
        return int(2 * (to_goal + self.estimate(cell) + self.key_offset) + task)

    def _estimate_from(self, start: int) -> Callable[[int], int]:
        """The cost from `start` to a cell if the map were open and all of the cheapest terrain."""
        stride = self.graph.stride
        row, column = divmod(start, stride)
        straight, diagonal = _price(self.cheapest, self.shift)
        aside = straight if self.graph.rule == "never" else diagonal - straight

        def estimate(cell: int) -> int:
            dx, dy = abs(cell % stride - column), abs(cell // stride - row)
            return dx * straight + dy * aside if dx > dy else dy * straight + dx * aside

        return estimate

    def _record(self, event: int, cell: int) -> None:
        assert self.trace
        straight = _price(self.cheapest, self.shift)[0]
        to_goal = min(self.settled[cell], self.offered[cell], straight * 10**300)  # fits a float
        g, h = (units / straight * self.cheapest for units in (to_goal, self.estimate(cell)))
        has_offer = cell != self.goal and self.offered[cell] != NO_ROUTE
        parent = cell + self.graph.offsets[self.next_step[cell]] if has_offer else NO_PARENT
        self.trace.record(event + BACKWARD, cell, parent, g, h, g + h)
