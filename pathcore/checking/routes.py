"""`check_path`: what a route from anywhere costs, if it is legal."""

from collections.abc import Iterable
from typing import Any

from pathcore.api.pathfinder import Pathfinder
from pathcore.core.headings import count_turns
from pathcore.core.options import check_names
from pathcore.core.routes import cells_of, checked_route
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid
from pathcore.world.movement import GRAPH_OPTIONS

OPTIONS_OF_A_ROUTE = (*GRAPH_OPTIONS, "turn_cost")


def check_path(
    grid: Grid, cells: Iterable[Cell], diagonals: str | None = None, **options: Any
) -> float:
    """The cost of a chain of cells, or an InputError that names its first bad step.

    The `options` are those that decide which steps are legal, and what they cost.

    >>> check_path(Grid.from_text(".~\\n.."), [(0, 0), (1, 0), (1, 1)], diagonals="never")
    4.0
    """
    check_names(options, OPTIONS_OF_A_ROUTE)
    finder, cells = Pathfinder(grid, "dijkstra", diagonals=diagonals, **options), cells_of(cells)
    graph = finder.current_graph(mover=cells[0])
    path = checked_route(graph, cells)
    return graph.path_cost(path) + finder.options.turn_cost * count_turns(graph, path)
