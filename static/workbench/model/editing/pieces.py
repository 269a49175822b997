"""Placing, carrying and removing what stands on the map."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pathcore import Grid, Guard, InputError, MovementType, Unit
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.rules import centre
from workbench.model.editing.gestures import Carry, Gesture
from workbench.model.editing.targets import Kind, Target
from workbench.model.storage.document import Document

PLACED_BY: dict[str, Kind] = {
    "@goal": "goal",
    "@waypoint": "waypoint",
    "@ally": "unit",
    "@enemy": "unit",
    "@guard": "guard",
}
LISTS = {"goal": "more_goals", "waypoint": "waypoints", "unit": "units", "guard": "guards"}


def place(document: Document, at: Target, tool: str) -> Gesture:
    """Add a piece. The same press goes on to carry it, or to turn a guard."""
    scene, cell, kind = document.scene, at.cell, PLACED_BY[tool]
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
    index = len(getattr(scene, LISTS[kind]))
    put_piece(document, kind, index, new.get(tool, cell))

    def turn(to: Cell) -> None:
        put_piece(document, kind, index, turned_to(scene, scene.guards[index], to))

    return Carry(
        scene.grid, cell, turn if kind == "guard" else mover(document, at._replace(kind=kind))
    )


def put_piece(document: Document, kind: str, index: int, piece: Any, is_final: bool = True) -> None:
    """In place of the one at this index of its kind's list. None removes that one."""
    pieces = list(getattr(document.scene, LISTS[kind]))
    pieces[index : index + 1] = [piece] if piece else []
    document.change(is_final, **{LISTS[kind]: pieces})


def mover(document: Document, at: Target) -> Callable[[Cell], bool]:
    """Puts the thing that was pressed on another cell, and says whether there was room."""
    scene, kind = document.scene, str(at.kind)
    index = None if _is_an_end(scene, at) else _index_of(scene, at)

    def move(to: Cell) -> bool:
        if index is None:
            document.change(True, **{kind: to})
            return True
        pieces = getattr(scene, LISTS[kind])
        has_room = to not in map(cell_of, pieces) and can_stand(scene, to)
        if has_room:
            piece = to if isinstance(pieces[index], tuple) else replace(pieces[index], cell=to)
            put_piece(document, kind, index, piece)
        return has_room

    return move


def remove(document: Document, at: Target) -> None:
    """The start and the first goal always stay."""
    if at.kind == "portal":
        document.scene.grid.remove_portal(at.cell)
    elif not _is_an_end(document.scene, at):
        put_piece(document, str(at.kind), _index_of(document.scene, at), None)


def turned_to(scene: Scene, guard: Guard, cell: Cell) -> Guard:
    (x, y), (to_x, to_y) = (centre(scene.grid.tiling, *end) for end in (guard.cell, cell))
    return replace(guard, facing=round(math.degrees(math.atan2(to_y - y, to_x - x))) % 360)


def is_wall(grid: Grid, cell: Cell) -> bool:
    return grid.terrains[int(grid.kinds[cell[1], cell[0]])].is_wall


def can_stand(scene: Scene, cell: Cell) -> bool:
    return not is_wall(scene.grid, cell) and all(
        piece.cell != cell for piece in scene.visible_pieces
    )


def _is_an_end(scene: Scene, at: Target) -> bool:
    return at.kind == "start" or (at.kind == "goal" and at.cell not in scene.more_goals)


def _index_of(scene: Scene, at: Target) -> int:
    return [cell_of(piece) for piece in getattr(scene, LISTS[str(at.kind)])].index(at.cell)


def cell_of(piece: Any) -> Cell:
    cell: Cell = getattr(piece, "cell", piece)
    return cell
