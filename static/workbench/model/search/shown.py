"""One pane's search as the page shows it: the worker's replies so far, and their replay."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pathcore import Result
from pathcore.api.comparison import gap_of
from pathcore.core.replay import Replay
from workbench.model.search.messages import Assessment, Searched, Setup


class ShownSearch:
    def __init__(self, searched: Searched, setup: Setup, stroke: int = 0) -> None:
        self.searched, self.setup, self._stroke = searched, setup, stroke
        self.assessment: Assessment | None = None  # it comes later
        self.replay = Replay(searched.recording) if searched.recording else None

    @property
    def result(self) -> Result | None:
        return self.searched.result

    @property
    def gap(self) -> float | None:
        """By what percentage its route costs more than the best, once that is known."""
        if self.result is None or not (self.assessment or self.searched.is_exact):
            return None
        return gap_of(self.result, self.assessment.optimum if self.assessment else self.result.cost)

    @property
    def overestimates(self) -> NDArray[np.bool_] | None:
        """By node, where a typed heuristic is not admissible."""
        return self.assessment.overestimates if self.assessment else None

    @property
    def expanded(self) -> int | None:
        """By the whole search. After a repair, that is known only once the assessment has it."""
        if not self.searched.is_repair:
            return None if self.result is None else self.result.stats.expanded
        whole = self.assessment.untraced if self.assessment else None
        return whole.expanded if whole else None

    @cached_property
    def turning_points(self) -> NDArray[np.float64]:
        """As an array, made once: a wanderer's route has tens of thousands."""
        return np.array(self.result.waypoints if self.result is not None else (), np.float64)

    def succeed(self, earlier: "ShownSearch | None") -> None:
        """A stroke is many searches, and what they all changed is shown together."""
        if earlier and self._stroke == earlier._stroke != 0 and self.replay and earlier.replay:
            self.replay.recording.carry_changes_from(earlier.replay.recording)
