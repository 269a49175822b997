"""Does what the page asks, as a generator of replies with a None at each chance to pause.

Whatever the first answer does not need is imported when it is first wanted.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pathcore import Grid, InputError, Stats
from pathcore.core.slices import Slices
from pathcore.formats.scene import Scene
from workbench.model.search.messages import Animate, Done, Generate, Solve, Tabulate, Time
from workbench.worker.host import Host
from workbench.worker.runs import Run
from workbench.worker.solving import Solving


class Engine:
    """Keeps one grid and its finders, so that tables are repaired between requests, not rebuilt."""

    def __init__(self, host: Host | None = None) -> None:
        self._host = host or Host()
        self._solving = Solving(Grid(1, 1), self._host)

    def run(self, request: Any) -> Iterator[object]:
        self._host.stats = Stats()
        try:
            match request:
                case None:  # the page only wants the last request dropped
                    pass
                case Solve():
                    scene = self._adopt(request.scene)
                    yield from self._solving.solve(request._replace(scene=scene))
                case Time():
                    run = Run(self._adopt(request.scene), request.setup, self._host)
                    yield Done(value=(yield from self._solving.untraced(run)))
                case Animate():
                    run = Run(request.scene, request.setup, self._host)
                    yield Done(value=(yield from _animate(run, request.kind)))
                case Tabulate():
                    yield from self._tabulate(self._adopt(request.scene), request)
                case Generate():
                    yield from _generate(request)
                case _:
                    yield Done(value=(yield from self._serve_code_view(request)))
        except InputError as error:
            yield Done(error.message)

    def _adopt(self, scene: Scene) -> Scene:
        grid = self._solving.grid
        if (scene.grid.bounds, scene.grid.tiling) == (grid.bounds, grid.tiling):
            grid.copy_from(scene.grid)
        else:
            self._solving = Solving(scene.grid, self._host)
        return replace(scene, world=self._solving.grid)

    def _tabulate(self, scene: Scene, request: Tabulate) -> Iterator[object]:
        from pathcore.api.comparison import Row, row_of

        optima: dict[str, float] = {}
        for setup in request.setups:
            try:
                run = Run(scene, setup, self._host)
                if (question := repr(run.question)) not in optima:
                    optima[question] = (yield from self._solving.best(run)).cost
                asked = scene.grid, scene.start, scene.goals, run.method, run.options
                yield (yield from run.supervised(row_of(*asked, optima[question])))
            except InputError as error:
                yield Row(setup.algorithm, "error", reason=error.message)

    def _serve_code_view(self, request: Any) -> Slices[object]:
        from workbench.model.code.messages import Watch

        if isinstance(request, Watch):
            from workbench.worker.lines import lines_of

            return lines_of(request, Run(request.scene, request.setup, self._host))
        from workbench.worker.checking import check

        return check(request, self._host)


def _animate(run: Run, kind: str) -> Slices[bytes]:
    from pathcore.api.drawing.picture import draw

    result = yield from run.supervised(run.search(run.finder(run.scene.grid), trace=True).slices)
    picture = draw(run.scene, result, animate=True)
    yield None
    return picture.to_gif() if kind == "gif" else picture.to_svg().encode()


def _generate(request: Generate) -> Iterator[Scene | None]:
    from pathcore.formats.endpoints import distant_pair
    from pathcore.world.generators import generate

    grid = generate(*request)
    yield None
    yield Scene(grid, *distant_pair(grid), title=f"{request.name.title()} {request.seed}")
