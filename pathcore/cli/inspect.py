"""`pathcore inspect`: how a file was read, and the keys that a mapping takes."""

import argparse
from typing import Any

import numpy as np

from pathcore.cli.arguments import add_command
from pathcore.cli.drawing import draw
from pathcore.cli.output import Exit, print_table
from pathcore.cli.reading import open_map, reading_options, source_of
from pathcore.formats.loading import STORED
from pathcore.formats.mapping.features import MappingRow
from pathcore.formats.notes import Caution, printable


def add_parser(commands: Any) -> None:
    add_command(
        commands,
        "inspect",
        run,
        "Show how a map was read.\nList each layer, tile, symbol or colour, what it was taken "
        "as and why.",
        "level.tmx",
        'level.tmx --map "layer:Trees=wall" --map tile:desert:30=2.5',
    )


def run(args: argparse.Namespace) -> int:
    source = source_of(args)
    if source.kind not in STORED:  # first, as the list is most wanted when the map is undecided
        rows = source.survey(**reading_options(args)).rows()
        print_table(["key", "cells", "taken as", "why"], map(_row, rows), "<><<")
        print(flush=True)
    scene = open_map(args, source)
    grid = scene.grid
    counts = np.bincount(grid.kinds.ravel()).tolist()
    terrains = [
        f"{n:,} {printable(t.name)}" for t, n in zip(grid.terrains, counts, strict=False) if n
    ]
    print(draw(scene, []))
    print(f"{printable(scene.title) or 'The map'}: {grid.width} × {grid.height}, {grid.tiling}")
    print(f"Cells: {', '.join(terrains)}")
    for note in scene.notes:
        if not isinstance(note, Caution):
            print(note)
    return Exit.DONE


def _row(row: MappingRow) -> list[str]:
    taken_as = printable(str(row.taken_as or "-")) + "?" * row.is_undecided
    return [row.key, f"{row.cells:,}", taken_as, row.why]
