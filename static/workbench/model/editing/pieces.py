"""Placing, carrying and removing what stands on the map."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pathcore import Grid, Guard, InputError, MovementType, Unit
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.rules import centre
from workbench.model.editing.gestures import Carry, Gesture
from workbench.model.editing.targets import Kind, Target

PLACED_BY: dict[str, Kind] = {
    "@goal": "goal",
    "@waypoint": "waypoint",
    "@ally": "unit",
    "@enemy": "unit",
    "@guard": "guard",
}
LISTS = {"goal": "more_goals", "waypoint": "waypoints", "unit": "units", "guard": "guards"}


def place(scene: Scene, at: Target, tool: str) -> Gesture:
    """Add a piece. The same press goes on to carry it, or to turn a guard."""
    cell, kind = at.cell, PLACED_BY[tool]
    if not scene.grid.contains(cell):
        return Gesture()
    if not can_stand(scene, cell):
        raise InputError(
            "no-room", "There is no room there. Choose a cell with no wall and no other piece."
        )
    # A new unit begins with the limits on climbing that the route has.
    climb, drop = scene.options.get("climb"), scene.options.get("drop")
    unit = Unit(cell, movement=MovementType("walker", climb=climb, drop=drop))
    new = {"@ally": unit, "@enemy": replace(unit, side="enemy"), "@guard": Guard(cell)}
    getattr(scene, LISTS[kind]).append(new.get(tool, cell))

    def turn(to: Cell) -> None:
        scene.guards[-1] = turned_to(scene, scene.guards[-1], to)

    put = turn if kind == "guard" else mover(scene, at._replace(kind=kind))
    gesture = Carry(scene.grid, cell, put)
    gesture.changes_on_press = True
    return gesture


def mover(scene: Scene, at: Target) -> Callable[[Cell], bool]:
    """Puts the thing that was pressed on another cell, and says whether there was room."""
    if end := _end_at(scene, at):
        return partial(move_end, scene, end)
    pieces: list[Any] = getattr(scene, LISTS[str(at.kind)])
    index = [cell_of(piece) for piece in pieces].index(at.cell)

    def move(to: Cell) -> bool:
        has_room = to not in map(cell_of, pieces) and can_stand(scene, to)
        if has_room:
            piece = pieces[index]
            pieces[index] = to if isinstance(piece, tuple) else replace(piece, cell=to)
        return has_room

    return move


def remove(scene: Scene, at: Target) -> None:
    """The start and the first goal always stay."""
    if at.kind == "portal":
        scene.grid.remove_portal(at.cell)
    elif not _end_at(scene, at):
        pieces: list[Any] = getattr(scene, LISTS[str(at.kind)])
        del pieces[[cell_of(piece) for piece in pieces].index(at.cell)]


def turned_to(scene: Scene, guard: Guard, cell: Cell) -> Guard:
    (x, y), (to_x, to_y) = (centre(scene.grid.tiling, *end) for end in (guard.cell, cell))
    return replace(guard, facing=round(math.degrees(math.atan2(to_y - y, to_x - x))) % 360)


def is_wall(grid: Grid, cell: Cell) -> bool:
    return grid.terrains[int(grid.kinds[cell[1], cell[0]])].is_wall


def can_stand(scene: Scene, cell: Cell) -> bool:
    return not is_wall(scene.grid, cell) and all(
        piece.cell != cell for piece in scene.visible_pieces
    )


def _end_at(scene: Scene, at: Target) -> str | None:
    is_end = at.kind == "start" or (at.kind == "goal" and at.cell not in scene.more_goals)
    return at.kind if is_end else None


def move_end(scene: Scene, end: str, to: Cell) -> bool:
    setattr(scene, end, to)
    return True


def cell_of(piece: Any) -> Cell:
    cell: Cell = getattr(piece, "cell", piece)
    return cell
