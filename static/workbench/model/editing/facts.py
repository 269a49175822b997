"""What there is to say of a cell's ground, beside its terrain."""

from pathcore.world.cells import Cell
from workbench.model.editing.sides import neighbours
from workbench.model.session import Session


def ground_facts(session: Session, cell: Cell) -> list[str]:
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
