"""What the Code view shows at this moment: which text, which line, and what to say beneath it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pathcore.core.replay import Replay
from workbench.model.code import sources
from workbench.model.code.messages import Checked, Variables
from workbench.model.search.errors import CODE_ERRORS, algorithm_label, worded
from workbench.model.session import Session


class Listing(NamedTuple):
    file: str  # inside the library, or empty for the user's own
    text: str
    top_line: int  # where to begin reading
    line: int = 0  # the marked one, if any is
    mark: Literal["running", "phase", "error"] = "running"
    variables: Variables = ()


class Report(NamedTuple):
    tone: Literal["good", "bad", "plain"]
    heading: str
    text: str
    hint: str = ""


class PhaseShown(NamedTuple):
    name: str
    function: str
    step: int  # that begins it
    is_current: bool


def listing(session: Session) -> Listing:
    own, shown, moment = session.code.own, session.searches.active, session.code.stepper.moment
    if own:
        top = sources.line_of("search", own.text) if session.scene.lesson else 1
        page = Listing("", own.text, top)
        error = shown.searched.error if shown else None
        if own.is_edited:
            return page
        if error and "line" in error.fields and not session.code.stepper.place:
            failure = _failure_shown(session)
            line = (failure and failure.line) or error.fields["line"]
            variables = error.fields.get("variables", ())
            return page._replace(line=line, mark="error", variables=variables)
    elif moment:
        page = Listing(moment.file, sources.library_text(moment.file), max(moment.line - 3, 1))
    else:
        phase = None
        if shown and shown.replay and shown.replay.phase is not None:
            phase = shown.replay.recording.phases[shown.replay.phase].function
        file, line = sources.place_of(phase or sources.entry_point(session.panes.current.linked))
        return Listing(file, sources.library_text(file), line, line * bool(phase), "phase")
    return page._replace(line=moment.line, variables=moment.variables) if moment else page


def phases(replay: Replay) -> list[PhaseShown]:
    recording = replay.recording
    steps = recording.ends.searchsorted(recording.phase_starts).tolist()
    return [
        PhaseShown(
            algorithm_label(phase.name),
            phase.function.partition(":")[2],
            step + 1,
            at == replay.phase,
        )
        for at, (phase, step) in enumerate(zip(recording.phases, steps, strict=True))
    ]


def position(session: Session) -> str:
    """Where stepping has got to."""
    stepper, own = session.code.stepper, session.code.own
    if own and own.is_edited:
        return "Press Run to step through this code."
    if session.searches.walker:
        return "Stop the walk to step through the code."
    if not stepper.place:
        is_playing = session.searches.playback.is_playing
        return "" if not stepper.replay else "Playing." if is_playing else "At the end."
    step, index = stepper.place
    if not (stepper.lines and stepper.moment):
        return f"Step {step + 1}"
    count = f"{len(stepper.lines.moments):,}{' or more' * stepper.lines.is_cut}"
    within = f", in {stepper.moment.calls[-1]}" * (len(stepper.moment.calls) > 1)
    return f"Step {step + 1}: {index} of {count} lines{within}"


def reports(session: Session) -> list[Report]:
    """The verdict of Check, what went wrong in the last run, and what stepping leaves out."""
    said = [_verdict(session), _error_of_the_run(session), _cut_lines(session)]
    return [report for report in said if report]


def _verdict(session: Session) -> Report | None:
    checker = session.code.checker
    if checker.is_checking:
        return Report("plain", "Checking…", "It is being run on about a thousand small maps.")
    if not (checked := checker.checked):
        return None
    if checked.passed:
        return Report("good", "Passed", checked.message)
    is_elsewhere = bool(checked.counterexample and not session.code.way_back)
    where = " That was on another map. Press Check to see it again." * is_elsewhere
    return Report("bad", "Not yet", checked.message + where, checked.hint)


def _failure_shown(session: Session) -> Checked | None:
    """A failed check, if it is about the very run that is on show."""
    checker = session.code.checker
    if not (checked := checker.checked) or checked.passed:
        return None
    return checked if checker.is_on_counterexample or not checked.counterexample else None


def _error_of_the_run(session: Session) -> Report | None:
    shown = session.searches.active
    error = shown.searched.error if shown and session.code.own else None
    if not error or error.code not in (*CODE_ERRORS, "stuck") or _failure_shown(session):
        return None
    if error.code == "not-run":
        return Report("plain", "", error)
    line = error.fields.get("line")
    heading = f"Line {line}" if line else "Illegal route" if "route" in error.fields else "Error"
    return Report("bad", heading, worded(error))


def _cut_lines(session: Session) -> Report | None:
    lines = session.code.stepper.lines
    if not (lines and lines.is_cut):
        return None
    text = f"Only its first {len(lines.moments):,} lines are shown. Stepping skips the rest."
    return Report("plain", "This step is cut short.", text)


def aim_to_offer(session: Session) -> str:
    """What Check held the search to, beside its verdict. An exercise leaves no choice."""
    own = session.code.own
    is_offered = own and session.code.checker.checked and not session.code.exercise
    return own.promise.aim if own and is_offered else ""


def route_key(session: Session) -> dict[str, str]:
    """The routes that a counterexample shows, by their style."""
    shown = session.searches.active
    if not session.code.checker.best_route:
        return {}
    has_route = (shown and shown.result) or illegal_route(session)[0]
    return ({"yours": "Your route"} if has_route else {}) | {"best": "The best route"}


def illegal_route(session: Session) -> tuple[Sequence[Any], int | None]:
    """The route that the active pane's code gave, and the node that its first bad step leaves."""
    shown = session.searches.active
    error = shown.searched.error if shown else None
    if not (shown and error and error.code == "illegal-route"):
        return (), None
    if shown.replay and not shown.replay.is_finished:
        return (), None
    nodes, step = error.fields["route"], error.fields["step"]
    return nodes, step if error.fields["fault"] == "wrong-end" else max(step - 1, 0)
