"""Units seen to walk their paths together, a step each tick."""

from pathcore.world.cells import Cell

TICKS_A_SECOND = 5.5
LONGEST = 6.0  # seconds: a longer march is shown faster


class March:
    def __init__(self, paths: list[list[Cell]]) -> None:
        """The paths are all of one length."""
        self._paths, self._ticks = {path[-1]: path for path in paths}, len(paths[0]) - 1
        self._time = 0.0  # in ticks

    def advance(self, seconds: float) -> bool:
        """Says whether there is more to come."""
        self._time += seconds * max(TICKS_A_SECOND, self._ticks / LONGEST)
        return self._time < self._ticks

    def strides(self, ends: list[Cell]) -> tuple[list[Cell], list[Cell], float]:
        """The cell that each unit is leaving, the next, and the share of the step that is made."""
        tick, share = divmod(self._time, 1)

        def cells(at: int) -> list[Cell]:
            at = min(at, self._ticks)
            return [self._paths[end][at] if end in self._paths else end for end in ends]

        return cells(int(tick)), cells(int(tick) + 1), share
