"""What pressing, dragging and releasing on a cell does to the scene, for the tool in hand."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from pathcore import Guard, InputError, Unit
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.rules import centre
from workbench.model.editing import brushes
from workbench.model.editing.brushes import Mask

Shape = Literal["brush", "line", "rectangle", "fill"]

# Tools begin with "@", so that none is mistaken for a terrain of the user's.
PIECE_LISTS = {
    "@goal": "more_goals",
    "@waypoint": "waypoints",
    "@ally": "units",
    "@enemy": "units",
    "@guard": "guards",
}
MARK_TOOLS = ("@blocked", "@dearer")
DEARER_BY = 5.0
# Of each of a scene's lists: every edit redraws them all, on the main thread.
LIMITS = {"more_goals": 1000, "waypoints": 1000, "units": 200, "guards": 50}
LIMITS |= {"blocked": 20_000, "extra_costs": 20_000}


class Gesture:
    """One press, until its release. Each method says whether it changed the scene."""

    preview: Mask | None = None
    changes_on_press = False

    def drag(self, cell: Cell) -> bool:
        return False

    def release(self) -> bool:
        return False


def begin(scene: Scene, cell: Cell, tool: str, shape: Shape, size: int) -> Gesture:
    """Start a gesture. Start and goal can be picked up whatever the tool."""
    for end in ("goal", "start"):
        if getattr(scene, end) == cell:
            return Carry(scene, cell, lambda to, end=end: setattr(scene, end, to))  # type: ignore[misc]
    if tool == "@erase":
        return _erase(scene, cell, shape, size)
    if tool in PIECE_LISTS:
        return _place(scene, cell, tool)
    if tool in MARK_TOOLS:
        is_marked = cell in (scene.blocked if tool == "@blocked" else scene.extra_costs)
        return Stroke(scene, cell, _marker(scene, None if is_marked else tool), "brush", size)
    return Stroke(scene, cell, lambda mask: _paint(scene, mask, tool), shape, size)


class Stroke(Gesture):
    def __init__(
        self, scene: Scene, cell: Cell, apply: Callable[[Mask], None], shape: Shape, size: int
    ) -> None:
        self.grid, self.apply, self.shape, self.size = scene.grid, apply, shape, size
        self.anchor, self.changes_on_press = cell, shape in ("brush", "fill")
        self.latest: Cell | None = None
        if shape != "fill":
            self.drag(cell)
        elif self.grid.contains(cell):
            apply(brushes.fill(self.grid, cell))

    def drag(self, cell: Cell) -> bool:
        if cell == self.latest:
            return False
        self.latest = cell
        if self.shape == "brush":
            self.apply(brushes.line(self.grid, self.anchor, cell, self.size))
            self.anchor = cell
        elif self.shape == "line":
            self.preview = brushes.line(self.grid, self.anchor, cell, self.size)
        elif self.shape == "rectangle":
            self.preview = brushes.rectangle(self.grid, self.anchor, cell)
        return self.shape == "brush"

    def release(self) -> bool:
        if self.preview is not None:
            self.apply(self.preview)
        return self.preview is not None


class Carry(Gesture):
    """Moves something with the pointer. A click that moves nothing calls `tap`."""

    def __init__(
        self,
        scene: Scene,
        cell: Cell,
        put: Callable[[Cell], object],
        tap: Callable[[], object] | None = None,
    ) -> None:
        self.grid, self.cell, self.put, self.tap = scene.grid, cell, put, tap

    def drag(self, cell: Cell) -> bool:
        cell = clamped(cell, self.grid.width, self.grid.height)
        if cell == self.cell:
            return False
        self.cell, self.tap = cell, None
        self.put(cell)
        return True

    def release(self) -> bool:
        if self.tap:
            self.tap()
        return self.tap is not None


def check_limits(scene: Scene) -> None:
    for name, limit in LIMITS.items():
        if (count := len(getattr(scene, name))) > limit:
            raise InputError(
                f"That makes {count:,} in the scene's {name.replace('_', ' ')}, and the page's "
                f"limit is {limit:,}. The library takes more."
            )


def clamped(cell: Cell, width: int, height: int) -> Cell:
    return min(max(cell[0], 0), width - 1), min(max(cell[1], 0), height - 1)


def turned_to(scene: Scene, guard: Guard, cell: Cell) -> Guard:
    (x, y), (to_x, to_y) = (centre(scene.grid.tiling, *end) for end in (guard.cell, cell))
    return replace(guard, facing=round(math.degrees(math.atan2(to_y - y, to_x - x))) % 360)


def cell_of(piece: Any) -> Cell:
    cell: Cell = getattr(piece, "cell", piece)
    return cell


def can_stand(scene: Scene, cell: Cell) -> bool:
    is_wall = scene.grid.terrains[int(scene.grid.kinds[cell[1], cell[0]])].is_wall
    return not is_wall and all(piece.cell != cell for piece in scene.visible_pieces)


def _erase(scene: Scene, cell: Cell, shape: Shape, size: int) -> Gesture:
    """Take away the topmost thing pressed on: a piece, or marks, or else terrain."""
    lists: list[list[Any]] = [scene.more_goals, scene.waypoints, scene.guards]
    for pieces in lists + [scene.units] * (scene.mode == "tactics"):
        for piece in pieces:
            if cell_of(piece) == cell:
                return Carry(scene, cell, lambda _: None, tap=partial(pieces.remove, piece))
    if cell in scene.blocked or cell in scene.extra_costs:
        return Stroke(scene, cell, _marker(scene, None), "brush", size)
    return Stroke(scene, cell, lambda mask: _paint(scene, mask, "ground"), shape, size)


def _place(scene: Scene, cell: Cell, tool: str) -> Gesture:
    """A click on an empty cell adds a piece; on a piece, a drag moves it and a click removes it."""
    pieces: list[Any] = getattr(scene, PIECE_LISTS[tool])
    taken = [cell_of(piece) for piece in pieces]
    index = taken.index(cell) if cell in taken else len(pieces)

    def move(to: Cell) -> None:
        if to not in map(cell_of, pieces) and can_stand(scene, to):
            piece = pieces[index]
            pieces[index] = to if isinstance(piece, tuple) else replace(piece, cell=to)

    def turn(to: Cell) -> None:
        pieces[index] = turned_to(scene, pieces[index], to)

    if cell in taken and getattr(pieces[index], "side", tool[1:]) == tool[1:]:
        return Carry(scene, cell, move, tap=lambda: pieces.pop(index))
    if not scene.grid.contains(cell):
        return Gesture()
    if not can_stand(scene, cell):
        raise InputError("There is no room there. Choose a cell with no wall and no other piece.")
    new = {"@ally": Unit(cell), "@enemy": Unit(cell, "enemy"), "@guard": Guard(cell)}
    pieces.append(new.get(tool, cell))
    gesture = Carry(scene, cell, turn if tool == "@guard" else move)
    gesture.changes_on_press = True
    return gesture


def _paint(scene: Scene, mask: Mask, terrain: str) -> None:
    grid = scene.grid
    if grid.terrains[grid.kind_of(terrain)].cost == math.inf:
        for x, y in (scene.start, *scene.goals, *(piece.cell for piece in scene.visible_pieces)):
            mask[y, x] = False  # a stray stroke should not bury them
    grid.paint(mask, terrain)


def _marker(scene: Scene, tool: str | None) -> Callable[[Mask], None]:
    """Marks cells for this query alone, or with no `tool` unmarks them."""

    def apply(mask: Mask) -> None:
        cells = {(x, y) for y, x in np.argwhere(mask).tolist()} - {scene.start, *scene.goals}
        scene.blocked = [cell for cell in scene.blocked if cell not in cells]
        scene.extra_costs = {c: extra for c, extra in scene.extra_costs.items() if c not in cells}
        if tool == "@blocked":
            scene.blocked += sorted(cells)
        elif tool:
            scene.extra_costs |= dict.fromkeys(sorted(cells), DEARER_BY)

    return apply
