"""A recording wound to one step: what was queued, expanded and known at that moment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.core.trace import (
    EXPAND,
    GENERATE,
    NO_PARENT,
    NO_SIGHT,
    PHASE,
    RELAX,
    SCAN,
    SIGHT,
)
from pathcore.world.cells import Cell, Point
from workbench.model.search.recording import Recording

UNKNOWN = -1
MAX_TRAIL = 1500


@dataclass(frozen=True)
class Facts:
    """What the search knew of one node."""

    position: Point
    g: float
    h: float
    f: float
    parent: Point | None


class Replay:
    def __init__(self, recording: Recording, cell_count: int, queue_order: str) -> None:
        self.recording, self.queue_order = recording, queue_order
        nodes = cell_count if recording.points is None else len(recording.points)
        self.latest = np.full(nodes, UNKNOWN, np.int32)  # each node's last event with values
        self.step = 0
        self.begin = self.end = 0  # the events in force; `begin` moves when a search starts over

    @property
    def is_finished(self) -> bool:
        return self.step == self.recording.steps

    def wind(self, step: int) -> None:
        recording = self.recording
        self.step = min(step, recording.steps)
        end = int(recording.ends[self.step])
        phases = zip(recording.phase_starts.tolist(), recording.phases, strict=True)
        begin = max((at for at, phase in phases if phase.fresh and at < end), default=0)
        applied = self.end
        if end < applied or begin != self.begin:
            self.latest[:], applied = UNKNOWN, begin
        told = np.flatnonzero(recording.has_values[applied:end]) + applied
        self.latest[recording.node[told]] = told  # of several for one node, the last stays
        self.begin, self.end = begin, end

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
        is_under_way = not self.is_finished and int(recording.kind[self.end]) != PHASE
        return recording.phases[begun - is_under_way - 1].path if begun > is_under_way else ()

    def node_at(self, cell: Cell) -> int | None:
        points = self.recording.points
        if points is None:
            return cell[1] * self.recording.width + cell[0]
        near = np.flatnonzero((abs(points - cell) <= 0.5).all(axis=1))
        return int(near[0]) if near.size else None

    def facts(self, node: int) -> Facts | None:
        event = int(self.latest[node])
        return None if event == UNKNOWN else self._facts_of(event)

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
        """The head of the queue in the order in which it would be taken, and its length."""
        recording, events = self.recording, self.queued_events()
        length = len(events)
        if not self.is_finished:  # of two searches, show the one whose turn it is
            events = events[recording.is_backward[events] == recording.is_backward[self.end]]
        if self.queue_order != "oldest":
            events = events[::-1]
        if self.queue_order == "lowest f":
            events = events[np.argsort(recording.f[events], kind="stable")]
        return [self._facts_of(event) for event in events[:count].tolist()], length

    def trail(self) -> NDArray[Any]:
        """The way back from the node being expanded."""
        recording, node = self.recording, self.current
        nodes: list[int] = []
        if (
            node is not None
            and self.queue_order == "none"
            and math.isnan(recording.g[self.end - 1])
        ):
            walked = recording.node[max(self.end - MAX_TRAIL, 0) : self.end]  # a walker's own steps
            return recording.positions(walked)
        latest, parent = self.latest.data, recording.parent.data
        while node is not None and node != NO_PARENT and len(nodes) < MAX_TRAIL:
            nodes.append(node)
            node = None if latest[node] == UNKNOWN else parent[latest[node]]
        return recording.positions(np.array(nodes, np.intp))

    def sentence(self) -> str:
        """What this step did."""
        recording, span = self.recording, self.events_of_step
        kinds = recording.kind[span]
        if not self.step:
            return "Nothing has been expanded yet." + " The first cell waits in the queue." * (
                len(kinds) == 1
            )
        if kinds[0] == PHASE:
            return recording.phases[int(recording.node[span.start])].caption
        node = int(recording.node[span.start])
        where = place(recording.positions(np.array([node]))[0].tolist())
        if self.queue_order == "none":
            return f"Stepped onto {where}."
        why = {"oldest": "the oldest in the queue", "newest": "the newest on the stack"}
        facts = self.facts(node)
        lowest = f"which had the lowest f ({facts.f:.2f})" if facts else "the best in the queue"
        counts = np.bincount(kinds, minlength=PHASE).tolist()
        did = [
            text.format(count, "s" * (count != 1))
            for text, count in (
                ("made {} scan{}", counts[SCAN]),
                ("checked {} line{} of sight", counts[SIGHT] + counts[NO_SIGHT]),
                ("queued {} new node{}", counts[GENERATE]),
                ("found a cheaper way to {} other{}", counts[RELAX]),
            )
            if count
        ]
        ended = self.is_finished and not recording.is_cut
        rest = " and ".join(did) or ("ended the search" if ended else "found nothing new")
        return f"Expanded {where}, {why.get(self.queue_order, lowest)}, and {rest}."

    def _facts_of(self, event: int) -> Facts:
        recording = self.recording
        node, parent = int(recording.node[event]), int(recording.parent[event])
        position, came_from = map(
            tuple, recording.positions(np.array([node, max(parent, 0)])).tolist()
        )
        g, h, f = (float(column[event]) for column in (recording.g, recording.h, recording.f))
        return Facts(position, g, h, f, None if parent == NO_PARENT else came_from)


def place(point: Any) -> str:
    return f"({point[0]:g}, {point[1]:g})"
