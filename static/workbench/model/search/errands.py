"""Further runs of the active pane's search, which happen only when the user asks."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from workbench.model.search.errors import worded
from workbench.model.search.messages import Animate, Done, Time
from workbench.model.search.solver import Job

if TYPE_CHECKING:
    from workbench.model.session import Session


def time_search(session: "Session") -> None:
    shown = session.searches.active

    def receive(_: Time, done: Done) -> None:
        if done.value and shown and shown.assessment:
            shown.assessment = shown.assessment._replace(untraced=done.value)
            session.touch("measures")

    request = Time(session.scene, session.panes.setup(session.panes.active))
    session.searches.solver.add_errand("time", Job(lambda: request, receive))


def animate_search(session: "Session", kind: str, deliver: Callable[[bytes], object]) -> None:
    """Have it drawn, as a "gif" or an "svg"."""

    def receive(_: Animate, done: Done) -> None:
        if not done.error:
            deliver(done.value)
        elif done.error.code != "stopped":
            session.say(worded(done.error), is_error=True)

    request = Animate(session.scene, session.panes.setup(session.panes.active), kind)
    session.searches.solver.add_errand("animation", Job(lambda: request, receive))
