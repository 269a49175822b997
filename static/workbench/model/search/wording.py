"""Results as the page words them."""

import math

from pathcore import OPTIONS, Result, Status
from workbench.model.search.errors import algorithm_label, value_label
from workbench.model.search.messages import Setup
from workbench.model.search.panes import PANE_LETTERS, Pane
from workbench.model.search.shown import ShownSearch

NOTHING = "–"


def number(value: float) -> str:
    return f"{value:{'.2f' if abs(value) < 1e9 else '.3g'}}" if math.isfinite(value) else NOTHING


def plain(value: float) -> str:
    return number(value).removesuffix(".00")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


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


def cost_of(result: Result | None) -> str:
    if result is None or result.nodes:
        return NOTHING if result is None else number(result.cost)
    return "Gave up" if result.status is Status.GAVE_UP else "No path"


def title_of(setup: Setup) -> str:
    return setup.algorithm.title


def settings_of(setup: Setup) -> str:
    """The options that are set, as their controls show them."""
    parts = []
    for name, value in setup.options.items():
        label = OPTIONS[name].label.lower()
        if isinstance(value, bool):
            parts.append(label if value else f"{label}: off")
        else:
            shown = value_label(value)
            parts.append(f"{label}{':' * isinstance(value, str)} {shown[:1].lower()}{shown[1:]}")
    return ", ".join(parts + ["your heuristic"] * bool(setup.expression))


def pane_heading(index: int, pane: Pane) -> tuple[str, str]:
    """What a pane runs, and how it did."""
    shown = pane.shown
    setup = shown.setup if shown else pane.setup
    title = ", ".join(filter(None, (title_of(setup), settings_of(setup))))
    title = f"{PANE_LETTERS[index]} · {title}"
    if shown is None:
        return title, "…"
    if error := shown.searched.error:
        status = {"not-run": "not run yet", "stopped": "stopped"}.get(error.code)
        return title, status or ("has an error" if setup.has_code else "cannot search this scene")
    cost = cost_of(shown.result) + f" ({percent(shown.gap)})" * bool(shown.gap)
    return title, cost + ("" if shown.expanded is None else f" · {shown.expanded:,} expanded")


def details(shown: ShownSearch, node_count: int) -> dict[str, str]:
    """The counts that are particular to this run, the most telling first."""
    if (result := shown.result) is None:
        return {}
    stats, lines = result.stats, {}
    if shown.searched.repaired and shown.setup.algorithm.textbook:
        stats = shown.searched.repaired
        lines["expanded by the repair"] = f"{stats.expanded:,}"
    elif shown.expanded not in (None, stats.expanded):
        lines["expanded with tables kept"] = f"{stats.expanded:,}"
    if result.method != result.algorithm:
        lines["method chosen"] = algorithm_label(result.method)
    counts = {"cells scanned": stats.scanned, "sight checks": stats.sight_checks}
    counts = {label: count for label, count in counts.items() if count} | stats.details
    if shown.replay and (changes := shown.replay.recording.changes):
        boxes = changes.coordinates
        lines[changes.label] = f"{len(boxes):,}"
        lines["work saved on a full build"] = f"{1 - boxes[:, 2] @ boxes[:, 3] / node_count:.1%}"
        counts.pop("clusters rebuilt", None)  # by the stroke's last search alone
    lines |= {label: f"{count:,}" for label, count in counts.items()}
    if stats.build_seconds:
        lines["time building tables"] = duration(stats.build_seconds)
    return lines


def heuristic_note(shown: ShownSearch | None) -> tuple[str, bool]:
    """What there is to say of a typed heuristic, and whether it is bad news."""
    if shown and (error := shown.searched.error) and error.code == "heuristic-error":
        return error, True
    if not shown or shown.overestimates is None:
        text = "A Python expression in dx and dy, the distances to the goal on each axis."
        is_empty = bool(shown and not shown.setup.expression)
        return text + " Until you type one, the usual heuristic is used." * is_empty, False
    count = int(shown.overestimates.sum())
    gap = None if shown.result and shown.result.any_angle else shown.gap  # to another kind of route
    text = "It never overestimates on this map, so it is admissible here."
    if count:
        text = f"It overestimates at {counted(count, 'flagged cell')}, so it is not admissible."
    weight = shown.setup.options.get("weight", 1)
    if gap is not None and gap > 0:
        text += f" The path is not optimal: {percent(gap)}."
        text += f" The weight of {weight:g} is the cause." * (weight > 1 and not count)
    elif gap is not None:
        text += f" The path is {'still ' * bool(count)}optimal."
    return text, bool(count)
