"""Bidirectional A*: one search from the start, one from the goal, taking turns.

The first cell that both reach need not be on the cheapest route. The search goes on until the
two lowest keys together show that nothing cheaper is left. That test is sound because both
halves steer by one shared estimate, half of (distance to the goal − distance to the start).
"""

import math
from collections.abc import Callable
from dataclasses import replace
from heapq import heappop, heappush

from pathcore.search.heuristics import estimate_for
from pathcore.search.query import SLICE, Query, Slices
from pathcore.search.result import Result
from pathcore.search.scratch import Scratch, borrowed
from pathcore.search.trace import BACKWARD, EXPAND, GENERATE, NO_PARENT, RELAX


class _Half:
    """One of the two searches."""

    def __init__(
        self, query: Query, scratch: Scratch, steer: Callable[[int], float], backward: bool
    ) -> None:
        self.query, self.scratch, self.steer, self.backward = query, scratch, steer, backward
        self.marker = BACKWARD if backward else 0
        self.frontier: list[tuple[float, int, int]] = []
        self.enqueue(query.goal if backward else query.start, NO_PARENT, 0.0)

    def enqueue(self, cell: int, parent: int, cost: float) -> None:
        scratch, stats = self.scratch, self.query.stats
        h = self.steer(cell)
        if trace := self.query.trace:
            event = GENERATE if scratch.cost_so_far[cell] == math.inf else RELAX
            trace.record(event + self.marker, cell, parent, cost, h, cost + h)
        scratch.cost_so_far[cell], scratch.is_queued[cell] = cost, True
        scratch.touched.append(cell)
        stats.generated += 1
        heappush(self.frontier, (cost + h, -stats.generated, cell))

    def lowest_key(self) -> float:
        while self.frontier and not self.scratch.is_queued[self.frontier[0][2]]:
            heappop(self.frontier)
        return self.frontier[0][0] if self.frontier else math.inf

    def expand(self) -> list[int]:
        """Expand the best cell, and list the neighbours that it brought nearer."""
        board, scratch = self.query.board, self.scratch
        current = heappop(self.frontier)[2]
        scratch.is_queued[current] = False
        if trace := self.query.trace:
            trace.record(EXPAND + self.marker, current)
        improved = []
        for offset, length, direction in board.move_table[board.moves[current]]:
            neighbour = current + offset
            # The unit will walk the backward half in reverse, entering the cell that we leave.
            entered = current if self.backward else neighbour
            new_cost = scratch.cost_so_far[current] + length * board.cost[entered]
            if new_cost < scratch.cost_so_far[neighbour]:
                scratch.arrived_by[neighbour] = direction
                self.enqueue(neighbour, current, new_cost)
                improved.append(neighbour)
        return improved


def search(query: Query) -> Slices[Result]:
    board, stats = query.board, query.stats
    to_goal = estimate_for(query).at
    to_start = estimate_for(replace(query, goals=(query.start,))).at

    with borrowed(board) as outward, borrowed(board) as inward:
        forward = _Half(query, outward, lambda c: (to_goal(c) - to_start(c)) / 2, backward=False)
        backward = _Half(query, inward, lambda c: (to_start(c) - to_goal(c)) / 2, backward=True)
        best_cost, meeting = math.inf, None
        while forward.lowest_key() + backward.lowest_key() < best_cost:
            if query.budget() <= 0:
                return query.gave_up()
            half = backward if stats.expanded % 2 else forward
            stats.expanded += 1
            if stats.expanded % (SLICE // 2) == 0:
                yield
            for cell in half.expand():
                through = outward.cost_so_far[cell] + inward.cost_so_far[cell]
                if through < best_cost:
                    best_cost, meeting = through, cell

        if meeting is None:
            return query.unreachable()
        first_half = outward.path_to(meeting, query.start, board)
        second_half = inward.path_to(meeting, query.goal, board)[::-1]
        return query.found(first_half + second_half[1:])
