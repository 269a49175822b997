"""Paths for several units of the scene at once, in which none runs into another."""

import math
import time
from typing import Any

from pathcore import Crowd, InputError, MovementType, distance_field, find_paths
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.terrain import PLAIN, WALL

SECONDS_TO_PLAN = 2.0


def gather(scene: Scene, squad: list[Cell], goal: Cell) -> list[list[Cell]]:
    """Onto a cell and round it. Each path has a cell for each tick."""
    field = distance_field(scene.grid, goal, **_options(scene, squad))
    if cut_off := [cell for cell in squad if field.costs[cell[::-1]] == math.inf]:
        raise InputError(
            "squad-cut-off",
            "The squad stays, as there is no route to {goal} from {cells:and}.",
            goal=goal,
            cells=cut_off,
        )
    crowd, ticks = Crowd(squad, 1, scene.grid.tiling, avoid=True), [squad]
    deadline = time.monotonic() + SECONDS_TO_PLAN
    while not crowd.arrived.all():
        if time.monotonic() > deadline:
            raise InputError("squad-too-slow", "That march takes too long to plan. Go in stages.")
        crowd.advance(1, field)
        if (cells := [(x, y) for x, y in crowd.heading_for.tolist()]) != ticks[-1]:
            ticks.append(cells)
    return [list(path) for path in zip(*ticks, strict=True)]


def swap(scene: Scene, squad: list[Cell]) -> list[list[Cell]]:
    options = _options(scene, squad)
    plan = find_paths(scene.grid, squad, squad[::-1], seconds=SECONDS_TO_PLAN, **options)
    if not plan.found:
        raise InputError("squad-jammed", "They cannot swap places. {reason}", reason=plan.reason)
    return plan.paths


def _options(scene: Scene, squad: list[Cell]) -> dict[str, Any]:
    """A squad moves as its units do, 4-way, round every other piece."""
    types = {unit.movement for unit in scene.units if unit.cell in squad}
    return {
        "diagonals": "never" if scene.grid.tiling == "square" else None,
        "movement": _slowest(scene, types) if len(types) > 1 else types.pop(),
        "blocked": [piece.cell for piece in scene.visible_pieces if piece.cell not in squad],
    }


def _slowest(scene: Scene, types: set[MovementType]) -> MovementType:
    """One that takes only the steps that all of these can."""

    def price(kind: int, movement: MovementType) -> float:
        terrain = scene.grid.terrains[kind]
        usual = terrain.cost if terrain.solid else movement.default or terrain.cost
        return dict(movement.costs).get(terrain.name, usual)

    costs = {
        terrain.name: max(price(kind, movement) for movement in types)
        for kind, terrain in enumerate(scene.grid.terrains)
        if kind not in (PLAIN, WALL)
    }
    walking = [movement for movement in types if not movement.flies]
    climb = min((movement.climb for movement in walking), default=math.inf)
    drop = min((movement.drop for movement in walking), default=math.inf)
    return MovementType("squad", costs, climb=climb, drop=drop)
