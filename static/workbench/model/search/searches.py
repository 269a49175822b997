"""The searches of the open scene: what is asked of the worker, and what it has answered."""

from typing import TYPE_CHECKING

from pathcore.api.comparison import Row
from pathcore.formats.scene import Pane, Scene
from pathcore.world.cells import Cell
from workbench.model.search.messages import (
    Assessment,
    Done,
    Field,
    Generate,
    Reply,
    Request,
    Searched,
    Solve,
    Tabulate,
    Working,
)
from workbench.model.search.playback import END, Playback
from workbench.model.search.refusals import refusal_notice
from workbench.model.search.replay import place
from workbench.model.search.shown import ShownSearch
from workbench.model.search.solver import Solver, Worker
from workbench.model.search.walking_unit import WalkingUnit
from workbench.model.storage import remaking

if TYPE_CHECKING:
    from workbench.model.session import Session


class Searches:
    def __init__(self, session: "Session", worker: Worker) -> None:
        self._session, self.solver = session, Solver(worker, self._receive)
        self.shown: dict[int, ShownSearch] = {}  # by pane
        self.field: Field | None = None
        self.table: list[Row] = []
        self.progress, self.is_generating = 0, False
        self.playback = Playback()
        self.walking_unit: WalkingUnit | None = None
        self._stroke: object = None

    @property
    def active(self) -> ShownSearch | None:
        return self.shown.get(self._session.panes.active)

    outcome = property(lambda self: self.active)
    outcomes = property(lambda self: self.shown)

    def forget(self) -> None:
        self._show({})
        self.field, self.walking_unit = None, None

    def cancel_generating(self) -> None:
        self.is_generating = False

    def follow_edit(self, stroke: object) -> None:
        self._stroke = stroke
        if self.walking_unit:
            self.walking_unit.notice_edit(self._session.scene)
        self.playback.expect(END)
        self.reroute()

    def start_walking(self) -> None:
        self.walking_unit = WalkingUnit(self._session.scene)
        self._session.edited()
        self._session.touch("scene")

    def stop_walking(self) -> None:
        if self.walking_unit:
            self._session.start_over(play=False)

    def reroute(self) -> None:
        if self.is_generating:  # the map that it brings will be searched
            return
        self.progress, self.solver.cell_count = 0, self._session.scene.grid.kinds.size
        self.solver.ask(self._solve_request)

    def tabulate(self) -> None:
        self.table, self.is_generating = [], False
        self.solver.ask(lambda: Tabulate(self._session.scene))
        self._session.touch("table")

    def generate(self, request: Generate) -> None:
        self.is_generating, self.solver.cell_count = True, request.width * request.height
        self.solver.ask(lambda: request)

    def stop(self) -> None:
        self.solver.stop()
        self._fail("Stopped. Any change searches again.")

    def _solve_request(self) -> Solve:
        scene, panes = self._session.scene, list(self._session.panes)
        if self.walking_unit:
            scene = self.walking_unit.question(scene)
            panes = [Pane(scene.algorithm, scene.options)]
        return Solve(
            scene,
            panes,
            {
                index: text
                for index, text in self._session.panes.expressions.items()
                if text.strip()
            },
            traced=scene.mode != "tactics",
            wants_field=scene.show_field or self._session.tactics.wants_crowd,
            wants_rival=self.walking_unit is not None,
            is_new=not self.shown,
            repairs=self.walking_unit.has_planned
            if self.walking_unit
            else self._stroke is not None,
        )

    def _receive(self, request: Request, reply: Reply) -> None:
        match reply:
            case Working(expanded):
                self.progress = expanded
            case Searched() if isinstance(request, Solve) and self._is_current(request, reply.pane):
                self._take(reply)
            case Assessment() if shown := self.shown.get(reply.pane):
                shown.assessment = reply
                if self.walking_unit and shown.result and reply.rival_expanded is not None:
                    self.walking_unit.tally(shown.result.stats.expanded, reply.rival_expanded)
                self._session.touch("measures")
                if reply.overestimates is not None:
                    self._session.touch("map")
            case Field() if reply.costs.shape == self._session.scene.grid.kinds.shape:
                self.field = reply
                self._session.tactics.follow(reply, self._session.scene)
                self._session.touch("map", "marks", "hover")
            case Row():
                self.table.append(reply)
                self._session.touch("table")
            case Scene():
                self._session.remake(
                    remaking.generated(self._session.scene, reply), keep=False, play=True
                )
            case Done(error) if error:
                self._fail(error)

    def _is_current(self, request: Solve, index: int) -> bool:
        """An answer that is one edit behind is still worth showing; another map's is not."""
        return (
            request.scene.grid.bounds == self._session.scene.grid.bounds
            and index < len(self._session.panes)
            and request.panes[index].algorithm == self._session.panes[index].algorithm
        )

    def _take(self, answer: Searched) -> None:
        shown = ShownSearch(answer, self._session.scene.grid.kinds.size, self._stroke)
        if earlier := self.shown.get(answer.pane):
            shown.succeed(earlier)
        self._show(self.shown | {answer.pane: shown})
        if self.walking_unit and answer.result and not self.walking_unit.follow(answer.result):
            self.reroute()

    def _fail(self, reason: str) -> None:
        self.is_generating = False
        self._show(
            {
                pane: ShownSearch(Searched(pane, refusal=reason))
                for pane in range(len(self._session.panes))
            }
        )

    def _show(self, searches: dict[int, ShownSearch]) -> None:
        self.shown = searches
        self.playback.load([shown.replay for shown in searches.values() if shown.replay])
        self._session.touch("answer", "step", "map")
        self.tell_of_refusal()

    def tell_of_refusal(self) -> None:
        session, refusal = self._session, self.active.searched.refusal if self.active else ""
        if session.notice.is_refusal:
            session.say("")
        if refusal and not session.notice.is_error:
            session.show(refusal_notice(session.scene, session.panes.current.algorithm, refusal))

    # Time

    def seek(self, step: float) -> None:
        session = self._session
        self.playback.seek(step)
        if session.notice.offer and not session.notice.is_error:  # it may name the last step shown
            session.say("")
        session.touch("step", "map")

    def run_to(self, cell: Cell, pane: int) -> None:
        """Go to the cell's next expansion, or else to its first."""
        shown = self.shown.get(pane)
        if not (shown and shown.replay and self._session.scene.grid.contains(cell)):
            return
        node = shown.replay.node_at(cell)
        if steps := [] if node is None else shown.replay.expansion_steps(node):
            self.seek(next((step for step in steps if step > self.playback.step), steps[0]))
        else:
            self._session.say(f"This search never expands {place(cell)}.")

    def toggle_playing(self) -> None:
        self.playback.toggle()
        self._session.touch("step", "map")

    @property
    def is_moving(self) -> bool:
        return self.playback.is_playing or bool(self.walking_unit and self.walking_unit.is_moving)

    def advance(self, seconds: float) -> None:
        scene, touch = self._session.scene, self._session.touch
        if self.playback.is_playing:
            self.playback.advance(seconds)
            touch("step", "map")
        if (unit := self.walking_unit) and unit.is_moving:
            cell = unit.cell
            if unit.advance(scene, seconds):
                self.reroute()
            touch("map")
            if unit.cell != cell and scene.fog:
                touch("marks")
            if not unit.is_moving:
                touch("answer")
