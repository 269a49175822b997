"""One pane's setup, made ready to run on a scene."""

from typing import Any, TypeVar

from pathcore import OPTIONS, Grid, InputError, Pathfinder, Search
from pathcore.api.catalogue import algorithm_named
from pathcore.core.problem import SearchFunction
from pathcore.core.slices import Slices
from pathcore.formats.scene import Pane, Scene
from pathcore.world.movement import GRAPH_OPTIONS
from workbench.model.search.messages import Setup
from workbench.worker.host import Host

T = TypeVar("T")


class Run:
    def __init__(self, scene: Scene, setup: Setup, host: Host) -> None:
        """Raises InputError if the user's code does not compile, or is not to run."""
        self.scene, self.setup, self._host = scene, setup, host
        self.options = scene.search_options(Pane(setup.algorithm, setup.options))
        self.method: str | SearchFunction = setup.algorithm  # as the library takes it
        self._supervisor = None
        if setup.expression:
            from workbench.worker.expressions import heuristic_from

            self.options["heuristic"] = heuristic_from(setup.expression)
        if setup.program:
            from workbench.worker.programs import Supervisor

            if setup.program.held:
                raise InputError.of(setup.program.held)
            self._supervisor = Supervisor(setup.program, host, scene.grid.kinds.size)
            self.method = self._supervisor.search
        self.algorithm = algorithm_named(self.method)

    @property
    def printed(self) -> str:
        return self._supervisor.printed if self._supervisor else ""

    @property
    def question(self) -> dict[str, Any]:
        """The options that define the optimum, without those that belong to one method."""
        return {name: value for name, value in self.options.items() if not OPTIONS[name].of_method}

    @property
    def graph_options(self) -> dict[str, Any]:
        return graph_options(self.options)

    @property
    def fixed_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if not OPTIONS[name].per_query}

    def finder(self, grid: Grid) -> Pathfinder:
        return Pathfinder(grid, self.method, **self.fixed_options)

    def search(self, finder: Pathfinder, trace: bool = False) -> Search:
        each = {name: value for name, value in self.options.items() if OPTIONS[name].per_query}
        search = finder.search(self.scene.start, self.scene.goals, trace=trace, **each)
        self._host.stats = search.stats
        return search

    def supervised(self, work: Slices[T]) -> Slices[T]:
        """For whatever may call the user's own search."""
        supervisor = self._supervisor
        return supervisor.watching(supervisor.loaded_first(work)) if supervisor else work


def graph_options(options: dict[str, Any]) -> dict[str, Any]:
    """The options that decide where a unit can step, and at what cost."""
    return {name: options[name] for name in GRAPH_OPTIONS if name in options}
