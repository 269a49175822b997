"""Where a unit of the scene can move and strike, and why it can go no farther."""

import math
from dataclasses import replace

from pathcore import MovementRange, Unit, unit_range
from pathcore.errors import Message
from pathcore.formats.scene import Scene
from pathcore.world.cells import Box, Cell

MAX_BUDGET, MAX_ATTACK = 40.0, 12  # what the page draws; the library has no limit


def moves(scene: Scene, unit: Unit, budget: float | None = None) -> MovementRange:
    """Guards stand in the way of both sides."""
    drawn = replace(unit, budget=min(unit.budget, MAX_BUDGET) if budget is None else budget)
    guards = [guard.cell for guard in scene.guards]
    return unit_range(scene.grid, drawn, scene.units, blocked=guards)


def attacks(scene: Scene, unit: Unit, moves: MovementRange) -> set[Cell]:
    """What it can strike after moving and cannot move to, less the cells of its own side."""
    from pathcore.tactics.attacks import attack_range

    nearest, farthest = unit.attack[0], min(unit.attack[1], MAX_ATTACK)
    if nearest > farthest:
        return set()
    struck = attack_range(scene.grid, list(moves), farthest, nearest)
    return struck - moves.keys() - {other.cell for other in scene.units if other.side == unit.side}


def why_stranded(scene: Scene, unit: Unit) -> Message:
    if _is_impassable(scene, unit, unit.cell):
        return Message(
            "unit-buried",
            "It cannot move, as it stands on {terrain}, which is impassable to it. "
            "Drag it to other ground.",
            terrain=scene.grid.terrain_at(unit.cell),
        )
    if costs := [cost for cost in moves(scene, unit, MAX_BUDGET).values() if cost]:
        return Message(
            "unit-short-of-movement",
            "It cannot move: the nearest free tile costs {cost:g}, and its movement is {budget:g}.",
            cost=min(costs),
            budget=unit.budget,
        )
    return Message(
        "unit-shut-in",
        "It cannot move: impassable ground, fences, cliffs or other pieces shut it in.",
    )


def why_not(scene: Scene, unit: Unit, cell: Cell) -> Message:
    """Of a cell outside the unit's range."""
    farther = moves(scene, unit, MAX_BUDGET)
    if _is_impassable(scene, unit, cell):
        return Message(
            "tile-impassable",
            "That tile is out of range: {terrain} is impassable to this unit.",
            terrain=scene.grid.terrain_at(cell),
        )
    if cell in farther:
        return Message(
            "tile-too-far",
            "That tile is out of range: it costs {cost:g}, and this unit's movement is {budget:g}.",
            cost=farther[cell],
            budget=unit.budget,
        )
    if len(farther) <= 1:
        return why_stranded(scene, unit)
    return Message("tile-cut-off", "That tile is out of range. Choose a highlighted one.")


def _is_impassable(scene: Scene, unit: Unit, cell: Cell) -> bool:
    return bool(scene.grid.costs_for(unit.movement, Box.around([cell])).item() == math.inf)
