"""One pane's search as the page shows it: the worker's replies so far, and their replay."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore import ALGORITHMS, Result
from workbench.model.search.messages import Assessment, Searched
from workbench.model.search.replay import Replay


class ShownSearch:
    def __init__(self, searched: Searched, cell_count: int = 0, stroke: object = None) -> None:
        """`stroke` is the gesture that led to this search, if one did."""
        self.searched, self.stroke = searched, stroke
        self.assessment: Assessment | None = None  # it comes later
        self.replay: Replay | None = None
        if searched.result and searched.recording:
            queue_order = ALGORITHMS[searched.result.algorithm].queue
            self.replay = Replay(searched.recording, cell_count, queue_order)

    @property
    def result(self) -> Result | None:
        return self.searched.result

    @property
    def reachable(self) -> NDArray[np.bool_] | None:
        """The cells that the start can reach, if the goal is not among them."""
        return self.searched.reachable

    @property
    def overestimates(self) -> NDArray[np.bool_] | None:
        """The cells at which a typed heuristic is not admissible."""
        return self.assessment.overestimates if self.assessment else None

    answer = property(lambda self: self.searched)
    measures = property(lambda self: self.assessment)

    @cached_property
    def turning_points(self) -> NDArray[np.float64]:
        """As an array, made once: a wanderer's route has tens of thousands."""
        return np.array(self.result.waypoints if self.result is not None else (), np.float64)

    def succeed(self, earlier: "ShownSearch") -> None:
        """A stroke is many searches, and what they all changed is shown together."""
        if self.stroke and self.stroke is earlier.stroke and self.replay and earlier.replay:
            self.replay.recording.carry_changes_from(earlier.replay.recording)
