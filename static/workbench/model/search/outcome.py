"""All that is known of one pane's search."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore import ALGORITHMS, Result
from workbench.model.search.messages import Answer, Measures
from workbench.model.search.replay import Replay


class Outcome:
    def __init__(self, answer: Answer, cell_count: int = 0, stroke: object = None) -> None:
        """`stroke` is the gesture that led to this search, if one did."""
        self.answer, self.stroke = answer, stroke
        self.measures: Measures | None = None
        self.replay: Replay | None = None
        if answer.result and answer.recording:
            queue_order = ALGORITHMS[answer.result.algorithm].queue
            self.replay = Replay(answer.recording, cell_count, queue_order)

    @property
    def result(self) -> Result | None:
        return self.answer.result

    @cached_property
    def turning_points(self) -> NDArray[np.float64]:
        """As an array, made once: a wanderer's route has tens of thousands."""
        return np.array(self.result.waypoints if self.result else (), np.float64)

    def succeed(self, earlier: "Outcome") -> None:
        """A stroke is many searches, and what they all changed is shown together."""
        if self.stroke and self.stroke is earlier.stroke and self.replay and earlier.replay:
            self.replay.recording.carry_changes_from(earlier.replay.recording)
