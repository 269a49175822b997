"""A trace, indexed for replay. The worker builds it, so that the page need only slice arrays."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Trace
from pathcore.core.trace import (
    BACKWARD,
    DROP,
    EXPAND,
    NO_PARENT,
    PHASE,
    RELAX,
    SCAN,
    SIGHT,
    Shape,
)
from pathcore.world.cells import Cell

# What a cell can be painted. Expanded cells run through SHADES from first to last.
SHADES = 24
UNSEEN, SCANNED, QUEUED, FIRST_SHADE = range(4)
FIRST_BACKWARD_SHADE = FIRST_SHADE + SHADES
HEADINGS = 9  # eight, and none
MAX_SCANNED_CELLS = 3_000_000


class Recording:
    """Step k shows the first `ends[k]` events. Each step begins with an expansion or a phase."""

    def __init__(
        self, trace: Trace, queue_order: str, portals: Iterable[tuple[Cell, Cell]] = ()
    ) -> None:
        """`queue_order` is the catalogue's word for which node goes next."""
        events = trace.events
        self.width, self.points, self.is_cut = trace.width, trace.points, trace.is_cut
        self.shapes, self.phases = trace.shapes, trace.phases
        self.kind = events["kind"] % BACKWARD
        self.is_backward = events["kind"] >= BACKWARD
        self.node, self.parent, self.f = (events[name].copy() for name in ("node", "parent", "f"))
        self.g, self.h = (events[name].astype(np.float32) for name in ("g", "h"))

        self.heading = events["heading"].copy()
        self.entry, self.parent_entry = self._entries(events["parent_heading"])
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

        linked = np.flatnonzero(self.has_values & (self.parent != NO_PARENT))
        if ends := [(x + y * self.width, u + v * self.width) for (x, y), (u, v) in portals]:
            # A step through a portal is still a step, and does not make this a search by jumps.
            sources, targets = zip(*ends, *map(reversed, ends), strict=True)
            linked = linked[
                ~(np.isin(self.parent[linked], sources) & np.isin(self.node[linked], targets))
            ]
        reach = abs(self.positions(self.node[linked]) - self.positions(self.parent[linked]))
        self.has_long_links = self.points is not None or bool((reach > 1).any())
        # Jump points and graph nodes are few and far between, and are drawn as dots.
        self.is_sparse = self.points is not None or (
            self.has_long_links and not (self.kind == SIGHT).any()
        )
        self.paint_event, self.paint_cell, self.paint_colour = self._paint_list()

    @property
    def steps(self) -> int:
        return len(self.ends) - 1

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
        if self.points is not None:
            return np.take(self.points, nodes, axis=0)
        return np.column_stack([nodes % self.width, nodes // self.width])

    def _entries(self, parent_heading: NDArray[np.uint8]) -> tuple[NDArray[Any], NDArray[Any]]:
        """What each event queues, and from what: a node, with its heading under a turn cost."""
        if not self.heading.any():
            return self.node, self.parent
        both = np.append(
            self.node * HEADINGS + self.heading, self.parent * HEADINGS + parent_heading
        )
        own, parents = np.unique(both, return_inverse=True)[1].reshape(2, -1)
        return own, np.where(self.parent == NO_PARENT, NO_PARENT, parents)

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
        """Which cell to paint what colour at which event, in order."""
        event = np.flatnonzero((self.kind <= DROP) & (self.points is None))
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
        stride = (np.sign(run) @ np.array([1, self.width])).astype(np.intp)
        along = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths) + 1
        cells = np.repeat(self.parent[scans], lengths) + along * np.repeat(stride, lengths)
        return np.repeat(scans, lengths), cells
