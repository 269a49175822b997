"""Pathfinding in pure Python.

>>> import pathcore
>>> grid = pathcore.Grid.from_text("S.#.\\n.~#.\\n...G")
>>> pathcore.find_path(grid, (0, 0), (3, 2), diagonals="never").waypoints
[(0, 0), (0, 2), (3, 2)]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pathcore.api.catalogue import ALGORITHMS
from pathcore.api.comparison import compare
from pathcore.api.field import DistanceField, distance_field
from pathcore.api.pathfinder import Pathfinder, find_path
from pathcore.api.slicing import Search
from pathcore.core.algorithm import Algorithm
from pathcore.core.grid_problem import GridProblem
from pathcore.core.options import OPTIONS
from pathcore.core.problem import Problem, route_to
from pathcore.core.result import Result, Stats, Status
from pathcore.core.trace import Event, Trace
from pathcore.errors import InputError, Message, UnsupportedError
from pathcore.formats.scene import Scene
from pathcore.geometry.sight import line_of_sight
from pathcore.geometry.vision import can_see, visible_cells
from pathcore.tactics.attacks import attack_range
from pathcore.tactics.placing import nearest_open
from pathcore.tactics.ranges import MovementRange, movement_range, unit_range
from pathcore.tactics.stealth import watch_costs, watched_cells
from pathcore.tactics.units import Guard, Unit
from pathcore.tactics.walking import Walk
from pathcore.world.generators import generate
from pathcore.world.grid import Grid
from pathcore.world.step_rules import Fence, Portal
from pathcore.world.terrain import MovementType, Terrain

__version__ = "0.2.0"

# The page needs none of these for its first answer, so each is imported when it is first used.
_IMPORTED_LATER = {
    "pathcore.api.drawing.picture": ("Picture", "draw"),
    "pathcore.api.graphs": ("GraphResult", "find_graph_path"),
    "pathcore.api.polygons": ("PolygonMap", "find_polygon_path"),
    "pathcore.checking.routes": ("check_path",),
    "pathcore.checking.searches": ("Report", "check_search"),
    "pathcore.tactics.many.crowd": ("Crowd",),
    "pathcore.tactics.many.plan": ("Plan", "find_paths"),
    "pathcore.formats.loading": ("load",),
    "pathcore.formats.notes": ("MapWarning", "UndecidedError"),
}

if TYPE_CHECKING:
    from pathcore.api.drawing.picture import Picture, draw
    from pathcore.api.graphs import GraphResult, find_graph_path
    from pathcore.api.polygons import PolygonMap, find_polygon_path
    from pathcore.checking.routes import check_path
    from pathcore.checking.searches import Report, check_search
    from pathcore.formats.loading import load
    from pathcore.formats.notes import MapWarning, UndecidedError
    from pathcore.tactics.many.crowd import Crowd
    from pathcore.tactics.many.plan import Plan, find_paths
else:

    def __getattr__(name: str) -> object:
        for module, names in _IMPORTED_LATER.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'pathcore' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

    # A notebook shows a grid as its picture. Drawing is built on Grid, so the two meet only here.
    Grid._repr_svg_ = lambda grid: __getattr__("draw")(grid).to_svg()


__all__ = [
    "ALGORITHMS",
    "OPTIONS",
    "Algorithm",
    "Crowd",
    "DistanceField",
    "Event",
    "Fence",
    "GraphResult",
    "Grid",
    "GridProblem",
    "Guard",
    "InputError",
    "MapWarning",
    "Message",
    "MovementRange",
    "MovementType",
    "Pathfinder",
    "Picture",
    "Plan",
    "PolygonMap",
    "Portal",
    "Problem",
    "Report",
    "Result",
    "Scene",
    "Search",
    "Stats",
    "Status",
    "Terrain",
    "Trace",
    "UndecidedError",
    "Unit",
    "UnsupportedError",
    "Walk",
    "attack_range",
    "can_see",
    "check_path",
    "check_search",
    "compare",
    "distance_field",
    "draw",
    "find_graph_path",
    "find_path",
    "find_paths",
    "find_polygon_path",
    "generate",
    "line_of_sight",
    "load",
    "movement_range",
    "nearest_open",
    "route_to",
    "unit_range",
    "visible_cells",
    "watch_costs",
    "watched_cells",
]
