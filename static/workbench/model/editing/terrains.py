"""Changes to the open map's terrains. Each is one edit."""

from dataclasses import replace

from pathcore import MovementType, Terrain
from pathcore.world.terrain import DEFAULT_TERRAINS
from workbench.model.session import Session


def label_of(terrain: Terrain) -> str:
    """A terrain of one's own is spelled as it was typed."""
    is_built_in = any(terrain.name == usual.name for usual in DEFAULT_TERRAINS)
    return terrain.name.capitalize() if is_built_in else terrain.name


def add(session: Session, typed_name: str, cost: float) -> None:
    session.scene.grid.add_terrain(name := _name_from(typed_name, session), cost)
    session.tools.choose(name)
    session.document.change()


def set_cost(session: Session, terrain: str, cost: float) -> None:
    session.scene.grid.set_cost(terrain, cost)
    session.document.change()


def set_opaque(session: Session, terrain: str, is_opaque: bool) -> None:
    session.scene.grid.set_opaque(terrain, is_opaque)
    session.document.change()


def rename(session: Session, terrain: str, typed_name: str) -> None:
    session.scene.grid.rename_terrain(terrain, name := _name_from(typed_name, session, terrain))
    _follow(session, terrain, name)


def remove(session: Session, terrain: str) -> None:
    """Its cells become ground."""
    session.scene.grid.remove_terrain(terrain)
    _follow(session, terrain, None)


def _name_from(typed: str, session: Session, old: str = "") -> str:
    """If it differs from another's only in its capitals, it is that name, and will be refused."""
    name = typed.strip().lstrip("@")  # which marks the tools that are not terrains
    others = (terrain.name for terrain in session.scene.grid.terrains if terrain.name != old)
    return next((other for other in others if other.casefold() == name.casefold()), name)


def _follow(session: Session, old: str, new: str | None) -> None:
    """The brush in hand and any movement type that prices a terrain both name it."""

    def repriced(movement: MovementType) -> MovementType:
        costs = ((new if name == old else name, cost) for name, cost in movement.costs)
        return replace(movement, costs=tuple((name, cost) for name, cost in costs if name))

    session.panes.reprice(repriced)
    if session.tools.tool == old:
        session.tools.choose(new or "wall")
    units = [replace(unit, movement=repriced(unit.movement)) for unit in session.scene.units]
    session.document.change(units=units)
