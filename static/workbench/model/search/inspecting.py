"""What the inspector says of a cell, and of the open list."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

from pathcore import Grid, Guard
from pathcore.core.replay import Facts, Replay
from pathcore.world.cells import Box, Cell
from pathcore.world.terrain import movement_type
from pathcore.world.world import label_of
from workbench.model.editing.facts import ground_facts
from workbench.model.search.shown import ShownSearch
from workbench.model.search.wording import number

if TYPE_CHECKING:
    from workbench.model.session import Session

ARROWS = " ↑↗→↘↓↙←↖"  # by heading
ROUNDING = 1e-5  # of g and h, which are recorded in single precision


def cell_facts(session: "Session", cell: Cell) -> tuple[str, str]:
    """A heading for the cell pointed at, and what is known of it at this step."""
    pane = min(session.tools.hovered_pane, len(session.panes) - 1)
    price, is_passable = _price(session, cell, pane)
    facts = []
    shown = session.searches.shown.get(pane)
    replay = shown.replay if shown else None
    if replay and (node := replay.recording.numbering.find(cell)) is not None:
        is_hidden = replay.recording.queue_order == "own"  # the user's code keeps its own lists
        if known := replay.facts(node):
            values = zip("ghf", (known.g, known.h, known.f), strict=True)
            facts.append(", ".join(f"{name} = {v:.2f}" for name, v in values if math.isfinite(v)))
            if known.parent and is_hidden:
                facts.append(f"The cheapest way offered is from {label_of(known.parent)}")
            elif known.parent:
                facts.append(f"Parent {label_of(known.parent)}")
        if steps := [step for step in replay.expansion_steps(node) if step <= replay.step]:
            facts.append(f"Expanded at step {steps[-1]}")
        elif known:
            facts.append("Offered to your code" if is_hidden else "In the open list")
        elif is_passable and shown and shown.searched.is_repair:
            facts.append("Left alone by the repair")
        elif is_passable:
            facts.append("Not reached" + " yet" * (not replay.is_finished))
    if session.scene.show_field and session.searches.field:
        to_goal = float(session.searches.field.costs[cell[1], cell[0]])
        facts.append(f"{to_goal:.2f} to the goal" if to_goal < math.inf else "No route to the goal")
    facts += ground_facts(session, cell)
    heading = f"{label_of(cell)} {session.scene.grid.terrain_at(cell)}, {price}."
    return heading, " ".join(f"{fact}." for fact in facts if fact)


def _price(session: "Session", cell: Cell, pane: int) -> tuple[str, bool]:
    """What this pane's search pays to enter the cell, and whether it can."""
    scene, (x, y) = session.scene, cell
    movement = movement_type(session.panes[pane].options.get("movement", "walker"))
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


def queue_heading(replay: Replay) -> str:
    """What is still queued when a search, or one phase of it, ends is never taken."""
    return "Next up" if replay.will_expand else "Left waiting"


def queue_row(facts: Facts, tiling: str) -> list[str]:
    arrow = ARROWS[facts.heading] if tiling == "square" else ""
    return [f"{label_of(facts.node)} {arrow}".strip(), *map(number, (facts.g, facts.h, facts.f))]


def queue_caption(shown: ShownSearch, head: list[Facts], length: int) -> str:
    if shown.replay and shown.replay.recording.queue_order == "own":
        return (
            f"{length:,} offered and not expanded, in the order that your code goes on to take. "
            "Here g is the cheapest way offered, whether or not your code kept it"
        )
    caption = f"{length:,} in the open list"
    if shown.replay and shown.replay.recording.heading.any():
        caption += ". With a turn cost, a cell waits once for each way of entering it"
    if shown.setup.algorithm == "bidirectional":
        caption += (
            ". Here h is the average potential: half of the estimate to where a search is going, "
            "less half of that to where it began. It is negative past halfway"
        )
    if shown.setup.algorithm == "dstar-lite" and any(
        row.f - row.g - row.h > ROUNDING * row.f for row in head
    ):
        caption += ". Here f also counts k_m, which grows as the start moves"
    return caption
