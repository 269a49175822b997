"""The searches of the open scene: what is asked of the worker, and what it has answered."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, Protocol

from pathcore import Result, Scene
from pathcore.errors import Message
from pathcore.world.world import label_of
from workbench.model.changes import Changes
from workbench.model.notice import Notices
from workbench.model.search.errors import error_notice, worded
from workbench.model.search.messages import (
    Assessment,
    Call,
    Done,
    Overlaid,
    Refusals,
    Running,
    Searched,
    Setup,
    Solve,
    Time,
)
from workbench.model.search.panes import Pane
from workbench.model.search.playback import END, Playback
from workbench.model.search.shown import ShownSearch
from workbench.model.search.solver import Job, Solver, Worker
from workbench.model.storage.document import Change, Document

FLOW_FIELD = "workbench.model.editing.flow:flow_field"


class Walker(Protocol):
    """A unit that asks its own questions, from wherever it has got to."""

    has_planned: bool

    @property
    def is_moving(self) -> bool: ...

    def question(self, scene: Scene) -> Scene: ...

    def notice_edit(self, scene: Scene) -> bool: ...

    def follow(self, result: Result) -> bool: ...

    def tally(self, expanded: int, from_scratch: int) -> None: ...

    def advance(self, scene: Scene, seconds: float) -> bool: ...


def _what_runs(setup: Setup) -> object:
    """A user's search is the same under a new name."""
    return (setup.program.text, setup.program.held) if setup.program else setup.method


