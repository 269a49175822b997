"""Tactics mode: the selected piece or squad, its ranges, its orders, and the crowd."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pathcore import Guard, InputError, MovementRange, Unit
from pathcore.world.cells import Cell
from workbench.model.changes import Changes
from workbench.model.editing.pieces import put_piece, turned_to
from workbench.model.storage.document import Change, Document
from workbench.model.tactics import reach
from workbench.model.tactics.march import March

if TYPE_CHECKING:
    from workbench.model.tactics.crowd import PageCrowd
    from workbench.model.tactics.squads import Planning

SECONDS_TO_SPREAD = 0.35


class TacticsState:
    def __init__(self, document: Document, changes: Changes) -> None:
        self._document, self._touch = document, changes.touch
        self.selected: Cell | None = None
        self.squad: list[Cell] = []  # of several units, in place of one selected
        self.range: MovementRange | None = None
        self.attackable: set[Cell] = set()  # from anywhere in the range, and outside it
        self.stranding = ""  # why the selected unit cannot move
        self.march: March | None = None  # of units that the scene has already moved
        self.planning: Planning | None = None  # of the squad's march
        self.shows_threat = True
        self.threatened: set[Cell] = set()
        self.crowd: PageCrowd | None = None
        self._spread = 1.0  # the share of the budget that the blue tiles have reached so far
        document.listeners.append(self._follow)

    def _follow(self, change: Change) -> None:
        if change.is_new_world or "mode" in change.fields:
            self.deselect()
            self.switch_crowd(self.crowd is not None and "mode" not in change.fields)
        if self._document.scene.mode == "tactics" and change.fields:
            self._update()

    @property
    def piece(self) -> Unit | Guard | None:
        pieces = reversed(self._document.scene.visible_pieces)
        return next((piece for piece in pieces if piece.cell == self.selected), None)

    @property
    def has_squad(self) -> bool:
        return bool(self.squad or (self.crowd and self.crowd.is_selected.any()))

    def offers(self, cell: Cell) -> bool:
        """Whether a click on this cell would be an order that can be carried out."""
        return cell in (self.range or ())

    # Selecting

    def deselect(self) -> None:
        self.selected, self.squad, self.range, self.march, self._spread = None, [], None, None, 1.0
        self.attackable, self.stranding, self.planning = set(), "", None
        if self.crowd:
            self.crowd.select(None)
        self._touch("map", "marks", "scene", "hover")

    def select(self, cell: Cell, spreads: bool = True) -> None:
        self.deselect()
        self.selected, self._spread = cell, float(not spreads)
        self._update()

    def select_squad(self, is_inside: Callable[[Any], NDArray[np.bool_]]) -> None:
        """Of those whose cells pass a test: the crowd's, or else allies, or else enemies."""
        self.deselect()
        if self.crowd and self.crowd.select(is_inside):
            return
        inside = [unit for unit in self._document.scene.units if is_inside(unit.cell)[0]]
        allies = [unit for unit in inside if unit.side == "ally"]
        self.squad = [unit.cell for unit in allies or inside]
        if len(self.squad) == 1:
            self.select(self.squad[0])

    def click(self, cell: Cell) -> None:
        """Select a piece, or send whoever is selected to a cell."""
        scene, piece = self._document.scene, self.piece
        if cell == self.selected or not scene.grid.contains(cell):
            self.deselect()
        elif any(other.cell == cell for other in scene.visible_pieces):
            self.select(cell)
        elif isinstance(piece, Guard):
            self.change(turned_to(scene, piece, cell))
        elif piece and self.range is not None:
            if cell not in self.range:
                raise InputError.of(reach.why_not(scene, piece, cell))
            self._set_out([self.range.path_to(cell)])
        elif self.squad:
            from workbench.model.tactics import squads

            self._plan(squads.Planning(squads.gather(scene, self.squad, cell)))
        elif self.crowd and self.has_squad:
            self.crowd.send(scene, cell)
            self._touch("scene")

    def swap_places(self) -> None:
        """Of the two units of a squad."""
        from workbench.model.tactics import squads

        self._plan(squads.Planning(squads.swap(self._document.scene, self.squad)))

    def _plan(self, planning: "Planning") -> None:
        """Plan for one frame's time, and set out if that was enough."""
        self.planning = None  # as it stays if the order is refused
        self._touch("scene")
        if paths := planning.advance():
            self._set_out(paths)
        else:
            self.planning = planning

    def _set_out(self, paths: list[list[Cell]]) -> None:
        scene, ends = self._document.scene, {path[0]: path[-1] for path in paths}
        units = [replace(unit, cell=ends.get(unit.cell, unit.cell)) for unit in scene.units]
        self.squad = [ends[cell] for cell in self.squad]
        self.selected = self.selected and ends[self.selected]
        self.march, self._spread = March(paths), 0.0
        self._document.change(units=units)

    # Settings

    def change(self, new: Unit | Guard | None, is_final: bool = True) -> None:
        """Replace the selected piece, or remove it. A slider still being dragged is not final."""
        scene, old = self._document.scene, self.piece
        self.selected = new.cell if new else None
        if isinstance(old, Unit):
            put_piece(self._document, "unit", scene.units.index(old), new, is_final)
        elif old:
            put_piece(self._document, "guard", scene.guards.index(old), new, is_final)

    def show_threat(self, is_shown: bool) -> None:
        self.shows_threat = is_shown
        self._update()
        self._touch("map", "marks", "scene")

    def switch_crowd(self, is_wanted: bool) -> None:
        """A crowd that is wanted starts afresh."""
        self.crowd = None
        if is_wanted:
            from workbench.model.tactics.crowd import PageCrowd

            self.crowd = PageCrowd(self._document.scene, self._touch)
        self._touch("map", "scene")

    def _update(self) -> None:
        """Follow an edit."""
        scene = self._document.scene
        piece, cells = self.piece, {unit.cell for unit in scene.units}
        self.squad = self.squad if cells.issuperset(self.squad) else []
        self.range, self.attackable, self.stranding, self.planning = None, set(), "", None
        if isinstance(piece, Unit):
            self.range = reach.moves(scene, piece)
            self.attackable = reach.attacks(scene, piece, self.range)
            self.stranding = "" if len(self.range) > 1 else reach.why_stranded(scene, piece)
        enemies = [unit for unit in scene.units if unit.side == "enemy" and self.shows_threat]
        self.threatened = {cell for enemy in enemies for cell in reach.moves(scene, enemy)}
        if self.crowd:
            self.crowd.follow(scene)

    # Time

    @property
    def is_moving(self) -> bool:
        return self.planning is not None or self.march is not None or self._spread < 1

    def advance(self, seconds: float) -> None:
        self._touch("map", "marks")
        if self.planning:
            self._plan(self.planning)
        elif self.march:
            self.march = self.march if self.march.advance(seconds) else None
        else:
            self._spread = min(self._spread + seconds / SECONDS_TO_SPREAD, 1.0)

    def strides(self, cells: list[Cell]) -> tuple[list[Cell], list[Cell], float]:
        """For the units that the scene has on these cells: the step that each is seen to be in
        the middle of, and how far along it they are."""
        return self.march.strides(cells) if self.march else (cells, cells, 0.0)

    def blue_tiles(self) -> dict[Cell, float]:
        if not self.range or self.march:
            return {}
        reached = max(self.range.values()) * self._spread
        return {cell: cost for cell, cost in self.range.items() if cost <= reached}

    def attack_tiles(self) -> set[Cell]:
        return set() if self.is_moving else self.attackable
