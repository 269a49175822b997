"""A scene: a world with all that the user set up on it. Links and scene files hold one."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pathcore.api.pathfinder import find_path
from pathcore.core.result import Result
from pathcore.formats.placement import Placement
from pathcore.tactics.units import Guard, Unit
from pathcore.world.cells import Cell, Point
from pathcore.world.grid import Grid, checked_grid
from pathcore.world.world import World

Mode = Literal["explore", "compare", "tactics"]


@dataclass(frozen=True)
class Pane:
    """One more algorithm to run on the same map, for comparison."""

    algorithm: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Scene:
    world: World
    start: Any = (0, 0)
    goal: Any = (0, 0)
    algorithm: str = "auto"
    # As for find_path, but never code, and never cells: those have the fields below.
    options: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    caption: str = ""  # plain text, shown under the map
    placement: Placement = field(default_factory=Placement)  # in the level's own pixels

    more_goals: list[Any] = field(default_factory=list)
    graph_text: str = ""  # of a graph: as it was typed, with its comments and any mistakes

    # What stands on a grid.
    waypoints: list[Cell] = field(default_factory=list)  # for the `waypoints` algorithm
    blocked: list[Cell] = field(default_factory=list)
    extra_costs: dict[Cell, float] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    seen_cost: float = 5.0  # added to each cell that a guard watches

    # How the page shows it.
    mode: Mode = "explore"
    view: Literal["top", "quarter"] = "top"
    panes: list[Pane] = field(default_factory=list)  # up to three, beside the scene's own algorithm
    show_field: bool = False
    fog: bool = False
    show_axes: bool = False
    show_tree: bool = False
    predict: bool = False  # the reader is asked for each node that will be expanded
    lesson: str = ""
    step: int | None = None  # where playback is paused

    # What a reader decided or left out. These are for the user to read, and are not saved.
    notes: list[str] = field(default_factory=list)

    @property
    def grid(self) -> Grid:
        return checked_grid(self.world)

    @property
    def goals(self) -> list[Any]:
        return [self.goal, *self.more_goals]

    @property
    def visible_pieces(self) -> list[Unit | Guard]:
        """Guards bear on the route in every mode. Units matter only in tactics."""
        return [*self.guards, *self.units * (self.mode == "tactics")]

    def _repr_svg_(self) -> str:
        """How a notebook shows it."""
        from pathcore.api.drawing.picture import draw

        return draw(self).to_svg()

    def to_cell(self, point: Point) -> Cell:
        """The cell under a point in the level's own pixels. It may lie outside the map."""
        return self.placement.to_cell(point)

    def to_world(self, cell: Point) -> Point:
        """The centre of a cell, or any waypoint, in the level's own pixels."""
        return self.placement.to_world(cell)

    def search_options(self, pane: Pane | None = None) -> dict[str, Any]:
        """Everything for find_path's `**options`, for the scene's own algorithm or a pane's."""
        pane = pane or Pane(self.algorithm, self.options)
        options = dict(pane.options)
        extra_costs: dict[Cell, float] = {}
        if self.guards:  # most scenes have none, and the page starts sooner without sight's modules
            from pathcore.tactics.stealth import watch_costs

            extra_costs = watch_costs(self.grid, self.guards, self.seen_cost)
        for cell, extra in self.extra_costs.items():
            extra_costs[cell] = extra_costs.get(cell, 0.0) + extra
        if extra_costs:
            options["extra_costs"] = extra_costs
        if self.blocked:
            options["blocked"] = list(self.blocked)
        if self.waypoints and pane.algorithm == "waypoints":
            options["waypoints"] = list(self.waypoints)
        return options

    def solve(self, **options: Any) -> Result:
        """Run the search that the page would. `options` go on top of the scene's."""
        chosen = self.search_options() | options
        return find_path(self.world, self.start, self.goals, self.algorithm, **chosen)
