"""What there is to say of the cell that is pointed at."""

import math
from functools import lru_cache
from typing import Any

from pathcore import Grid, Guard
from pathcore.world.cells import Box, Cell
from pathcore.world.terrain import movement_type
from workbench.model.editing.sides import neighbours
from workbench.model.search.inspecting import search_facts
from workbench.model.session import Session


def cell_facts(session: Session, cell: Cell) -> tuple[str, str]:
    """A heading, and what is known of the cell at this step."""
    pane = session.panes[session.tools.hovered_pane]
    price, is_passable = _price(session, cell, pane.options)
    facts = search_facts(pane.shown, cell, is_passable)
    if session.scene.show_field and pane.overlay:
        to_goal = float(pane.overlay.costs[cell[1], cell[0]])
        facts.append(f"{to_goal:.2f} to the goal" if to_goal < math.inf else "No route to the goal")
    facts += _ground_facts(session, cell)
    heading = f"{cell} {session.scene.grid.terrain_at(cell)}, {price}."
    return heading, " ".join(f"{fact}." for fact in facts)


def _price(session: Session, cell: Cell, options: dict[str, Any]) -> tuple[str, bool]:
    """What this pane's search pays to enter the cell, and whether it can."""
    scene, (x, y) = session.scene, cell
    movement = movement_type(options.get("movement", "walker"))
    cost = scene.grid.costs_for(movement, Box(x, y, x + 1, y + 1)).item()
    whose = f" for a {movement.name}" * (cost != scene.grid.cost_at(cell))
    if cost == math.inf:
        return f"impassable{whose}", False
    if cell in scene.blocked:
        return "blocked for this search", False
    is_watched = cell in _watched(scene.grid, scene.grid.version, tuple(scene.guards))
    extras = {
        "marked costlier": scene.extra_costs.get(cell, 0),
        "watched": scene.seen_cost * is_watched,
    }
    added = ", ".join(f"+{extra:g} as it is {why}" for why, extra in extras.items() if extra)
    return f"cost {cost + sum(extras.values()):g}{whose}" + f" ({added})" * bool(added), True


@lru_cache(maxsize=1)
def _watched(grid: Grid, version: int, guards: tuple[Guard, ...]) -> set[Cell]:
    from pathcore.tactics.stealth import watched_cells

    return {cell for guard in guards for cell in watched_cells(grid, guard)}


def _ground_facts(session: Session, cell: Cell) -> list[str]:
    """Sentences without their full stops."""
    grid, tactics, facts = session.scene.grid, session.tactics, []
    if grid.has_heights:
        facts.append(f"Height {grid.height_at(cell):g}")
    around = filter(grid.contains, neighbours(grid.tiling, cell))
    if barred := [str(other) for other in around if grid.is_fenced(cell, other)]:
        facts.append(f"Fenced towards {', '.join(barred)}")
    for (one, other), cost in grid.portal_steps.items():
        if one == cell:
            facts.append(f"Portal to {other}, cost {cost:g}")
        elif other == cell and (other, one) not in grid.portal_steps:
            facts.append(f"One-way portal from {one}")
    if tactics.range and cell in tactics.range:
        facts.append(f"Costs the selected unit {tactics.range[cell]:g} to reach")
    elif cell in tactics.attackable:
        facts.append("The selected unit can attack it")
    return facts
