"""Files that need a pane's search to be run again."""

from pathcore import Result, Scene
from pathcore.api.drawing.picture import draw
from pathcore.core.slices import Slices
from pathcore.formats.export import EXPORTS
from workbench.model.search.messages import Setup
from workbench.worker.host import Host
from workbench.worker.runs import Run


def picture(
    host: Host, scene: Scene, setup: Setup, kind: str, how: dict[str, object]
) -> Slices[bytes]:
    """As a "gif" or an "svg". `how` is for `draw`."""
    drawn = draw(scene, (yield from _traced(host, scene, setup)), **how)  # type: ignore[arg-type]
    yield None
    return drawn.to_gif(host.lettered) if kind == "gif" else drawn.to_svg().encode()


def steps(host: Host, scene: Scene, setup: Setup, export: str) -> Slices[bytes]:
    return EXPORTS[export].write(scene, (yield from _traced(host, scene, setup))).text.encode()


def _traced(host: Host, scene: Scene, setup: Setup) -> Slices[Result]:
    run = Run(scene, setup, host)
    return run.supervised(run.search(run.finder(scene.world), trace=True).slices)
