"""What the two walkers share. They have no queue: each step taken counts as an expansion."""

from pathcore.core.query import Query
from pathcore.core.trace import EXPAND, NO_PARENT
from pathcore.world.rules import DIRECTIONS


class Walker:
    def __init__(self, query: Query) -> None:
        self.query, self.graph = query, query.graph
        self.path = [query.start]
        self._goal_x, self._goal_y = self.graph.cell(query.goal)

    @property
    def here(self) -> int:
        return self.path[-1]

    def distance_left(self) -> int:
        """Squared, which is enough for comparing."""
        x, y = self.graph.cell(self.here)
        return (x - self._goal_x) ** 2 + (y - self._goal_y) ** 2

    def headings_to_goal(self) -> list[int]:
        """The directions that lead nearer the goal on each axis that they use, best first."""
        x, y = self.graph.cell(self.here)
        dx, dy = self._goal_x - x, self._goal_y - y
        across, down = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
        steps = [(across, 0), (0, down)] if abs(dx) >= abs(dy) else [(0, down), (across, 0)]
        if across and down and self.graph.rule != "never":
            steps.insert(0, (across, down))
        return [DIRECTIONS.index(step) for step in steps if step != (0, 0)]

    def can_step(self, direction: int) -> bool:
        return bool(self.graph.moves[self.here] >> direction & 1)

    def step(self, direction: int) -> None:
        self.query.stats.expanded += 1
        if trace := self.query.trace:
            trace.record(EXPAND, self.here, self.path[-2] if len(self.path) > 1 else NO_PARENT)
        self.path.append(self.here + self.graph.offsets[direction])
