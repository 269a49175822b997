"""What the inspector says of a node, and of the open list."""

import math
from typing import Any

from pathcore.core.replay import Facts, Replay
from pathcore.world.world import label_of
from workbench.model.search.shown import ShownSearch
from workbench.model.search.wording import number, plain

ARROWS = " ↑↗→↘↓↙←↖"  # by heading
ROUNDING = 1e-5  # of g and h, which a long search records in single precision


def search_facts(shown: ShownSearch | None, node: Any, is_passable: bool = True) -> list[str]:
    """What is known of a node at this step, in sentences without their full stops."""
    replay = shown.replay if shown else None
    if not (shown and replay) or (number := replay.recording.numbering.find(node)) is None:
        return []
    facts, is_hidden = [], replay.recording.queue_order == "own"  # the code keeps its own lists
    if known := replay.facts(number):
        values = zip("ghf", (known.g, known.h, known.f), strict=True)
        facts.append(", ".join(f"{name} = {plain(v)}" for name, v in values if math.isfinite(v)))
        if known.parent is not None:
            whence = "The cheapest way offered is from" if is_hidden else "Parent"
            facts.append(f"{whence} {label_of(known.parent)}")
    if steps := [step for step in replay.expansion_steps(number) if step <= replay.step]:
        facts.append(f"Expanded at step {steps[-1]}")
    elif known:
        facts.append("Offered to your code" if is_hidden else "In the open list")
    elif is_passable and shown.searched.is_repair:
        facts.append("Left alone by the repair")
    elif is_passable:
        facts.append("Not reached" + " yet" * (not replay.is_finished))
    return list(filter(None, facts))


def queue_heading(replay: Replay) -> str:
    """What is still queued when a search, or one phase of it, ends is never taken."""
    return "Next up" if replay.will_expand else "Left waiting"


def queue_rows(head: list[Facts], has_compass: bool) -> list[list[str]]:
    """Whole numbers have no decimals, unless others have. A hexagon's heading has no arrow."""
    figures = [list(map(number, (facts.g, facts.h, facts.f))) for facts in head]
    are_whole = not any("." in text.removesuffix(".00") for row in figures for text in row)
    return [
        [
            f"{label_of(facts.node)} {ARROWS[facts.heading * has_compass]}".strip(),
            *(text.removesuffix(".00" * are_whole) for text in row),
        ]
        for facts, row in zip(head, figures, strict=True)
    ]


def queue_caption(shown: ShownSearch, head: list[Facts], length: int) -> str:
    if shown.replay and shown.replay.recording.queue_order == "own":
        return (
            f"{length:,} offered and not expanded, in the order that your code goes on to take. "
            "Here g is the cheapest way offered, whether or not your code kept it"
        )
    caption = f"{length:,} in the open list"
    if shown.replay and shown.replay.recording.heading.any():
        caption += ". With a turn cost, a node waits once for each way of entering it"
    if shown.setup.method == "bidirectional":
        caption += (
            ". Here h is the average potential: half of the estimate to where a search is going, "
            "less half of that to where it began. It is negative past halfway"
        )
    if shown.setup.method == "dstar-lite" and any(
        row.f - row.g - row.h > ROUNDING * row.f for row in head
    ):
        caption += ". Here f also counts k_m, which grows as the start moves"
    return caption
