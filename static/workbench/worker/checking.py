"""Check, for a user's search: the library's `check_search`, and an exercise's own demand."""

from pathcore import InputError, Pathfinder
from pathcore.checking.faults import Optimal
from pathcore.checking.searches import checking
from pathcore.core.slices import Slices
from pathcore.errors import Message
from workbench.model.code.messages import Check, Checked
from workbench.worker.host import Host
from workbench.worker.programs import Supervisor

OPTIMAL: dict[str, Optimal] = {"cheapest": True, "steps": "steps", "any": False}
GUIDED_SHARE = 0.75  # of Dijkstra's expansions


def check(request: Check, host: Host) -> Slices[Checked]:
    try:
        supervisor = Supervisor(request.program, host, 0)
        return (yield from supervisor.watching(_check(request, supervisor)))
    except InputError as error:
        return Checked(False, error.message)


def _check(request: Check, supervisor: Supervisor) -> Slices[Checked]:
    search = supervisor.load(keeps_ticking=False)  # the library counts its lines instead
    report = yield from checking(search, OPTIMAL[request.aim])
    if report.passed and (scene := request.guided_on):
        ends = scene.start, scene.goal
        own = Pathfinder(scene.grid, supervisor.search).find(*ends).stats.expanded
        blind = Pathfinder(scene.grid, "dijkstra").find(*ends).stats.expanded
        if own > blind * GUIDED_SHARE:
            text = (
                "Its routes are right, but on the exercise's map it expands {own} cells, and "
                "Dijkstra's algorithm expands {blind}. Order the open list by g + h."
            )
            return Checked(False, Message("unguided", text, own=own, blind=blind))
    # A message's fields may be the user's own objects, which cannot be sent.
    message = Message(report.message.code, "{text}", text=str(report.message))
    return Checked(report.passed, message, report.counterexample, tuple(report.best))
