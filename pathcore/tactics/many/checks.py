"""The checks on units that plans and crowds share."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from pathcore.errors import InputError, UnsupportedError
from pathcore.world.cells import Cell
from pathcore.world.graph import GridGraph


def check_apart(cells: Iterable[Cell], role: str) -> None:
    for cell, count in Counter(cells).most_common(1):
        if count > 1:
            raise InputError(
                "shared-cell",
                "{count} units have the {role} {cell}, and a cell holds only one.",
                count=count,
                role=role,
                cell=cell,
            )


def check_on_map(cells: ArrayLike, width: int, height: int) -> None:
    rows = np.reshape(cells, (-1, 2))
    if (is_outside := ((rows < 0) | (rows >= (width, height))).any(axis=1)).any():
        cell = tuple(rows[is_outside][0].tolist())
        raise InputError("unit-outside", "The unit at {cell} is outside the map.", cell=cell)


def check_one_cell_each(graph: GridGraph) -> None:
    if graph.size > 1:
        raise UnsupportedError(
            "big-units-in-crowd",
            "Units that avoid each other take one cell each. Leave out {option}.",
            option="size",
        )
