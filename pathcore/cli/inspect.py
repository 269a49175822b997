"""`pathcore inspect`: how a file was read, and for a Tiled map the keys that a mapping takes."""

import argparse
from typing import Any

import numpy as np

from pathcore.cli.arguments import add_command, mapping_of, open_map, source_of
from pathcore.cli.drawing import draw
from pathcore.cli.output import Exit, print_table
from pathcore.formats import tiled
from pathcore.formats.loading import kind_of
from pathcore.formats.notes import Caution, printable


def add_parser(commands: Any) -> None:
    add_command(
        commands,
        "inspect",
        run,
        "Show how a map was read.\nFor a Tiled map, list each layer and tile, what it was taken "
        "as and why.",
        "level.tmx",
        'level.tmx --map "layer:Trees=wall" --map tile:desert:30=2.5',
    )


def run(args: argparse.Namespace) -> int:
    source = source_of(args)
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

    if kind_of(source.name, source.data) == "tiled":
        level = tiled.parse(source.data, source.neighbours)
        rows = [
            [row.key, f"{row.cells:,}", printable(str(row.taken_as or "-")), row.why]
            for row in tiled.decisions(level, mapping_of(args))
        ]
        print()
        print_table(["key", "cells", "taken as", "why"], rows, "<><<")
    return Exit.DONE
