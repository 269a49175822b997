"""`pathcore inspect`: how a file was read, and the keys that a mapping takes."""

import argparse
from typing import Any

import numpy as np

from pathcore.checking.heuristics import check_heuristic
from pathcore.cli.arguments import add_command
from pathcore.cli.drawing import draw
from pathcore.cli.output import Exit, print_table
from pathcore.cli.reading import open_map, reading_options, source_of
from pathcore.errors import MOST_LISTED
from pathcore.formats.loading import STORED
from pathcore.formats.mapping.features import MappingRow
from pathcore.formats.notes import Caution, printable
from pathcore.formats.scene import Scene
from pathcore.world.network import Graph


def add_parser(commands: Any) -> None:
    add_command(
        commands,
        "inspect",
        run,
        "Show how a map was read.\nList each layer, tile, symbol or colour, what it was taken "
        "as and why. Of a graph, say whether its h is admissible and consistent.",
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
    print(_of_graph(scene, scene.world) if isinstance(scene.world, Graph) else _of_map(scene))
    for note in scene.notes:
        if not isinstance(note, Caution):
            print(note)
    return Exit.DONE


def _of_graph(scene: Scene, graph: Graph) -> str:
    name = printable(scene.title) or "The graph"
    lines = [f"{name}: {graph.node_count:,} nodes, {len(graph.edges):,} one-way edges"]
    if graph.heuristic:
        report = check_heuristic(graph, scene.goals)
        lines += [report.verdict, *report.faults[:MOST_LISTED]]
    return "\n".join(lines)


def _of_map(scene: Scene) -> str:
    grid = scene.grid
    counts = np.bincount(grid.kinds.ravel()).tolist()
    terrains = [
        f"{n:,} {printable(t.name)}" for t, n in zip(grid.terrains, counts, strict=False) if n
    ]
    size = f"{printable(scene.title) or 'The map'}: {grid.width} × {grid.height}, {grid.tiling}"
    return f"{draw(scene, [])}\n{size}\nCells: {', '.join(terrains)}"


def _row(row: MappingRow) -> list[str]:
    taken_as = printable(str(row.taken_as or "-")) + "?" * row.is_undecided
    return [row.key, f"{row.cells:,}", taken_as, row.why]
