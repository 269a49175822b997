"""What `draw` was asked for, once checked. Each kind of world makes a sheet of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pathcore.api.drawing.palette import Palette
from pathcore.api.field import DistanceField
from pathcore.core.replay import Replay
from pathcore.core.result import Result
from pathcore.world.terrain import checked_number
from pathcore.world.world import World

MOST_PIXELS = 4096  # on a side

Layer = Result | DistanceField | Mapping[Any, float] | Iterable[Any]


class SceneLike(Protocol):
    """What is drawn of a `pathcore.Scene`."""

    world: World
    start: Any
    title: str
    caption: str
    show_axes: bool

    @property
    def goals(self) -> list[Any]: ...

    @property
    def visible_pieces(self) -> Sequence[Any]: ...

    def search_options(self) -> dict[str, Any]: ...

    def solve(self, **options: Any) -> Result: ...


@dataclass(frozen=True)
class Request:
    scene: SceneLike | None
    layers: Sequence[Layer]
    replays: list[Replay]  # of the results that have traces, each wound to its last step to show
    frames: int  # at most, of an animation. 0 asks for a still picture.
    palette: Palette
    width: int | None
    axes: bool

    def pixels(self, aspect: float) -> int | None:
        """The width that was asked for, if a picture of this shape can have it."""
        widest = max(MOST_PIXELS * min(aspect, 1), 16)
        return (
            None if self.width is None else round(checked_number(self.width, "width", 16, widest))
        )
