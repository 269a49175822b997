"""A trace, indexed for replay. With `replay.py` it is the one reader of traces, for the page and
for `draw`. The page's worker builds it, so that the page itself need only slice arrays."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.events import (
    BACKWARD,
    DROP,
    EXPAND,
    NO_PARENT,
    PHASE,
    RELAX,
    SCAN,
    SIGHT,
    Phase,
    QueueOrder,
    Shape,
)
from pathcore.core.numbering import Numbering

# What a node can be painted. Expanded nodes run through SHADES from first to last.
SHADES = 24
UNSEEN, SCANNED, QUEUED, FIRST_SHADE = range(4)
FIRST_BACKWARD_SHADE = FIRST_SHADE + SHADES
MAX_SCANNED_CELLS = 3_000_000
MOST_IN_FULL_PRECISION = 100_000  # events


class Recording:
    """Step k shows the first `ends[k]` events. Each step begins with an expansion or a phase.

    Each array has an item for each event. An `entry` is what waits in the queue: a state, numbered
    from 0 to `entry_count`.
    """

    def __init__(
        self,
        events: NDArray[Any],
        numbering: Numbering,
        shapes: list[Shape],
        phases: list[Phase],
        queue_order: QueueOrder,
        ties: str,
        is_cut: bool,
    ) -> None:
        self.numbering, self.shapes, self.phases = numbering, shapes, phases
        self.ties, self.is_cut = ties, is_cut
        self.kind = events["kind"] % BACKWARD
        self.is_backward = events["kind"] >= BACKWARD
        self.node, self.parent, self.f = (events[name].copy() for name in ("node", "parent", "f"))
        precision = np.float64 if len(events) <= MOST_IN_FULL_PRECISION else np.float32
        self.g, self.h = (events[name].astype(precision) for name in ("g", "h"))
        self.has_h = bool(np.nan_to_num(self.h).any())
        self.heading = events["heading"].copy()
        self.entry, self.parent_entry, self.entry_count = self._entries(events)

        # A user's search that gave our queue its priorities can be shown in that order.
        has_keys = np.isfinite(self.f[self.kind <= RELAX]).any()
        self.is_own = queue_order == "own"
        self.queue_order = "lowest f" if self.is_own and has_keys else queue_order

        begins_step = (self.kind == EXPAND) | (self.kind == PHASE)
        self.ends = np.append(np.flatnonzero(begins_step), len(events))
        self.phase_starts = np.flatnonzero(self.kind == PHASE)
        is_told = (self.parent != NO_PARENT) | ~np.isnan(self.g)
        self.has_values = (self.kind <= EXPAND) & is_told | (self.kind <= RELAX)
        self.leaves_queue_at = self._next_event_of_same_node()

        linked = self.has_values & (self.parent != NO_PARENT)
        self.has_long_links = numbering.are_far_apart(self.node[linked], self.parent[linked])
        # Jump points and corners are few and far between, and are drawn as dots.
        has_sight_checks = (self.kind == SIGHT).any() and numbering.has_cells
        self.is_sparse = self.has_long_links and not has_sight_checks
        self.paint_event, self.paint_node, self.paint_colour = self._paint_list()

    @property
    def steps(self) -> int:
        return len(self.ends) - 1

    @cached_property
    def formula(self) -> str:
        """What every f in the open list is: "g", "g + h" or "h". Empty if it is none of those."""
        g, h, f = (column[self.kind <= RELAX].astype(float) for column in (self.g, self.h, self.f))
        fits = (name for name, x in (("g", g), ("g + h", g + h), ("h", h)) if np.allclose(x, f))
        return next(fits, "")

    @property
    def changes(self) -> Shape | None:
        """What the algorithm had to rebuild before it could search."""
        return next((shape for shape in self.shapes if shape.role == "changed"), None)

    def carry_changes_from(self, earlier: "Recording") -> None:
        if changes := [shape for shape in (earlier.changes, self.changes) if shape]:
            rows = np.unique(np.vstack([shape.coordinates for shape in changes]), axis=0)
            self.shapes = [shape for shape in self.shapes if shape.role != "changed"]
            self.shapes.append(replace(changes[0], coordinates=rows))

    def positions(self, nodes: NDArray[Any]) -> NDArray[Any]:
        return self.numbering.positions(nodes)

    def _entries(self, events: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], int]:
        """Where each node has just one state, the nodes themselves will do."""
        moves = self.kind <= DROP
        state_of = np.zeros(len(self.numbering), np.int32)
        state_of[self.node[moves]] = events["state"][moves]
        if (state_of[self.node[moves]] == events["state"][moves]).all():
            return self.node, self.parent, len(self.numbering)
        both = np.append(events["state"], events["parent_state"])
        states, entries = np.unique(both, return_inverse=True)
        own, parents = entries.astype(np.int32).reshape(2, -1)
        return own, np.where(self.parent == NO_PARENT, NO_PARENT, parents), len(states)

    def _next_event_of_same_node(self) -> NDArray[np.int32]:
        """For each event that queues a node, the event that takes that entry out again."""
        following = np.full(len(self.kind), len(self.kind), np.int32)
        moves = np.flatnonzero(self.kind <= DROP)
        keys = self.entry[moves] * 2 + self.is_backward[moves]
        order = np.argsort(keys, kind="stable")
        same = keys[order[1:]] == keys[order[:-1]]
        following[moves[order[:-1][same]]] = moves[order[1:][same]]
        return following

    def _paint_list(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.uint8]]:
        """Which node to paint what colour at which event, in order."""
        event = np.flatnonzero(self.kind <= DROP)
        kind, cell = self.kind[event], self.node[event]
        shade = event / max(len(self.kind), 1) * SHADES
        shade += np.where(self.is_backward[event], FIRST_BACKWARD_SHADE, FIRST_SHADE)
        colour = np.where(kind == EXPAND, shade, np.where(kind == DROP, UNSEEN, QUEUED))

        scan_event, scan_cell = self._scanned_cells()
        if scan_cell.size:
            # A scan only tints a cell that nothing has touched yet.
            first_touch = np.full(
                int(max(scan_cell.max(), cell.max(initial=0))) + 1, len(self.kind)
            )
            np.minimum.at(first_touch, cell, event)
            np.minimum.at(first_touch, scan_cell, scan_event)
            is_first = first_touch[scan_cell] == scan_event
            event = np.append(event, scan_event[is_first])
            order = np.argsort(event, kind="stable")
            cell = np.append(cell, scan_cell[is_first])[order]
            colour = np.append(colour, np.full(is_first.sum(), SCANNED))[order]
            event = event[order]
        return event.astype(np.int32), cell.astype(np.int32), colour.astype(np.uint8)

    def _scanned_cells(self) -> tuple[NDArray[Any], NDArray[Any]]:
        scans = np.flatnonzero(self.kind == SCAN)
        run = self.positions(self.node[scans]) - self.positions(self.parent[scans])
        lengths = abs(run).max(axis=1, initial=0).astype(np.intp)
        lengths[np.cumsum(lengths) > MAX_SCANNED_CELLS] = 0
        stride = (self.node[scans] - self.parent[scans]) // np.maximum(lengths, 1)
        along = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths) + 1
        cells = np.repeat(self.parent[scans], lengths) + along * np.repeat(stride, lengths)
        return np.repeat(scans, lengths), cells
