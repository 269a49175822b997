"""A scene: a map with everything that the user set up on it. Links and scene files hold one."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pathcore.tactics.units import Guard, Unit
from pathcore.world.cells import Cell
from pathcore.world.grid import Grid


@dataclass(frozen=True)
class Pane:
    """One more algorithm to run on the same map, for comparison."""

    algorithm: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Scene:
    grid: Grid
    start: Cell = (0, 0)
    goal: Cell = (0, 0)
    algorithm: str = "auto"
    # As for find_path, but never code, and never cells: those have the fields below.
    options: dict[str, Any] = field(default_factory=dict)
    title: str = ""

    more_goals: list[Cell] = field(default_factory=list)
    waypoints: list[Cell] = field(default_factory=list)  # for the `waypoints` algorithm
    blocked: list[Cell] = field(default_factory=list)
    extra_costs: dict[Cell, float] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    seen_cost: float = 5.0  # added to each cell that a guard watches

    # How the page shows it.
    mode: Literal["explore", "compare", "tactics"] = "explore"
    view: Literal["top", "quarter"] = "top"
    panes: list[Pane] = field(default_factory=list)  # up to three, beside the scene's own algorithm
    show_field: bool = False
    fog: bool = False
    lesson: str = ""
    step: int | None = None  # where playback is paused

    # What a reader decided or left out. These are for the user to read, and are not saved.
    notes: list[str] = field(default_factory=list)
