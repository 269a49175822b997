"""Does what the page asks, as a generator of replies with a None at each chance to pause.

Whatever the first answer does not need is imported when it is first wanted.
"""

from collections.abc import Iterator
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from pathcore import Graph, InputError, Stats
from pathcore.formats.scene import Scene
from workbench.model.search.messages import Call, Done, Solve, Tabulate, Time
from workbench.worker.host import Host
from workbench.worker.runs import Run
from workbench.worker.solving import Solving


class Engine:
    """Keeps one world and its finders, so that their tables outlast a request."""

    def __init__(self, host: Host | None = None) -> None:
        self._host = host or Host()
        self._solving = Solving(Graph(), self._host)

    def run(self, request: Any) -> Iterator[object]:
        """A request of None only ends the one before."""
        self._host.stats = Stats()
        try:
            match request:
                case Solve():
                    scene = self._adopt(request.scene)
                    yield from self._solving.solve(request._replace(scene=scene))
                case Time():
                    run = Run(self._adopt(request.scene), request.setup, self._host)
                    yield Done(value=(yield from self._solving.untraced(run)))
                case Tabulate():
                    yield from self._tabulate(self._adopt(request.scene), request)
                case Call(function, arguments):
                    yield Done(value=(yield from resolve_name(function)(self._host, *arguments)))
        except InputError as error:
            yield Done(error.message)

    def _adopt(self, scene: Scene) -> Scene:
        if self._solving.world.can_copy_from(scene.world):
            self._solving.world.copy_from(scene.world)
        else:
            self._solving = Solving(scene.world, self._host)
        return replace(scene, world=self._solving.world)

    def _tabulate(self, scene: Scene, request: Tabulate) -> Iterator[object]:
        from pathcore.api.comparison import Row, row_of

        optima: dict[str, float] = {}
        for setup in request.setups:
            try:
                run = Run(scene, setup, self._host)
                if (question := repr(run.question)) not in optima:
                    optima[question] = (yield from self._solving.best(run)).cost
                asked = scene.world, scene.start, scene.goals, run.method, run.options
                yield (yield from run.supervised(row_of(*asked, optima[question])))
            except InputError as error:
                yield Row(setup.algorithm.name, "error", reason=error.message)
