"""The state of the workbench, and what changing it sets in motion.

Views read this and call its methods. It tells them what to redraw through `changed`:
"scene" (settings or a finished edit), "map" (anything on the canvas), "answer", "measures", "step",
"marks" (what is laid over the cells), "tool", "hover", "table", "opened" and "notice".
"""

import math

from pathcore import OPTIONS, InputError
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Pane, Scene
from pathcore.search.comparison import Row
from pathcore.world.cells import Cell
from workbench.model import remaking
from workbench.model.document import Document
from workbench.model.editor import Shape
from workbench.model.journey import Journey
from workbench.model.messages import (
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
from workbench.model.outcome import Outcome
from workbench.model.playback import END, Playback
from workbench.model.skirmish import Skirmish, Throng
from workbench.model.solver import Solver, Worker

MAX_PANES = 4

Offer = tuple[str, str, str]  # a button beside a notice: its label, its action and its value


class Session:
    def __init__(self, document: Document, worker: Worker, is_calm: bool = False) -> None:
        self.document, self.solver = document, Solver(worker, self._receive)
        self.is_calm = is_calm  # nothing moves unless the user asks
        self.changed: set[str] = set()
        self.notice, self.notice_is_error = "", False
        self.offer: Offer | None = None

        self.tool, self.brush_size = "wall", 1
        self.shape: Shape = "brush"
        self.hover: Cell | None = None
        self.hovered_pane = 0
        self.active = 0  # the pane that the side panel describes
        self.expressions: dict[int, str] = {}  # typed heuristics: never part of the scene

        self.outcomes: dict[int, Outcome] = {}
        self.field: Field | None = None
        self.table: list[Row] = []
        self._stroke: object = None
        self.progress = 0
        self.playback = Playback()

        self.skirmish = Skirmish()
        self.journey: Journey | None = None
        self.wants_crowd = False
        self.throng: Throng | None = None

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

    def say(self, notice: str, is_error: bool = False, offer: Offer | None = None) -> None:
        self.notice, self.notice_is_error, self.offer = notice, is_error, offer
        self.touch("notice")

    # Changing the scene

    def open(
        self, scene: Scene, id: str | None = None, keep: bool = False, new_entry: bool = True
    ) -> None:
        step = scene.step
        self.document.open(scene, id, keep, new_entry)
        self.expressions, self.skirmish, self.active = {}, Skirmish(), 0
        self.wants_crowd = False
        self.tool = "@select" if scene.mode == "tactics" else "wall"
        self.say(" ".join(scene.notes), any(isinstance(note, Caution) for note in scene.notes))
        self.start_over()
        self.touch("opened")
        if step is not None:
            self.playback.expect(step)

    def start_over(self, play: bool = True) -> None:
        """Forget all that was worked out, as it is for another map or another way of searching."""
        self._show({})
        self.field, self.journey, self.throng = None, None, None
        self.active = min(self.active, len(self.panes) - 1)
        self.hover, self.hovered_pane = None, 0
        self.edited()
        self.playback.expect(None if play and not self.is_calm else END)
        self.touch("scene", "tool")

    def edited(self, stroke: object = None) -> None:
        """The scene is changing, perhaps in mid-stroke: route again at once."""
        self._stroke = stroke
        if self.journey:
            self.journey.notice_edit(self.scene)
        if self.scene.mode == "tactics":
            self.skirmish.update(self.scene)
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

    def replace_scene(self, scene: Scene) -> None:
        """An edit of the whole map, which Undo takes back."""
        self.document.scene = scene
        self.commit()
        self.start_over(play=False)

    def travel(self, forward: bool) -> None:
        before = self.scene
        (self.document.redo if forward else self.document.undo)()
        if self.scene.grid is before.grid and self.scene.panes is before.panes:
            self.edited()
            self.touch("scene")
        elif self.scene is not before:
            self.expressions = {}
            self.start_over(play=False)

    def set_pane(self, pane: Pane, is_final: bool = True) -> None:
        """Change the active pane. A slider that is still being dragged is not final."""
        is_new = pane.algorithm != self.pane.algorithm
        if self.active:
            self.scene.panes[self.active - 1] = pane
        else:
            self.scene.algorithm, self.scene.options = pane.algorithm, pane.options
        if is_new:
            self.expressions.pop(self.active, None)
            self.start_over()
        else:
            self.edited()
        if is_final:
            self.commit(is_edit=False)

    def choose_algorithm(self, name: str) -> None:
        self.set_pane(remaking.fitted(self.pane, self.scene.grid.tiling, name))

    def set_option(self, name: str, value: object, is_final: bool = True) -> None:
        option = OPTIONS[name]
        options = {key: old for key, old in self.pane.options.items() if key != name}
        if value is not None and option.check(value) != option.default:
            options[name] = value
        pane = Pane(self.pane.algorithm, options)
        self.set_pane(remaking.fitted(pane, self.scene.grid.tiling), is_final)

    def set_mode(self, mode: str) -> None:
        scene = self.scene
        scene.mode = mode  # type: ignore[assignment]
        if mode == "compare" and not scene.panes:
            self.add_pane()
        if mode == "tactics":
            self.tool = "@select"
        elif self.tool.startswith("@"):
            self.tool = "wall"
        self.wants_crowd, self.skirmish = False, Skirmish()
        self.commit(is_edit=False)
        self.start_over()

    def add_pane(self) -> None:
        shown = {pane.algorithm for pane in self.panes}
        name = next(n for n in ("dijkstra", "astar", "greedy", "bfs") if n not in shown)
        self.scene.panes.append(remaking.fitted(self.panes[0], self.scene.grid.tiling, name))

    def remove_pane(self) -> None:
        first, *others = [pane for index, pane in enumerate(self.panes) if index != self.active]
        self.scene.algorithm, self.scene.options = first.algorithm, first.options
        self.scene.panes = others
        self.expressions = {
            index - (index > self.active): text
            for index, text in self.expressions.items()
            if index != self.active
        }

    def start_walking(self) -> None:
        self.journey = Journey(self.scene)
        self.edited()
        self.touch("scene")

    def stop_walking(self) -> None:
        if self.journey:
            self.start_over(play=False)

    # Searching

    def reroute(self) -> None:
        self.progress = 0
        self.solver.cell_count = self.scene.grid.width * self.scene.grid.height
        self.solver.ask(self._solve_request)

    def tabulate(self) -> None:
        self.table = []
        self.solver.ask(lambda: Tabulate(self.scene))
        self.touch("table")

    def generate(self, request: Generate) -> None:
        self.solver.cell_count = request.width * request.height
        self.solver.ask(lambda: request)

    def stop(self) -> None:
        self.solver.stop()
        self._fail("Stopped. Any change searches again.")

    def _solve_request(self) -> Solve:
        scene, panes = self.scene, self.panes
        if self.journey:
            scene = self.journey.question(scene)
            panes = [Pane(scene.algorithm, scene.options)]
        return Solve(
            scene,
            panes,
            {index: text for index, text in self.expressions.items() if text.strip()},
            traced=scene.mode != "tactics",
            wants_field=scene.show_field or self.wants_crowd,
            wants_rival=self.journey is not None,
        )

    def _receive(self, request: Request, reply: Reply) -> None:
        match reply:
            case Working(expanded):
                self.progress = expanded
            case Answer() if isinstance(request, Solve) and self._is_current(request, reply.pane):
                self._take(reply)
            case Measures() if outcome := self.outcomes.get(reply.pane):
                outcome.measures = reply
                if self.journey and outcome.result and reply.rival_expanded is not None:
                    self.journey.tally(outcome.result.stats.expanded, reply.rival_expanded)
                self.touch("measures", *["map"] * (reply.overestimates is not None))
            case Field() if reply.costs.shape == self.scene.grid.kinds.shape:
                self.field = reply
                if self.wants_crowd:
                    self.throng = self.throng or Throng(reply, self.scene.grid.tiling)
                    self.throng.follow(reply)
                self.touch("map", "marks", "hover")
            case Row():
                self.table.append(reply)
                self.touch("table")
            case Scene():
                reply.view = self.scene.view
                self.open(remaking.with_settings_of(self.scene, reply))
            case Done(error) if error:
                self._fail(error)
                self.say(error, is_error=True)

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
        if self.journey and answer.result and not self.journey.follow(answer.result):
            self.reroute()

    def _fail(self, reason: str) -> None:
        self._show({pane: Outcome(Answer(pane, refusal=reason)) for pane in range(len(self.panes))})

    def _show(self, outcomes: dict[int, Outcome]) -> None:
        self.outcomes = outcomes
        self.playback.load([outcome.replay for outcome in outcomes.values() if outcome.replay])
        self.touch("answer", "step", "map")

    # Time

    def seek(self, step: float) -> None:
        self.playback.seek(step)
        self.touch("step", "map")

    def toggle_playing(self) -> None:
        self.playback.toggle()
        self.touch("step", "map")

    @property
    def is_animating(self) -> bool:
        walking = self.journey is not None and self.journey.is_moving
        return self.playback.is_playing or walking or self.skirmish.is_moving or bool(self.throng)

    def advance(self, seconds: float) -> None:
        """One frame of whatever is moving."""
        if self.playback.is_playing:
            self.playback.advance(seconds)
            self.touch("step", "map")
        if (journey := self.journey) and journey.is_moving:
            cell = journey.cell
            if journey.advance(self.scene, seconds):
                self.reroute()
            self.touch("map", *["marks"] * (journey.cell != cell and self.scene.fog))
            self.touch(*["answer"] * (not journey.is_moving))
        if self.skirmish.is_moving:
            self.skirmish.advance(math.inf if self.is_calm else seconds)
            self.touch("map", "marks")
        if self.throng:
            self.throng.advance(self.scene, seconds)
            self.touch("map")
