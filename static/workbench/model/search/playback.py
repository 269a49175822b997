"""The clock that all panes play by."""

import math
from collections.abc import Sequence

from pathcore.core.replay import Replay

SECONDS_FOR_A_RUN = 4.0
SLOWEST_NORMAL_RATE = 1.5  # steps a second
END = math.inf


class Playback:
    def __init__(self) -> None:
        self.steps, self.is_playing = 0, False
        self.speed = 0  # doublings
        self._replays: Sequence[Replay] = ()
        self._position = 0.0
        self._wanted: float | None = END  # where the next answers begin; None plays them

    @property
    def step(self) -> int:
        return int(self._position)

    @property
    def is_at_end(self) -> bool:
        return self.step == self.steps

    @property
    def is_part_way(self) -> bool:
        """Whether line stepping has gone on from this step towards the next."""
        return any(replay.is_part_way for replay in self._replays)

    @property
    def rate(self) -> float:
        """Steps a second."""
        normal = max(self.steps / SECONDS_FOR_A_RUN, SLOWEST_NORMAL_RATE)
        return max(normal * 2.0**self.speed, 0.5)

    def expect(self, step: float | None) -> None:
        """New answers are on their way: show them at this step, or play them if it is None."""
        self._wanted, self.is_playing = step, False

    def load(self, replays: Sequence[Replay]) -> None:
        self._replays = replays
        self.steps = max((replay.recording.steps for replay in replays), default=0)
        self.is_playing = self._wanted is None and self.steps > 0
        self._move(self._wanted or 0)

    def seek(self, step: float) -> None:
        self.expect(step)
        self._move(step)

    def toggle(self) -> None:
        if self.is_playing:
            self.seek(self.step)
        elif self.steps:
            self._wanted, self.is_playing = None, True
            self._move(0 if self.is_at_end else self._position)

    def advance(self, seconds: float) -> None:
        self._move(self._position + self.rate * seconds)
        if self.is_at_end:
            self.expect(END)

    def _move(self, position: float) -> None:
        self._position = min(max(position, 0), self.steps)
        for replay in self._replays:
            replay.wind(self.step)
