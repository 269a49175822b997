"""One pane's setup, made ready to run on a scene."""

from typing import Any, TypeVar

from pathcore import OPTIONS, InputError, Pathfinder, Search
from pathcore.core.problem import SearchFunction
from pathcore.core.slices import Slices
from pathcore.formats.scene import Pane, Scene
from pathcore.world.world import World
from workbench.model.search.messages import Setup
from workbench.worker.host import Host

T = TypeVar("T")


class Run:
    def __init__(self, scene: Scene, setup: Setup, host: Host) -> None:
        """Raises InputError if the user's code does not compile, or is not to run."""
        if held := setup.held or (setup.program and setup.program.held):
            raise InputError.of(held)
        self.scene, self.setup, self._host = scene, setup, host
        self.options = scene.search_options(Pane(setup.algorithm.name, setup.options))
        self.method: str | SearchFunction = setup.algorithm.name  # as the library takes it
        self._supervisor = None
        if setup.expression:
            from workbench.worker.expressions import heuristic_from

            self.options["heuristic"] = heuristic_from(setup.expression)
        if setup.program:
            from workbench.worker.programs import Supervisor

            self._supervisor = Supervisor(setup.program, host, scene.world.node_count)
            self.method = self._supervisor.search

    @property
    def printed(self) -> str:
        return self._supervisor.printed if self._supervisor else ""

    @property
    def question(self) -> dict[str, Any]:
        """The options that define the optimum, without those that belong to one method."""
        return {name: value for name, value in self.options.items() if not OPTIONS[name].of_method}

    @property
    def fixed_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if not OPTIONS[name].per_query}

    @property
    def query_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if OPTIONS[name].per_query}

    def finder(self, world: World) -> Pathfinder:
        return Pathfinder(world, self.method, **self.fixed_options)

    def search(self, finder: Pathfinder, trace: bool = False) -> Search:
        search = finder.search(
            self.scene.start, self.scene.goals, trace=trace, **self.query_options
        )
        self._host.stats = search.stats
        return search

    def supervised(self, work: Slices[T]) -> Slices[T]:
        """For whatever may call the user's own search."""
        supervisor = self._supervisor
        return supervisor.watching(supervisor.loaded_first(work)) if supervisor else work
