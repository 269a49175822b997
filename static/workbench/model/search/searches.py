"""The searches of the open scene: what is asked of the worker, and what it has answered."""

from typing import TYPE_CHECKING, Any

from pathcore.errors import Message
from pathcore.formats.scene import Scene
from pathcore.world.cells import Cell
from pathcore.world.world import label_of
from workbench.model.editing import remaking
from workbench.model.search.errors import error_notice
from workbench.model.search.messages import (
    Assessment,
    Done,
    Field,
    Generate,
    Refusals,
    Searched,
    Solve,
)
from workbench.model.search.playback import END, Playback
from workbench.model.search.shown import ShownSearch
from workbench.model.search.solver import Job, Solver, Worker

if TYPE_CHECKING:
    from workbench.model.search.walking_unit import WalkingUnit
    from workbench.model.session import Session

ERRANDS = {
    "time": "Timing…",
    "table": "Comparing…",
    "check": "Checking…",
    "lines": "Stepping…",
    "animation": "Drawing…",
}


class Searches:
    def __init__(self, session: "Session", worker: Worker) -> None:
        self._session, self.solver = session, Solver(worker)
        self.shown: dict[int, ShownSearch] = {}  # by pane
        self._refusals: list[dict[str, Message]] = []  # by pane
        self.field: Field | None = None
        self.is_generating = False
        self.playback = Playback()
        self.walking_unit: WalkingUnit | None = None
        self._stroke: object = None
        self._asked: Solve | None = None  # while it is still about the scene as it stands
        self._answered: set[int] = set()  # the panes that have answered it

    @property
    def active(self) -> ShownSearch | None:
        return self.shown.get(self._session.panes.active)

    @property
    def refusals(self) -> dict[str, Message]:
        """By their names, why some algorithms would refuse the active pane's map."""
        active = self._session.panes.active
        return self._refusals[active] if active < len(self._refusals) else {}

    @property
    def doing(self) -> str:
        """What the worker is busy with."""
        if self.is_generating:
            return "Generating…"
        count = f" {self.solver.progress:,} expanded" * bool(self.solver.progress)
        return ERRANDS.get(self.solver.errand, f"Searching…{count}")

    @property
    def step_to_share(self) -> int | None:
        """The step at which playback is paused, if a link's recipient would see the same there."""
        playback = self.playback
        is_own = any(setup.has_code for setup in self._session.panes.setups)
        is_repair = any(shown.searched.is_repair for shown in self.shown.values())
        differs = is_own or is_repair or self.walking_unit
        return None if differs or playback.is_playing or playback.is_at_end else playback.step

    # Asking

    def forget(self) -> None:
        self._show({})
        self.field, self.walking_unit = None, None

    def follow_edit(self, stroke: object) -> None:
        self._stroke = stroke
        if self.walking_unit:
            self.walking_unit.notice_edit(self._session.scene)
        self.playback.expect(END)
        self.reroute()

    def reroute(self) -> None:
        if self.is_generating:  # the map that it brings will be searched
            return
        self.solver.cell_count = self._session.scene.grid.kinds.size
        self._asked, self._answered = None, set()
        self.solver.drop_errand("time")
        self.solver.ask(Job(self._solve_request, self._receive))

    def generate(self, request: Generate) -> None:
        self.is_generating, self.solver.cell_count = True, request.width * request.height
        self.solver.ask(Job(lambda: request, self._receive))

    def cancel_generating(self) -> None:
        self.is_generating = False

    def start_walking(self) -> None:
        from workbench.model.search.walking_unit import WalkingUnit

        self.walking_unit = WalkingUnit(self._session.scene)
        self._session.edited()
        self._session.touch("scene")

    def stop_walking(self) -> None:
        if self.walking_unit:
            self._session.start_over(play=False)

    def stop(self) -> None:
        self.solver.stop()

    def _solve_request(self) -> Solve:
        session, unit = self._session, self.walking_unit
        scene, setups = session.scene, session.panes.setups
        if unit:
            scene = unit.question(scene)
            setups = [setups[0]._replace(options=scene.options)]
        # The Code view runs a search again to step through it, and a repair cannot be run again.
        repairs = self._stroke is not None and not session.code.is_open
        repairs &= not any("max_expansions" in setup.options for setup in setups)
        self._asked = Solve(
            scene,
            setups,
            traced=scene.mode != "tactics",
            wants_field=scene.show_field,
            is_walking=unit is not None,
            is_stroke=self._stroke is not None,
            is_new=not self.shown,
            repairs=unit.has_planned if unit else repairs,
        )
        return self._asked

    # Hearing

    def _receive(self, request: Any, reply: object) -> None:
        session = self._session
        match reply:
            case Searched() if self._is_current(request, reply.pane):
                self._take(request, reply)
            case Assessment() if self._is_current(request, reply.pane):
                self._assess(reply)
            case Refusals(by_pane) if by_pane != self._refusals:
                self._refusals = by_pane
                session.touch("measures")
            case Field() if reply.costs.shape == session.scene.grid.kinds.shape:
                self.field = reply
                session.touch("map", "marks", "hover")
            case Scene():
                session.adopt(remaking.generated(session.scene, reply), keep=False)
            case Done(error) if error:
                self._fail(error)

    def _is_current(self, request: Solve, pane: int) -> bool:
        """An answer that is one edit behind is still worth showing; another map's is not."""
        panes = self._session.panes
        return (
            request.scene.grid.bounds == self._session.scene.grid.bounds
            and pane < len(panes)
            and request.setups[pane].algorithm == panes[pane].algorithm
            and request.setups[pane].program == panes.setup(pane).program
        )

    def _take(self, request: Solve, searched: Searched) -> None:
        session, pane, unit = self._session, searched.pane, self.walking_unit
        shown = ShownSearch(searched, request.setups[pane], request.scene.grid.kinds.size)
        shown.succeed(self.shown.get(pane), self._stroke)
        if request is self._asked:
            self._answered.add(pane)
        if searched.error and searched.error.code == "runaway":
            session.code.hold(pane, searched.error)
        self._show(self.shown | {pane: shown})
        plan = searched.result if request.is_walking else None
        if unit and plan is not None and not unit.follow(plan):
            self.reroute()

    def _assess(self, assessment: Assessment) -> None:
        shown, unit = self.shown.get(assessment.pane), self.walking_unit
        if not shown or shown.result is None:
            return
        shown.assessment = assessment
        if unit and assessment.rival_expanded is not None:
            unit.tally(shown.result.stats.expanded, assessment.rival_expanded)
        self._session.touch("measures")
        if assessment.overestimates is not None:
            self._session.touch("map")

    def _fail(self, error: Message) -> None:
        session = self._session
        if self.is_generating:
            self.is_generating = False
            self.reroute()
            return session.say(error, is_error=True)
        shown = {}
        for pane, setup in enumerate(session.panes.setups):
            if error.code == "stuck":
                session.code.hold(pane, error)
            is_kept = error.code == "stopped" and pane in self._answered and pane in self.shown
            shown[pane] = (
                self.shown[pane] if is_kept else ShownSearch(Searched(pane, error=error), setup)
            )
        return self._show(shown)

    def _show(self, shown: dict[int, ShownSearch]) -> None:
        self.shown = shown
        self.playback.load([search.replay for search in shown.values() if search.replay])
        self.turn_to_pane()

    def turn_to_pane(self) -> None:
        """The active pane has another search, or another pane is active."""
        session, shown = self._session, self.active
        if session.notice.is_refusal:
            session.say("")
        notice = error_notice(shown.searched.error, shown.setup, session.scene) if shown else None
        if notice and not session.notice.is_error:
            session.show(notice)
        session.touch("answer")
        self._moved()

    # Time

    def seek(self, step: float) -> None:
        session = self._session
        self.playback.seek(step)
        if session.notice.offer and not session.notice.is_error:  # it may name the last step shown
            session.say("")
        self._moved()

    def move(self, steps: float) -> None:
        """From part-way through an expansion, one step back is its beginning."""
        is_part_way = self.playback.is_part_way and steps < 0
        self.seek(self.playback.step + steps + is_part_way)

    def run_to(self, cell: Cell, pane: int) -> None:
        """Go to the cell's next expansion, or else to its first."""
        session, shown = self._session, self.shown.get(pane)
        if not (shown and shown.replay and session.scene.grid.contains(cell)):
            return None
        node = shown.replay.recording.numbering.find(cell)
        steps = [] if node is None else shown.replay.expansion_steps(node)
        if not steps:
            return session.say(f"This search never expands {label_of(cell)}.")
        reached = self.playback.step + self.playback.is_part_way
        step = next((step for step in steps if step > reached), steps[0])
        if session.code.is_open and pane == session.panes.active:
            return session.code.stepper.enter(step)
        return self.seek(step)

    def toggle_playing(self) -> None:
        self.playback.toggle()
        self._moved()

    def set_speed(self, doublings: int) -> None:
        self.playback.speed = doublings
        self._session.touch("step")

    @property
    def is_moving(self) -> bool:
        return self.playback.is_playing or bool(self.walking_unit and self.walking_unit.is_moving)

    def advance(self, seconds: float) -> None:
        scene, touch = self._session.scene, self._session.touch
        if self.playback.is_playing:
            self.playback.advance(seconds)
            self._moved()
        if (unit := self.walking_unit) and unit.is_moving:
            cell = unit.cell
            if unit.advance(scene, seconds):
                self.reroute()
            touch("map")
            if unit.cell != cell and scene.fog:
                touch("marks")
            if not unit.is_moving:
                touch("answer")

    def _moved(self) -> None:
        self._session.touch("step", "map")
        if self._session.code.is_open:
            self._session.code.stepper.follow()
