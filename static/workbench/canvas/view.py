"""What each kind of world brings to the page: its picture, its tools and its keys."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from pathcore import Graph, Grid
from pathcore.world.cells import Point
from workbench.canvas.theme import Theme
from workbench.model.changes import Topic
from workbench.model.viewport import Viewport

# Each is made from the session, and is imported when a world of its kind is first opened.
VIEWS = {Grid: "workbench.canvas.map_view:MapView", Graph: "workbench.canvas.graph_view:GraphView"}

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}

Help = dict[str, tuple[tuple[str, str], ...]]  # under each heading: what to do, and what it does


class Highlights(NamedTuple):
    """The nodes that the Code view points out."""

    current: Any = None
    neighbour: Any = None  # of the current node, under study
    route: Sequence[Any] = ()  # which may be illegal, and may leave the world
    bad_step: int | None = None  # from this node of the route to the next
    best: Sequence[Any] = ()


class Hand(Protocol):
    @property
    def is_pressed(self) -> bool: ...

    def release(self, is_click: bool) -> None: ...

    def cancel(self) -> bool:
        """Take back the press that is under way, and say whether there was one."""


class Keys(Protocol):
    help: Help
    is_dragging: bool

    def press(self, event: Any) -> bool:
        """While the canvas has the focus. Says whether the key meant anything."""

    def let_go(self) -> None: ...


class View(Protocol):
    """Its points are of one pane, on screen."""

    name: str  # of the kind, for `body[data-world]`
    panels: tuple[str, ...]  # that hold its tools

    @property
    def camera(self) -> Viewport: ...

    @property
    def hand(self) -> Hand: ...

    @property
    def keys(self) -> Keys: ...

    @property
    def is_rough(self) -> bool:
        """Whether it cut a corner in the last frame, and wants another."""

    def refresh(self, changed: set[Topic]) -> None: ...

    def draw(self, context: Any, theme: Theme, pane: int, highlights: Highlights) -> None:
        """On paper."""

    def legend(self, theme: Theme) -> dict[str, str]:
        """By its label, a CSS background for each thing that it draws beside the search."""

    def describe(self, node: Any) -> tuple[str, str]:
        """A heading and some sentences."""

    def point_at(self, point: Point, pane: int) -> None: ...

    def press(self, point: Point, tool: str | None, is_touch: bool) -> bool:
        """With the tool in hand, or another. If it takes hold of nothing, a drag is free to pan."""

    def drag(self, point: Point) -> None: ...
