"""The table that exams ask for: at each step, the node expanded and the open list after it."""

import csv
import io
import math
import re
from typing import Any, NamedTuple

import numpy as np

from pathcore.core.events import EXPAND, RELAX
from pathcore.core.recording import Recording
from pathcore.core.replay import Facts, Replay
from pathcore.errors import InputError
from pathcore.world.world import label_of

MOST_STEPS, MOST_ENTRIES = 2_000, 200_000
HEADINGS = "Step", "Expanded", "Open list"


class Step(NamedTuple):
    step: int  # from 1
    expanded: Any
    open: list[Facts]  # in the order in which they would be taken


class StepTable(list[Step]):
    """The rows, which show as a table in a notebook."""

    @classmethod
    def of(cls, recording: Recording) -> "StepTable":
        firsts, is_queued = recording.ends[:-1], recording.kind <= RELAX
        stays = np.searchsorted(firsts, recording.leaves_queue_at[is_queued])
        entries = (stays - np.searchsorted(firsts, np.flatnonzero(is_queued))).sum()
        if recording.steps > MOST_STEPS or (
            entries > MOST_ENTRIES and not any(p.fresh for p in recording.phases)
        ):
            raise InputError(
                "table-too-large",
                "This search is too long for a table, which holds up to {steps:,} steps and "
                "{entries:,} entries of the open list. Try a smaller map, or an expansion limit.",
                steps=MOST_STEPS,
                entries=MOST_ENTRIES,
            )
        replay, table = Replay(recording), cls()
        for step in (np.flatnonzero(recording.kind[firsts] == EXPAND) + 1).tolist():
            replay.wind(step)
            node = recording.numbering.node(recording.node.item(firsts[step - 1]))
            table.append(Step(len(table) + 1, node, replay.queue(MOST_ENTRIES)[0]))
        return table

    def to_markdown(self) -> str:
        rows = [[re.sub(r"([\\|*_`<\[&])", r"\\\1", text) for text in row] for row in self._texts()]
        return "".join(f"| {' | '.join(row)} |\n" for row in (HEADINGS, ["---"] * 3, *rows))

    def to_csv(self) -> str:
        text = io.StringIO()
        rows = (map(as_spreadsheet_text, row) for row in self._texts())
        csv.writer(text, lineterminator="\n").writerows([HEADINGS, *rows])
        return text.getvalue()

    _repr_markdown_ = __str__ = to_markdown

    def _texts(self) -> list[list[str]]:
        return [
            [str(step), label_of(node), ", ".join(map(_entry_text, waiting))]
            for step, node, waiting in self
        ]


def as_spreadsheet_text(cell: str) -> str:
    """A spreadsheet must not take a user's name or message for a formula."""
    is_number = re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", cell)
    return (
        f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) and not is_number else cell
    )


def _entry_text(facts: Facts) -> str:
    values = zip("ghf", (facts.g, facts.h, facts.f), strict=True)
    known = ", ".join(f"{name}={value:.6g}" for name, value in values if math.isfinite(value))
    return label_of(facts.node) + f" ({known})" * bool(known)
