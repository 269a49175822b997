"""A recording wound to one step: what was queued, expanded and known at that moment."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathcore.core.events import EXPAND, NO_PARENT, PHASE, RELAX
from pathcore.core.recording import Recording
from pathcore.core.ties import name_order, rounded
from pathcore.world.cells import Point

UNKNOWN = -1
MAX_TRAIL = 1500
LOOK_AHEAD = 400  # steps
TIE = 1e-9  # the share by which two values of f can differ through rounding alone


class Facts(NamedTuple):
    """What the search knew of one node. What does not apply is NaN."""

    node: Any
    g: float
    h: float
    f: float
    parent: Any  # None for the start
    heading: int  # under a turn cost, 1 + an index into DIRECTIONS; otherwise 0


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        # Each node's last event with values, and each entry's.
        self.latest = np.full(len(recording.numbering), UNKNOWN, np.int32)
        self.latest_of_entry = self.latest
        if recording.entry is not recording.node:
            self.latest_of_entry = np.full(recording.entry_count, UNKNOWN, np.int32)
        self.step = 0
        self.begin = self.end = 0  # the events in force; `begin` moves when a search starts over
        self.is_part_way = False  # line stepping has left one step for the next

    @property
    def is_finished(self) -> bool:
        return self.step == self.recording.steps and not self.is_part_way

    def wind(self, step: int) -> None:
        self.step, self.is_part_way = min(step, self.recording.steps), False
        self._apply(int(self.recording.ends[self.step]))

    def wind_part_way(self, events: int) -> None:
        """Show just so many events, though that may be the middle of a step."""
        events = min(events, len(self.recording.kind))
        self.step, self.is_part_way = int(np.searchsorted(self.recording.ends, events)), True
        self._apply(events)

    def _apply(self, end: int) -> None:
        recording = self.recording
        phases = zip(recording.phase_starts.tolist(), recording.phases, strict=True)
        begin = max((at for at, phase in phases if phase.fresh and at < end), default=0)
        applied = self.end
        if end < applied or begin != self.begin:
            self.latest[:] = self.latest_of_entry[:] = UNKNOWN
            applied = begin
        told = np.flatnonzero(recording.has_values[applied:end]) + applied
        if self.latest_of_entry is not self.latest:  # a node then shows its cheapest entry
            self.latest_of_entry[recording.entry[told]] = told
            known = self.latest[recording.node[told]]
            told = np.append(known[known != UNKNOWN], told)
            told = told[np.argsort(np.negative(recording.g[told]), kind="stable")]
        self.latest[recording.node[told]] = told  # of several for one node, the last stays
        self.begin, self.end = begin, end

    @property
    def will_expand(self) -> bool:
        """Whether the next step is an expansion."""
        recording = self.recording
        if self.step == recording.steps:
            return recording.is_cut
        return bool(recording.kind[recording.ends[self.step]] == EXPAND)

    @property
    def phase(self) -> int | None:
        """The index of the phase under way."""
        begun = int(np.searchsorted(self.recording.phase_starts, self.end))
        return begun - 1 if begun else None

    @property
    def events_of_step(self) -> slice:
        return slice(int(self.recording.ends[self.step - 1]) if self.step else 0, self.end)

    @property
    def current(self) -> int | None:
        """The node that this step expanded."""
        first = self.events_of_step.start
        is_expansion = self.step and self.recording.kind[first] == EXPAND
        return int(self.recording.node[first]) if is_expansion else None

    @property
    def route_so_far(self) -> Sequence[Point]:
        """The route as the last finished phase left it."""
        recording = self.recording
        begun = int(np.searchsorted(recording.phase_starts, self.end))
        is_under_way = self.end < len(recording.kind) and int(recording.kind[self.end]) != PHASE
        return recording.phases[begun - is_under_way - 1].path if begun > is_under_way else ()

    @property
    def paint_span(self) -> tuple[int, int]:
        """The part of the recording's paint list that is in force."""
        limits = np.array([self.begin, self.end], np.int32)
        first, last = np.searchsorted(self.recording.paint_event, limits).tolist()
        return first, last

    def colours(self) -> NDArray[np.uint8]:
        """By node, what it is painted at this step."""
        span, colours = slice(*self.paint_span), np.zeros(len(self.latest), np.uint8)
        colours[self.recording.paint_node[span]] = self.recording.paint_colour[span]
        return colours

    def facts(self, node: int) -> Facts | None:
        event = int(self.latest[node])
        return None if event == UNKNOWN else self.facts_of(event)

    def expansion_steps(self, node: int) -> list[int]:
        """The steps of the whole run at which a node is expanded."""
        firsts = self.recording.ends[:-1]
        hits = np.flatnonzero(self.recording.node[firsts] == node)
        return [hit + 1 for hit in hits.tolist() if self.recording.kind[firsts[hit]] == EXPAND]

    def queued_events(self) -> NDArray[np.intp]:
        recording, span = self.recording, slice(self.begin, self.end)
        waiting = (recording.kind[span] <= RELAX) & (recording.leaves_queue_at[span] >= self.end)
        return np.flatnonzero(waiting) + self.begin

    def queue(self, count: int) -> tuple[list[Facts], int]:
        """The head of the open list in the order in which it would be taken, and its length."""
        recording, events = self.recording, self.queued_events()
        length, order = len(events), recording.queue_order
        if order == "none":
            return [], 0
        coming = recording.ends[self.step : -1][:LOOK_AHEAD]
        if order == "own":
            return list(map(self.facts_of, self._taken_next(coming)[:count])), length
        if coming.size:  # of two searches, show the one whose turn it is
            events = events[recording.is_backward[events] == recording.is_backward[coming[0]]]
        if order == "lowest f":
            events = self._by_priority(events)
        elif order == "newest":
            events = events[::-1]
        if order == "lowest f" and events.size and coming.size:
            # A trace has f but no second key, such as D* Lite's. What happened settles a tie,
            # and has the last word on a user's search, which may take a node out of turn.
            lowest = recording.f[events[0]]
            may_be_next = (recording.f[events] <= lowest + TIE * abs(lowest)) | recording.is_own
            is_next = may_be_next & (recording.entry[events] == recording.entry[coming[0]])
            events = np.append(events[is_next], events[~is_next][:count])
        return list(map(self.facts_of, events[:count].tolist())), length

    def _by_priority(self, events: NDArray[np.intp]) -> NDArray[np.intp]:
        recording = self.recording
        if recording.ties == "last":
            return events[::-1][np.argsort(recording.f[events[::-1]], kind="stable")]

        def key(event: int) -> tuple[Any, ...]:
            node = recording.numbering.node(recording.node.item(event))
            return rounded(recording.f.item(event)), name_order(node) * (recording.ties == "name")

        return np.array(sorted(events.tolist(), key=key), np.intp)

    def _taken_next(self, coming: NDArray[Any]) -> list[int]:
        """A user's own queue is hidden, but the recording knows what comes out of it."""
        recording = self.recording
        coming = coming[recording.kind[coming] == EXPAND]
        known = self.latest_of_entry[recording.entry[coming]]
        if known.size and known[0] == UNKNOWN:
            known[0] = coming[0]
        return list(dict.fromkeys(known[known != UNKNOWN].tolist()))

    def trail(self) -> NDArray[Any]:
        """The numbers of the nodes on the way back from the one being expanded."""
        recording, nodes = self.recording, []
        if self.current is not None:
            if recording.queue_order == "none" and math.isnan(recording.g[self.end - 1]):
                # A walker has no parents, only its own steps.
                return recording.node[max(self.end - MAX_TRAIL, 0) : self.end]
            latest, parent = self.latest_of_entry.data, recording.parent_entry.data
            nodes.append(self.current)
            event = latest[recording.entry[self.events_of_step.start]]
            while event != UNKNOWN and parent[event] != NO_PARENT and len(nodes) < MAX_TRAIL:
                nodes.append(recording.parent.item(event))
                event = latest[parent[event]]
        return np.array(nodes, np.intp)

    def facts_of(self, event: int) -> Facts:
        recording = self.recording
        node, parent = recording.node.item(event), recording.parent.item(event)
        came_from = None if parent == NO_PARENT else recording.numbering.node(parent)
        g, h, f = (column.item(event) for column in (recording.g, recording.h, recording.f))
        heading = recording.heading.item(event)
        return Facts(recording.numbering.node(node), g, h, f, came_from, heading)
