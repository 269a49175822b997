"""Changes to the open map's terrains. Each is one edit."""

from dataclasses import replace
from typing import Any

from pathcore import MovementType
from pathcore.formats.scene import Pane
from workbench.model.session import Session


def add(session: Session, typed_name: str, cost: float) -> None:
    session.scene.grid.add_terrain(name := _name_from(typed_name), cost)
    session.tools.choose(name)
    _finish(session)


def set_cost(session: Session, terrain: str, cost: float) -> None:
    session.scene.grid.set_cost(terrain, cost)
    _finish(session)


def set_opaque(session: Session, terrain: str, is_opaque: bool) -> None:
    session.scene.grid.set_opaque(terrain, is_opaque)
    _finish(session)


def rename(session: Session, terrain: str, typed_name: str) -> None:
    session.scene.grid.rename_terrain(terrain, name := _name_from(typed_name))
    _follow(session, terrain, name)


def remove(session: Session, terrain: str) -> None:
    """Its cells become ground."""
    session.scene.grid.remove_terrain(terrain)
    _follow(session, terrain, None)


def _name_from(typed: str) -> str:
    return typed.strip().lower().lstrip("@")  # which marks the tools that are not terrains


def _follow(session: Session, old: str, new: str | None) -> None:
    """The brush in hand and any movement type that prices a terrain both name it."""

    def repriced(movement: Any) -> Any:
        if not isinstance(movement, MovementType):
            return movement
        costs = ((new if name == old else name, cost) for name, cost in movement.costs)
        return replace(movement, costs=tuple((name, cost) for name, cost in costs if name))

    def in_options(options: dict[str, Any]) -> dict[str, Any]:
        return {name: repriced(value) for name, value in options.items()}

    scene = session.scene
    scene.units = [replace(unit, movement=repriced(unit.movement)) for unit in scene.units]
    scene.options = in_options(scene.options)
    scene.panes = [Pane(pane.algorithm, in_options(pane.options)) for pane in scene.panes]
    if session.tools.tool == old:
        session.tools.choose(new or "wall")
    _finish(session)


def _finish(session: Session) -> None:
    session.edited()
    session.commit()
