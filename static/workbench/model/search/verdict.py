"""What the page says when a search gives no route."""

import math

from pathcore import Status
from workbench.model.search.errors import worded
from workbench.model.search.wording import counted
from workbench.model.session import Session


def verdict(session: Session) -> str:
    """Why the active pane has no route, or less of one than was asked for. Empty if all is well."""
    shown, unit = session.searches.active, session.searches.walker
    if shown is None:
        return ""
    if shown.result is None:
        error = shown.searched.error
        if not (error and shown.setup.program) or session.code.is_shown:
            return ""
        return f"{worded(error).rstrip('.')}. “Show the code” is in More options."
    result, text = shown.result, worded(shown.result.reason)
    optimum = shown.assessment.optimum if shown.assessment else None
    if result.status is Status.START_BLOCKED:
        text = "The unit is walled over." if unit else f"{text} Drag it to open ground."
    elif shown.setup.program and result.status is Status.UNREACHABLE:
        text = "Your search found no route."
        if optimum is not None:
            is_right = optimum == math.inf
            text += " There is none." if is_right else f" There is one, costing {optimum:.2f}."
    elif result.status is Status.GAVE_UP and optimum is not None:
        is_none = optimum == math.inf
        text += " In fact there is none." if is_none else f" In fact one costs {optimum:.2f}."
    elif text and unit and session.scene.fog:
        text += " That is as far as the unit knows."
    if shown.searched.reachable is not None:
        # The field's colours hide the tint, and a replay shows it only at its end.
        is_tinted = not (session.scene.show_field or shown.overestimates is not None)
        is_tinted &= not shown.replay or shown.replay.is_finished
        nodes = counted(int(shown.searched.reachable.sum()), session.scene.world.noun)
        text += f" The {nodes} tinted green" if is_tinted else f" Only {nodes}"
        text += " can be reached."
    return text
