"""Pathfinding in pure Python.

>>> import pathcore
>>> grid = pathcore.Grid.from_text("S.#.\\n.~#.\\n...G")
>>> pathcore.find_path(grid, (0, 0), (3, 2), diagonals="never").waypoints
[(0, 0), (0, 2), (3, 2)]
"""

from importlib import import_module

from pathcore.world.grid import Grid
from pathcore.world.network import Graph

__version__ = "0.3.0"

# Each name is imported when it is first used, since the page pays for every module before its first
# answer. `__init__.pyi` says the same to type checkers.
_NAMES_IN = {
    "api.catalogue": "ALGORITHMS",
    "api.comparison": "compare",
    "api.drawing.picture": "Picture draw",
    "api.field": "DistanceField distance_field",
    "api.graphs": "GraphResult find_graph_path",
    "api.pathfinder": "Pathfinder find_path",
    "api.polygons": "PolygonMap find_polygon_path",
    "api.slicing": "Search",
    "checking.heuristics": "HeuristicReport check_heuristic",
    "checking.routes": "check_path",
    "checking.searches": "Report check_search",
    "core.algorithm": "Algorithm",
    "core.events": "Event",
    "core.grid_problem": "GridProblem",
    "core.options": "OPTIONS",
    "core.problem": "Problem route_to",
    "core.result": "Result Stats Status",
    "core.trace": "Trace",
    "errors": "InputError Message UnsupportedError",
    "formats.loading": "load load_polygons",
    "formats.notes": "MapWarning UndecidedError",
    "formats.scene": "Scene",
    "geometry.sight": "line_of_sight",
    "geometry.vision": "can_see visible_cells",
    "tactics.attacks": "attack_range",
    "tactics.many.crowd": "Crowd",
    "tactics.many.plan": "Plan find_paths",
    "tactics.placing": "nearest_open",
    "tactics.ranges": "MovementRange movement_range unit_range",
    "tactics.stealth": "watch_costs watched_cells",
    "tactics.units": "Guard Unit",
    "tactics.walking": "Walk",
    "world.generators": "generate",
    "world.grid": "Fence Grid Portal",
    "world.network": "Graph",
    "world.terrain": "MovementType Terrain",
}
_HOME_OF = {name: module for module, names in _NAMES_IN.items() for name in names.split()}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'pathcore' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"pathcore.{_HOME_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _picture_of(world: Grid | Graph) -> str:
    from pathcore.api.drawing.picture import draw

    return draw(world).to_svg()


# A notebook shows a world as its picture. Drawing is built on worlds, so the two meet only here.
Grid._repr_svg_ = Graph._repr_svg_ = _picture_of  # type: ignore[attr-defined]