class Searches:
    def __init__(
        self,
        document: Document,
        changes: Changes,
        notices: Notices,
        worker: Worker,
        reduced_motion: bool,
    ) -> None:
        self._document, self._panes, self._touch = document, document.panes, changes.touch
        self._notices, self._reduced_motion = notices, reduced_motion
        self.solver, self.playback = Solver(worker), Playback()
        self.walker: Walker | None = None
        self.may_repair = True
        self.on_move: list[Callable[[], None]] = []  # are told of another step, or another search
        self._round = self._stroke = 0
        self._setups: list[Setup] = []  # that the searches on show are of
        self._active: Pane | None = None
        self._asked: Solve | None = None  # while it is still about the scene as it stands
        self._answered: set[int] = set()  # the panes that have answered it
        self._running: Pane | None = None  # whose code the worker last turned to
        document.listeners.append(self._follow)

    @property
    def active(self) -> ShownSearch | None:
        return self._panes.current.shown

    @property
    def has_repairs(self) -> bool:
        return any(pane.shown and pane.shown.searched.is_repair for pane in self._panes)

    @property
    def doing(self) -> str:
        """What the worker is busy with."""
        count = f" {self.solver.progress:,} expanded" * bool(self.solver.progress)
        return f"{self.solver.errand}…" if self.solver.errand else f"Searching…{count}"

    @property
    def step_to_share(self) -> int | None:
        """The step at which playback is paused, if a link's recipient would see the same there."""
        playback, is_own = self.playback, any(setup.has_code for setup in self._setups)
        differs = is_own or self.has_repairs or self.walker or self._document.scene.predict
        return None if differs or playback.is_playing or playback.is_at_end else playback.step

    # Asking

    def _follow(self, change: Change) -> None:
        """Work out what a change of the scene leaves to be searched again."""
        scene, before, setups = self._document.scene, self._setups, self._panes.setups
        is_other_method = list(map(_what_runs, setups)) != list(map(_what_runs, before))
        if change.is_new_world:
            self.solver.drop_errand("Generating")
        if change.is_new_world or is_other_method or change.fields & {"mode", "predict"}:
            self.start_over(play=change.is_opened or not change.is_new_world)
            if scene.step is not None:
                self.playback.expect(scene.step)
        elif self.walker and "start" in change.fields:
            self.start_over(play=False)
        elif change.is_edit or setups != before:
            self._stroke = self._document.stroke
            if not self.walker or self.walker.notice_edit(scene) or setups != before:
                self.playback.expect(END)
                self.reroute()
        elif "show_field" in change.fields:
            self.reroute()
        if self._panes.current is not self._active:
            self._turn_to_pane()

    def start_over(self, play: bool = True) -> None:
        """Forget all that was worked out, as it is for another world or way of searching."""
        self._round, self._stroke, self.walker = self._round + 1, 0, None
        self._notices.say("")
        for pane in self._panes.all:
            pane.shown = pane.overlay = None
        self._show()
        self.playback.expect(None if play and not self._reduced_motion else END)
        self.reroute()
        self._touch("scene")

    def reroute(self) -> None:
        self.solver.node_count = self._document.scene.world.node_count
        self._asked, self._answered, self._setups = None, set(), self._panes.setups
        self.solver.drop_errand("Timing")
        self.solver.ask(Job(self._request, self._receive))

    def send(self, walker: Walker) -> None:
        self.walker = walker
        self.playback.expect(END)
        self.reroute()
        self._touch("scene", "marks")

    def time(self) -> None:
        """The active pane's search, which was too long to be timed unasked."""
        shown, request = self.active, Time(self._document.scene, self._panes.current.setup)

        def receive(_: Time, done: Done) -> None:
            if done.value and shown and shown.assessment:
                shown.assessment = shown.assessment._replace(untraced=done.value)
                self._touch("measures")

        self.solver.add_errand("Timing", Job(lambda: request, receive))

    def generate(self, call: Call) -> None:
        """Have the worker make a world, in place of any search. Another scene cancels it."""
        self.solver.stop()
        self.call("Generating", call, self._document.adopt)

    def call(self, doing: str, call: Call, deliver: Callable[[Any], object]) -> None:
        """Have the worker do something else, and tell the user if it cannot."""

        def receive(_: Call, done: Done) -> None:
            if not done.error and done.value is not None:
                deliver(done.value)
            elif done.error and done.error.code != "stopped":
                self._notices.say(worded(done.error), is_error=True)

        self.solver.add_errand(doing, Job(lambda: call, receive))

    def _request(self) -> Solve:
        scene, setups, walker = self._document.scene, self._panes.setups, self.walker
        if walker:
            scene = walker.question(scene)
            setups = [setups[0]._replace(options=scene.options)]
        # Under an expansion limit, a repair would get further than the search that a link runs.
        is_limited = any("max_expansions" in setup.options for setup in setups)
        repairs = bool(self._stroke) and self.may_repair and not is_limited
        self._running = None
        self._asked = Solve(
            scene,
            setups,
            self._round,
            traced=scene.mode != "tactics",
            overlay=resolve_name(FLOW_FIELD) if scene.show_field else None,
            is_walking=walker is not None,
            stroke=self._stroke,
            repairs=walker.has_planned if walker else repairs,
        )
        return self._asked

    # Hearing

    def _receive(self, request: Solve | None, reply: object) -> None:
        """An answer that is one edit behind is still worth showing. An earlier round's is not."""
        if request and request.round != self._round:
            return
        match reply:
            case Running(pane):
                self._running = self._panes[pane]
            case Searched() if request:
                self._take(request, reply)
            case Assessment():
                self._assess(reply)
            case Refusals(by_pane):
                for each, refusals in zip(self._panes, by_pane, strict=False):
                    each.refusals = refusals
                self._touch("measures")
            case Overlaid(pane, value):
                self._panes[pane].overlay = value
                self._touch("map", "marks", "hover")
            case Done(error) if error:
                self._fail(error)

    def _take(self, request: Solve, searched: Searched) -> None:
        pane = self._panes[searched.pane]
        shown = ShownSearch(searched, request.setups[searched.pane], request.stroke)
        shown.succeed(pane.shown)
        pane.shown = shown
        if request is self._asked:
            self._answered.add(searched.pane)
        if searched.error and searched.error.code == "runaway":
            self._hold(pane, searched.error)
        self._show()
        plan = searched.result if request.is_walking else None
        if self.walker and plan is not None and not self.walker.follow(plan):
            self.reroute()

    def _assess(self, assessment: Assessment) -> None:
        shown = self._panes[assessment.pane].shown
        if not shown or shown.result is None:
            return
        shown.assessment = assessment
        if self.walker and assessment.rival_expanded is not None:
            self.walker.tally(shown.result.stats.expanded, assessment.rival_expanded)
        self._touch("measures")
        if assessment.overestimates is not None:
            self._touch("map")

    def _hold(self, pane: Pane, error: Message) -> None:
        pane.hold(error)
        self._setups = self._panes.setups

    def _fail(self, error: Message) -> None:
        if error.code == "stuck" and self._running:  # the other panes still deserve an answer
            self._hold(self._running, error)
            return self.reroute()
        for index, pane in enumerate(self._panes):
            if not (error.code == "stopped" and index in self._answered):
                pane.shown = ShownSearch(Searched(index, error=error), pane.setup)
                pane.overlay = None
        self._touch("marks")
        return self._show()

    def _show(self) -> None:
        shown = (pane.shown for pane in self._panes if pane.shown)
        self.playback.load([search.replay for search in shown if search.replay])
        self._turn_to_pane()

    def _turn_to_pane(self) -> None:
        """The active pane has another search, or another pane is active."""
        notices, shown, self._active = self._notices, self.active, self._panes.current
        if notices.current.is_refusal:
            notices.say("")
        notice = shown and error_notice(shown.searched.error, shown.setup, self._document.scene)
        if notice and not notices.current.is_error:
            notices.show(notice)
        self._touch("answer")
        self._moved()

    # Time

    def seek(self, step: float) -> None:
        self.playback.seek(step)
        notice = self._notices.current
        if notice.offer and not notice.is_error:  # it may name the last step shown
            self._notices.say("")
        self._moved()

    def move(self, steps: float) -> None:
        """From part-way through an expansion, one step back is its beginning."""
        is_part_way = self.playback.is_part_way and steps < 0
        self.seek(self.playback.step + steps + is_part_way)

    def step_expanding(self, node: Any, pane: Pane) -> int | None:
        """The node's next expansion, or else its first."""
        if not (replay := pane.shown and pane.shown.replay):
            return None
        number = replay.recording.numbering.find(node)
        if not (steps := [] if number is None else replay.expansion_steps(number)):
            self._notices.say(f"This search never expands {label_of(node)}.")
            return None
        reached = self.playback.step + self.playback.is_part_way
        return next((step for step in steps if step > reached), steps[0])

    def toggle_playing(self) -> None:
        self.playback.toggle()
        self._moved()

    def set_speed(self, doublings: int) -> None:
        self.playback.speed = doublings
        self._touch("step")

    @property
    def is_moving(self) -> bool:
        return self.playback.is_playing or bool(self.walker and self.walker.is_moving)

    def advance(self, seconds: float) -> None:
        if self.playback.is_playing:
            self.playback.advance(seconds)
            self._moved()
        if (walker := self.walker) and walker.is_moving:
            if walker.advance(self._document.scene, seconds):
                self.reroute()
            self._touch("map")
            if not walker.is_moving:
                self._touch("answer")

    def _moved(self) -> None:
        self._touch("step", "map")
        for listener in self.on_move:
            listener()
