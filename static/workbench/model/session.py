"""The state of the workbench, and what changing it sets in motion.

VisibilityCache read this and call its methods. It tells them what to redraw through `changed`:
"scene" (settings or a finished edit), "map" (anything on the canvas), "answer", "measures", "step",
"marks" (what is laid over the cells), "tool", "hover", "table", "opened" and "notice".
"""

import math
from typing import Any

from pathcore import InputError
from pathcore.api.comparison import Row
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Pane, Scene
from pathcore.world.cells import Cell
from workbench.model.editing.editor import Shape
from workbench.model.notice import Notice, Offer, refusal_notice
from workbench.model.search.messages import (
    Answer,
    Done,
    Field,
    Generate,
    Measures,
    Reply,
    Request,
    Solve,
    Tabulate,
    Working,
)
from workbench.model.search.outcome import Outcome
from workbench.model.search.playback import END, Playback
from workbench.model.search.solver import Solver, Worker
from workbench.model.search.walking_unit import WalkingUnit
from workbench.model.storage import remaking
from workbench.model.storage.document import Document
from workbench.model.tactics.state import PageCrowd, TacticsState


class Session:
    def __init__(self, document: Document, worker: Worker, reduced_motion: bool = False) -> None:
        self.document, self.solver = document, Solver(worker, self._receive)
        self.reduced_motion = reduced_motion  # nothing moves unless the user asks
        self.changed: set[str] = set()
        self.notice = Notice()

        self.tool, self.brush_size = "wall", 1
        self.shape: Shape = "brush"
        self.hover: Cell | None = None
        self.hovered_pane = 0
        self.active = 0  # the pane that the side panel describes
        self.expressions: dict[int, str] = {}  # typed heuristics: never part of the scene
        self.set_aside: dict[int, dict[str, Any]] = {}  # options of earlier algorithms, by pane

        self.outcomes: dict[int, Outcome] = {}
        self.field: Field | None = None
        self.table: list[Row] = []
        self._stroke: object = None
        self.progress, self.is_generating = 0, False
        self.playback = Playback()

        self.tactics = TacticsState()
        self.walking_unit: WalkingUnit | None = None
        self.wants_crowd = False
        self.crowd: PageCrowd | None = None

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def panes(self) -> list[Pane]:
        scene = self.scene
        return [Pane(scene.algorithm, scene.options), *scene.panes * (scene.mode == "compare")]

    @property
    def pane(self) -> Pane:
        return self.panes[self.active]

    @property
    def outcome(self) -> Outcome | None:
        return self.outcomes.get(self.active)

    def touch(self, *topics: str) -> None:
        self.changed.update(topics)

    def say(self, text: str, is_error: bool = False, offer: Offer | None = None) -> None:
        self.notice = Notice(text, is_error, offer)
        self.touch("notice")

    # Changing the scene

    def open(
        self, scene: Scene, id: str | None = None, keep: bool = False, new_entry: bool = True
    ) -> None:
        """Turn to a scene that has settings of its own."""
        step = scene.step
        self.document.open(scene, id, keep, new_entry)
        self.expressions, self.set_aside, self.active, self.wants_crowd = {}, {}, 0, False
        self.tool = "@select" if scene.mode == "tactics" else "wall"
        self._welcome(scene, play=True)
        if step is not None:
            self.playback.expect(step)

    def remake(self, scene: Scene, keep: bool = True, play: bool = False) -> None:
        """Turn to another map, searched in the same way. The old one stays saved as it was."""
        self.document.open(scene, keep=keep, is_remake=True)
        self._welcome(scene, play)

    def _welcome(self, scene: Scene, play: bool) -> None:
        self.tactics, self.is_generating = TacticsState(), False
        self.start_over(play)
        self.say(" ".join(scene.notes), any(isinstance(note, Caution) for note in scene.notes))
        scene.notes = []
        self.touch("opened")

    def start_over(self, play: bool = True) -> None:
        """Forget all that was worked out, as it is for another map or another way of searching."""
        self._show({})
        self.say("")
        self.field, self.walking_unit, self.crowd = None, None, None
        self.active = min(self.active, len(self.panes) - 1)
        self.hover, self.hovered_pane = None, 0
        self.edited()
        self.playback.expect(None if play and not self.reduced_motion else END)
        self.touch("scene", "tool")

    def edited(self, stroke: object = None) -> None:
        """The scene is changing, perhaps in mid-stroke: route again at once."""
        self._stroke = stroke
        if self.walking_unit:
            self.walking_unit.notice_edit(self.scene)
        if self.scene.mode == "tactics":
            self.tactics.update(self.scene)
        self.playback.expect(END)
        self.reroute()
        self.touch("map", "marks")

    def commit(self, is_edit: bool = True) -> None:
        was_at_risk = self.document.is_at_risk
        try:
            self.document.commit(is_edit)
        except InputError:  # what cannot be saved is not kept
            self.document.revert()
            self.start_over(play=False)
            raise
        if self.document.is_at_risk and not was_at_risk:
            self.say(
                "This browser's storage is full or switched off, so the map is kept in this tab "
                "only. Share or export it before you close the tab.",
                is_error=True,
            )
        self.touch("scene")

    def travel(self, forward: bool) -> None:
        before, lineage = self.scene, self.document.state.lineage
        (self.document.redo if forward else self.document.undo)()
        if self.scene is before:
            return
        if self.document.state.lineage != lineage:
            self.expressions = {}
        elif self.scene.grid is before.grid and self.scene.start == before.start:
            self.edited()
            self.touch("scene")
            return
        self.start_over(play=False)

    def activate(self, pane: int) -> None:
        self.active = pane
        self._tell_of_refusal()
        self.touch("scene", "answer")

    def start_walking(self) -> None:
        self.walking_unit = WalkingUnit(self.scene)
        self.edited()
        self.touch("scene")

    def stop_walking(self) -> None:
        if self.walking_unit:
            self.start_over(play=False)

    # Searching

    def reroute(self) -> None:
        if self.is_generating:  # the map that it brings will be searched
            return
        self.progress, self.solver.cell_count = 0, self.scene.grid.kinds.size
        self.solver.ask(self._solve_request)

    def tabulate(self) -> None:
        self.table, self.is_generating = [], False
        self.solver.ask(lambda: Tabulate(self.scene))
        self.touch("table")

    def generate(self, request: Generate) -> None:
        self.is_generating, self.solver.cell_count = True, request.width * request.height
        self.solver.ask(lambda: request)

    def stop(self) -> None:
        self.solver.stop()
        self._fail("Stopped. Any change searches again.")

    def _solve_request(self) -> Solve:
        scene, panes = self.scene, self.panes
        if self.walking_unit:
            scene = self.walking_unit.question(scene)
            panes = [Pane(scene.algorithm, scene.options)]
        return Solve(
            scene,
            panes,
            {index: text for index, text in self.expressions.items() if text.strip()},
            traced=scene.mode != "tactics",
            wants_field=scene.show_field or self.wants_crowd,
            wants_rival=self.walking_unit is not None,
            is_new=not self.outcomes,
            repairs=self.walking_unit.has_planned
            if self.walking_unit
            else self._stroke is not None,
        )

    def _receive(self, request: Request, reply: Reply) -> None:
        match reply:
            case Working(expanded):
                self.progress = expanded
            case Answer() if isinstance(request, Solve) and self._is_current(request, reply.pane):
                self._take(reply)
            case Measures() if outcome := self.outcomes.get(reply.pane):
                outcome.measures = reply
                if self.walking_unit and outcome.result and reply.rival_expanded is not None:
                    self.walking_unit.tally(outcome.result.stats.expanded, reply.rival_expanded)
                self.touch("measures", *["map"] * (reply.overestimates is not None))
            case Field() if reply.costs.shape == self.scene.grid.kinds.shape:
                self.field = reply
                if self.crowd:
                    self.crowd.follow(reply)
                elif self.wants_crowd:
                    self.crowd = PageCrowd(reply, self.scene.grid.tiling)
                self.touch("map", "marks", "hover")
            case Row():
                self.table.append(reply)
                self.touch("table")
            case Scene():
                self.remake(remaking.generated(self.scene, reply), keep=False, play=True)
            case Done(error) if error:
                self._fail(error)

    def _is_current(self, request: Solve, index: int) -> bool:
        """An answer that is one edit behind is still worth showing; another map's is not."""
        return (
            request.scene.grid.bounds == self.scene.grid.bounds
            and index < len(self.panes)
            and request.panes[index].algorithm == self.panes[index].algorithm
        )

    def _take(self, answer: Answer) -> None:
        outcome = Outcome(answer, self.scene.grid.kinds.size, self._stroke)
        if earlier := self.outcomes.get(answer.pane):
            outcome.succeed(earlier)
        self._show(self.outcomes | {answer.pane: outcome})
        if self.walking_unit and answer.result and not self.walking_unit.follow(answer.result):
            self.reroute()

    def _fail(self, reason: str) -> None:
        self.is_generating = False
        self._show({pane: Outcome(Answer(pane, refusal=reason)) for pane in range(len(self.panes))})

    def _show(self, outcomes: dict[int, Outcome]) -> None:
        self.outcomes = outcomes
        self.playback.load([outcome.replay for outcome in outcomes.values() if outcome.replay])
        self.touch("answer", "step", "map")
        self._tell_of_refusal()

    def _tell_of_refusal(self) -> None:
        refusal = self.outcome.answer.refusal if self.outcome else ""
        if self.notice.is_refusal:
            self.say("")
        if refusal and not self.notice.is_error:
            self.notice = refusal_notice(self.scene, self.pane.algorithm, refusal)
            self.touch("notice")

    # Time

    def seek(self, step: float) -> None:
        self.playback.seek(step)
        if self.notice.offer and not self.notice.is_error:  # it may name the step that was showing
            self.say("")
        self.touch("step", "map")

    def toggle_playing(self) -> None:
        self.playback.toggle()
        self.touch("step", "map")

    @property
    def is_animating(self) -> bool:
        walking = self.walking_unit is not None and self.walking_unit.is_moving
        return self.playback.is_playing or walking or self.tactics.is_moving or bool(self.crowd)

    def advance(self, seconds: float) -> None:
        """One frame of whatever is moving."""
        if self.playback.is_playing:
            self.playback.advance(seconds)
            self.touch("step", "map")
        if (walking_unit := self.walking_unit) and walking_unit.is_moving:
            cell = walking_unit.cell
            if walking_unit.advance(self.scene, seconds):
                self.reroute()
            self.touch("map", *["marks"] * (walking_unit.cell != cell and self.scene.fog))
            self.touch(*["answer"] * (not walking_unit.is_moving))
        if self.tactics.is_moving:
            self.tactics.advance(math.inf if self.reduced_motion else seconds)
            self.touch("map", "marks")
        if self.crowd:
            self.crowd.advance(self.scene, seconds)
            self.touch("map")
