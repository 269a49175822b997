"""`draw`: a picture of a world and of what was found in it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pathcore.api.drawing.gif import Lettering, to_gif
from pathcore.api.drawing.palette import DARK, LIGHT
from pathcore.api.drawing.request import Layer, Request, SceneLike
from pathcore.api.drawing.sheet import Sheet
from pathcore.api.drawing.svg import to_svg
from pathcore.api.polygons import PolygonMap
from pathcore.core.algorithm import named
from pathcore.core.replay import Replay
from pathcore.core.result import Result
from pathcore.errors import InputError
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.network import Graph
from pathcore.world.terrain import checked_number, checked_whole
from pathcore.world.world import World, label_of

MOST_FRAMES = 50
PAUSE = 2.0  # seconds for which an animation rests on its answer
# What makes a sheet of each kind of world, which is imported when it is first wanted.
SHEETS = {
    Grid: "api.drawing.maps:sheet_of_grid",
    Graph: "api.drawing.graphs:sheet_of_graph",
    PolygonMap: "api.drawing.polygons:sheet_of_polygons",
}


@dataclass(frozen=True, repr=False)
class Picture:
    """It shows itself in a notebook, and `str()` gives its SVG."""

    sheet: Sheet
    title: str
    caption: str
    durations: list[float]  # of each frame, in seconds

    def to_svg(self) -> str:
        return to_svg(self.sheet, self.title, self.caption, self.durations)

    def to_gif(self, lettering: Lettering | None = None) -> bytes:
        return to_gif(self.sheet, self.durations, lettering)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As SVG or GIF, by the name's ending."""
        Path(path).write_bytes(encoded_for(path, self))

    def __repr__(self) -> str:
        return "<Picture of {} × {} pixels>".format(*self.sheet.size)

    __str__ = _repr_svg_ = to_svg


def encoded_for(path: str | os.PathLike[str], picture: Picture) -> bytes:
    """In the format that the name's ending asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".gif"):
        raise InputError(
            "picture-format", "A picture's name must end in .svg or .gif: {path}", path=path
        )
    return picture.to_svg().encode() if suffix == ".svg" else picture.to_gif()


def draw(
    subject: World | PolygonMap | SceneLike | Result,
    *layers: Layer,
    animate: bool = False,
    seconds: float = 5.0,
    step: int | None = None,
    tree: bool = False,
    label: Callable[[Any], str] = label_of,
    axes: bool = False,
    caption: str | None = None,
    width: int | None = None,
    dark: bool = False,
) -> Picture:
    """A world or a scene, under any results and routes (lists). A grid also takes fields, ranges
    and areas (sets, masks). A scene with no layers is solved, and shows its route.

    A result with a trace shows its search, up to any `step`, and `animate` replays that in about
    `seconds`. `tree` shows its search tree instead, with each node's `label`, and needs no world.

    >>> from pathcore import find_path
    >>> grid = Grid.from_text("S.#.\\n.~#.\\n...G")
    >>> draw(grid, find_path(grid, (0, 0), (3, 2), "astar", trace=True), animate=True)
    <Picture of 144 × 108 pixels>
    """
    scene: Any = subject if hasattr(subject, "solve") else None
    needs_trace = animate or tree or step is not None
    if isinstance(subject, Result):
        layers = subject, *layers
    elif scene and not layers:
        layers = (scene.solve(trace=needs_trace),)
    results = [layer for layer in layers if isinstance(layer, Result) and layer.trace is not None]
    if needs_trace and len(results) != 1:
        raise InputError(
            "nothing-to-animate",
            "To {what}, give one result of a search run with trace=True.",
            what="animate" if animate else "draw a tree or a step",
        )
    replays = [Replay(result.trace.recording()) for result in results if result.trace is not None]
    for replay in replays:
        replay.wind(replay.recording.steps if step is None else checked_whole(step, "step"))

    seconds = checked_number(seconds, "seconds", 0.1, 600)
    frames = min(MOST_FRAMES, round(seconds * 20)) if animate else 0
    axes = axes or bool(scene and scene.show_axes)
    request = Request(scene, layers, replays, frames, DARK if dark else LIGHT, width, axes)
    world = scene.world if scene else subject
    if tree:
        title = "A search tree"
        sheet = named("api.drawing.graphs:sheet_of_tree")(request, results[0].found, label)
    else:
        title = _title_of(world)  # refuses anything that is not a world
        kind = next(kind for kind in SHEETS if isinstance(world, kind))
        sheet = named(SHEETS[kind])(world, request)

    caption = (scene.caption if scene else "") if caption is None else str(caption)
    durations = [seconds / max(sheet.later_frames, 1)] * sheet.later_frames + [PAUSE]
    return Picture(sheet, (scene.title if scene else "") or title, caption, durations)


def _title_of(world: object) -> str:
    if isinstance(world, Result):
        raise InputError("no-world", "Give the map or the graph before the result, or tree=True.")
    if isinstance(world, Graph):
        return f"A graph of {world.node_count:,} nodes"
    if isinstance(world, PolygonMap):
        return "A map of polygons"
    return "A map of {0.width} × {0.height} cells".format(checked_grid(world))
