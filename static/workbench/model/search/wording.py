"""Results as the page words them."""

import math

from pathcore import ALGORITHMS, OPTIONS, Result, Scene, Status
from pathcore.api.comparison import gap_percent
from pathcore.formats.scene import Pane
from pathcore.world.cells import Cell
from workbench.model.search.replay import place
from workbench.model.search.shown import ShownSearch
from workbench.model.search.walking_unit import WalkingUnit
from workbench.model.session import Session

NOTHING = "–"
PANE_LETTERS = "ABCD"


def number(value: float) -> str:
    return f"{value:{'.2f' if abs(value) < 1e9 else '.3g'}}" if math.isfinite(value) else NOTHING


def duration(seconds: float) -> str:
    ms = seconds * 1000
    if ms >= 1000:
        return f"{seconds:.1f} s"
    return "< 0.1 ms" if ms < 0.1 else f"{ms:.{int(ms < 10)}f} ms"


def percent(gap: float | None) -> str:
    if gap is None:
        return NOTHING
    return (
        "0%"
        if gap == 0
        else f"{gap:+.{2 if abs(gap) < 1 else 1 if abs(gap) < 1000 else 0}f}%".replace("-", "−")
    )


def gap_of(shown: ShownSearch) -> float | None:
    result, assessment = shown.result, shown.assessment
    return gap_percent(result.cost, assessment.optimum) if result and assessment else None


def cost_of(result: Result | None) -> str:
    if result is None or result.cells:
        return number(result.cost if result else math.inf)
    return "Gave up" if result.status is Status.GAVE_UP else "No path"


def verdict(shown: ShownSearch, is_walking: bool = False) -> str:
    """Why there is no route, or less of one than was asked for. Empty if all is well."""
    result, assessment = shown.result, shown.assessment
    if result is None:
        return ""
    text = result.reason
    if result.status is Status.START_BLOCKED:
        text = "The unit is walled over." if is_walking else f"{text} Drag it to open ground."
    if result.status is Status.GAVE_UP and assessment:
        known = f"There is a path, costing {assessment.optimum:.2f}."
        text = text.replace("A path may still exist.", "")
        text += " " + (known if assessment.optimum < math.inf else "In fact there is no path.")
    if shown.searched.reachable is not None:
        text += f" The {shown.searched.reachable.sum():,} cells tinted green can be reached."
    return text


def details(shown: ShownSearch, cell_count: int) -> dict[str, str]:
    """The counts that are particular to this run, the most telling first."""
    if not (result := shown.result):
        return {}
    stats = result.stats
    lines = {"method chosen": result.method} if result.method != result.algorithm else {}
    counts = {"cells scanned": stats.scanned, "sight checks": stats.sight_checks}
    counts = {label: count for label, count in counts.items() if count} | stats.details
    if shown.replay and (changes := shown.replay.recording.changes):
        boxes = changes.coordinates
        lines[changes.label] = f"{len(boxes):,}"
        lines["work saved on a full build"] = f"{1 - boxes[:, 2] @ boxes[:, 3] / cell_count:.1%}"
        counts.pop("clusters rebuilt", None)  # by the stroke's last search alone
    lines |= {label: f"{count:,}" for label, count in counts.items()}
    if stats.build_seconds:
        lines["time building tables"] = duration(stats.build_seconds)
    return lines


def pane_heading(index: int, pane: Pane, shown: ShownSearch | None) -> tuple[str, str]:
    """What a pane runs, and how it did."""
    title = f"{PANE_LETTERS[index]} · {ALGORITHMS[pane.algorithm].title}"
    for name, value in pane.options.items():
        shown = f"{value:g}" if isinstance(value, float) else getattr(value, "name", value)
        title += f", {OPTIONS[name].label.lower()}" + f" {shown}" * (value is not True)
    if not shown or not shown.result:
        return title, "cannot search this scene" if shown else "…"
    gap = gap_of(shown)
    cost = cost_of(shown.result) + f" ({percent(gap)})" * bool(gap)
    return title, f"{cost} · {shown.result.stats.expanded:,} expanded"


def heuristic_note(shown: ShownSearch | None) -> tuple[str, bool]:
    """What there is to say of a typed heuristic, and whether it is bad news."""
    if shown and shown.searched.heuristic_error:
        return shown.searched.heuristic_error, True
    if not shown or not shown.assessment or shown.assessment.overestimates is None:
        return "A Python expression in dx and dy, the distances to the goal on each axis.", False
    count, gap = int(shown.assessment.overestimates.sum()), gap_of(shown)
    text = f"It overestimates at {count:,} flagged cell{'s' * (count != 1)}."
    text = text if count else "It never overestimates on this map."
    if gap is not None:
        optimal = f"The path is {'still ' * bool(count)}optimal."
        text += " " + (f"The path is not optimal: {percent(gap)}." if gap > 0 else optimal)
    return text, bool(count)


def journey_note(walking_unit: WalkingUnit | None, shown: ShownSearch | None, scene: Scene) -> str:
    if walking_unit is None:
        return "Send a unit along the route, and paint walls in its way."
    state = "Walking."
    if walking_unit.cell in scene.goals:
        cost = walking_unit.cost_so_far(scene)  # inf if its trail has since been walled over
        state = f"Arrived, at a cost of {cost:.2f}." if cost < math.inf else "Arrived."
    elif shown and shown.result and not shown.result.cells:
        state = "Cut off: it waits for a gap."
    if walking_unit.replans < 1:
        return f"{state} Nothing has needed repair yet."
    last, rival = walking_unit.last_repair
    return (
        f"{state} The last repair expanded {last:,} cells, where A* from buffers would expand "
        f"{rival:,}. In all: {walking_unit.repaired:,} against {walking_unit.from_scratch:,}."
    )


def cell_facts(session: Session, cell: Cell) -> tuple[str, str]:
    """A heading for the cell pointed at, and what is known of it at this step."""
    grid = session.scene.grid
    cost = grid.cost_at(cell)
    price = "impassable" if cost == math.inf else f"cost {cost:g}"
    facts = []
    shown = session.searches.shown.get(session.tools.hovered_pane)
    replay = shown.replay if shown else None
    if replay and (node := replay.node_at(cell)) is not None:
        if known := replay.facts(node):
            values = zip("ghf", (known.g, known.h, known.f), strict=True)
            facts.append(", ".join(f"{name} = {v:.2f}" for name, v in values if math.isfinite(v)))
            facts.append(f"Parent {place(known.parent)}" if known.parent else "")
        steps = [step for step in replay.expansion_steps(node) if step <= replay.step]
        waiting = "In the queue" if known else "Not reached" + " yet" * (not replay.is_finished)
        waiting *= bool(known) or cost < math.inf
        facts.append(f"Expanded at step {steps[-1]}" if steps else waiting)
    if session.scene.show_field and session.searches.field:
        to_goal = float(session.searches.field.costs[cell[1], cell[0]])
        facts.append(f"{to_goal:.2f} to the goal" if to_goal < math.inf else "No route to the goal")
    if session.tactics.range and cell in session.tactics.range:
        facts.append(f"Costs the selected unit {session.tactics.range[cell]:g} to reach")
    heading = f"{place(cell)} {grid.terrain_at(cell)}, {price}."
    return heading, " ".join(f"{fact}." for fact in facts if fact)
