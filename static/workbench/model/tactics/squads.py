"""Paths for several units of the scene at once, in which none runs into another.

A squad moves as its units do: 4-way, round guards and the other side. The other units of its own
side give way, and then go back to their cells if they can.
"""

import math
import time
from functools import partial
from typing import Any

import numpy as np

from pathcore import Crowd, DistanceField, InputError, MovementType, Unit
from pathcore.api.field import field_slices
from pathcore.core.slices import Slices
from pathcore.formats.scene import Scene
from pathcore.tactics.many.plan import plan_slices
from pathcore.world.cells import Cell
from pathcore.world.terrain import PLAIN, WALL

Paths = list[list[Cell]]  # [unit][tick]
Ticks = list[list[Cell]]  # [tick][unit]

SECONDS_A_FRAME, SECONDS_IN_ALL = 0.025, 10.0  # of planning
MOST_ALLIES_IN_A_SWAP = 8  # each needs a distance field of its own
ALLY_COST = 4.0  # added to an ally's cell: the squad makes a detour this long to spare it


class Planning:
    """A plan that is made a few slices each frame, so that the page stays responsive."""

    def __init__(self, slices: Slices[Paths]) -> None:
        self._slices, self._seconds_left = slices, SECONDS_IN_ALL

    def advance(self) -> Paths | None:
        """The paths, once they are ready."""
        if self._seconds_left <= 0:
            raise InputError("squad-too-slow", "That march takes too long to plan. Go in stages.")
        self._seconds_left -= SECONDS_A_FRAME
        until = time.perf_counter() + SECONDS_A_FRAME
        try:
            while time.perf_counter() < until:
                next(self._slices)
        except StopIteration as end:
            paths: Paths = end.value
            return paths
        return None


def gather(scene: Scene, squad: list[Cell], goal: Cell) -> Slices[Paths]:
    """Onto a cell and round it."""
    allies = _allies(scene, squad)
    cells = [*squad, *(ally.cell for ally in allies)]
    flood = partial(_field, scene, blocked=_other_pieces(scene, cells))
    extra_costs = {ally.cell: ALLY_COST for ally in allies}
    field = yield from flood(goal, _movement(scene, squad), extra_costs=extra_costs)
    if cut_off := [cell for cell in squad if _cost(field, cell) == math.inf]:
        raise InputError(
            "squad-cut-off",
            "The squad stays, as there is no route to {goal} from {cells:and}.",
            goal=goal,
            cells=cut_off,
        )
    # Given a field with no routes, an ally only gives way, and on ground that it can cross.
    idle = {}
    for movement in {ally.movement for ally in allies}:
        idle[movement] = yield from flood(goal, movement, max_cost=-1)
    fields = [field] * len(squad) + [idle[ally.movement] for ally in allies]
    ticks = yield from _walk(scene, cells, fields)
    if len(ticks) == 1:
        raise InputError("squad-held-up", "The squad stays, as there is no room to give way to it.")

    ends = ticks[-1]
    pushed = zip(ends[len(squad) :], allies, strict=True)
    displaced = {cell: ally for cell, ally in pushed if cell != ally.cell}
    standing = _other_pieces(scene, cells) + [cell for cell in ends if cell not in displaced]
    fields = []
    for ally in displaced.values():
        fields.append((yield from _field(scene, ally.cell, ally.movement, blocked=standing)))
    for returning in (yield from _walk(scene, [*displaced], fields))[1:]:
        moved = dict(zip(displaced, returning, strict=True))
        ticks.append([moved.get(cell, cell) for cell in ends])
    return [list(path) for path in zip(*ticks, strict=True)]


def swap(scene: Scene, squad: list[Cell]) -> Slices[Paths]:
    """Of two units. The allies nearest to the route between them are planned with them."""
    allies, movement = _allies(scene, squad), _movement(scene, squad)
    opponents = _other_pieces(scene, [*squad, *(ally.cell for ally in allies)])
    route = (yield from _field(scene, squad[1], movement, blocked=opponents)).path_from(squad[0])
    on_route = np.array([squad[0], *route])
    allies.sort(key=lambda ally: abs(on_route - ally.cell).sum(axis=1).min())
    del allies[MOST_ALLIES_IN_A_SWAP:]
    homes = [ally.cell for ally in allies]
    shared = {"diagonals": _diagonals(scene), "blocked": _other_pieces(scene, squad + homes)}
    movements = [movement, movement, *(ally.movement for ally in allies)]
    options = [shared | {"movement": own} for own in movements]
    plan = yield from plan_slices(scene.grid, squad + homes, squad[::-1] + homes, options)
    if not plan.found:
        raise InputError("squad-jammed", "They cannot swap places. {reason}", reason=plan.reason)
    return plan.paths


def _walk(scene: Scene, cells: list[Cell], fields: list[DistanceField]) -> Slices[Ticks]:
    """Each unit follows its field. If they jam, the walk ends where they were nearest."""
    patience = 2 * (scene.grid.width + scene.grid.height)  # enough to back out of a corridor
    crowd, ticks = Crowd(cells, 1, scene.grid.tiling, avoid=True), [cells]
    least_left, best_tick = math.inf, 0
    while len(ticks) - best_tick <= patience:
        costs = map(_cost, fields, ticks[-1])
        if (left := sum(cost for cost in costs if cost < math.inf)) < least_left:
            least_left, best_tick = left, len(ticks)
        crowd.advance(1, fields)
        if (crowd.arrived | crowd.stranded).all():
            break
        ticks.append([(x, y) for x, y in crowd.heading_for.tolist()])
        yield
    return ticks[:best_tick]


def _field(
    scene: Scene, goal: Cell, movement: MovementType, **options: Any
) -> Slices[DistanceField]:
    return field_slices(scene.grid, goal, diagonals=_diagonals(scene), movement=movement, **options)


def _cost(field: DistanceField, cell: Cell) -> float:
    graph, costs = field.by_index()
    cost: float = costs[graph.index(cell)]
    return cost


def _allies(scene: Scene, squad: list[Cell]) -> list[Unit]:
    """The other units of the squad's side, less any that stand where they cannot move."""
    side = next(unit.side for unit in scene.units if unit.cell in squad)
    others = [unit for unit in scene.units if unit.side == side and unit.cell not in squad]
    return [unit for unit in others if scene.grid.cost_for(unit.movement, unit.cell) < math.inf]


def _movement(scene: Scene, squad: list[Cell]) -> MovementType:
    types = {unit.movement for unit in scene.units if unit.cell in squad}
    return _slowest(scene, types) if len(types) > 1 else types.pop()


def _other_pieces(scene: Scene, movers: list[Cell]) -> list[Cell]:
    return [*{piece.cell for piece in scene.visible_pieces} - {*movers}]


def _diagonals(scene: Scene) -> str | None:
    return "never" if scene.grid.tiling == "square" else None


def _slowest(scene: Scene, types: set[MovementType]) -> MovementType:
    """A movement type that takes only the steps that all of these can."""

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
