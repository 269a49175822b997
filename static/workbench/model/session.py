"""The open scene, and what changing it sets in motion in the model's other parts.

Views read the parts and call their methods. `take_changes` tells them what to redraw.
"""

import math

from pathcore import InputError
from pathcore.formats.notes import Caution
from pathcore.formats.scene import Mode, Scene
from workbench.model.editing.tools import Tools
from workbench.model.notice import Notice, Offer
from workbench.model.search.panes import Panes
from workbench.model.search.playback import END
from workbench.model.search.searches import Searches
from workbench.model.search.solver import Worker
from workbench.model.storage.document import Document
from workbench.model.tactics.state import TacticsState
from workbench.model.topics import Topic


class Session:
    def __init__(self, document: Document, worker: Worker, reduced_motion: bool = False) -> None:
        self.reduced_motion = reduced_motion  # nothing moves unless the user asks
        self.notice = Notice()
        self._changed: set[Topic] = set()

        self.document = document
        self.tools = Tools(self.touch)
        self.panes = Panes(self)
        self.searches = Searches(self, worker)
        self.tactics = TacticsState()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    def touch(self, *topics: Topic) -> None:
        self._changed.update(topics)

    def take_changes(self) -> set[Topic]:
        changed, self._changed = self._changed, set()
        return changed

    def say(self, text: str, is_error: bool = False, offer: Offer | None = None) -> None:
        self.show(Notice(text, is_error, offer))

    def show(self, notice: Notice) -> None:
        self.notice = notice
        self.touch("notice")

    def open(
        self, scene: Scene, id: str | None = None, keep: bool = False, new_entry: bool = True
    ) -> None:
        """Turn to a scene that has settings of its own."""
        step = scene.step
        self.document.open(scene, id, keep, new_entry)
        self.panes.reset()
        self.tactics.switch_crowd(False)
        self.tools.choose("@select" if scene.mode == "tactics" else "wall")
        self._welcome(scene, play=True)
        if step is not None:
            self.searches.playback.expect(step)

    def remake(self, scene: Scene, keep: bool = True, play: bool = False) -> None:
        """Turn to another map, searched in the same way. The old one stays saved as it was."""
        self.document.open(scene, keep=keep, is_remake=True)
        self._welcome(scene, play)

    def _welcome(self, scene: Scene, play: bool) -> None:
        self.tactics.deselect()
        self.searches.cancel_generating()
        self.start_over(play)
        self.say(" ".join(scene.notes), any(isinstance(note, Caution) for note in scene.notes))
        scene.notes = []
        self.touch("opened")

    def set_mode(self, mode: Mode) -> None:
        if mode == self.scene.mode:
            return
        self.scene.mode = mode
        if mode == "compare" and not self.scene.panes:
            self.panes.add_rival()
        self.tools.suit(mode)
        self.tactics.deselect()
        self.tactics.switch_crowd(False)
        self.start_over()
        self.commit(is_edit=False)

    def start_over(self, play: bool = True) -> None:
        """Forget all that was worked out, as it is for another map or another way of searching."""
        self.searches.forget()
        self.say("")
        self.tactics.switch_crowd(self.tactics.wants_crowd)
        self.panes.keep_active_in_range()
        self.tools.point_at(None, 0)
        self.edited()
        self.searches.playback.expect(None if play and not self.reduced_motion else END)
        self.touch("scene", "tool")

    def edited(self, stroke: object = None) -> None:
        """The scene is changing, perhaps in mid-stroke: route again at once."""
        if self.scene.mode == "tactics":
            self.tactics.update(self.scene)
        self.searches.follow_edit(stroke)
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
            self.panes.reset()
        elif self.scene.grid is before.grid and self.scene.start == before.start:
            self.edited()
            self.touch("scene")
            return
        self.start_over(play=False)

    @property
    def is_animating(self) -> bool:
        return self.searches.is_moving or self.tactics.is_moving or bool(self.tactics.crowd)

    def advance(self, seconds: float) -> None:
        """One frame of whatever is moving."""
        self.searches.advance(seconds)
        if self.tactics.is_moving:
            self.tactics.advance(math.inf if self.reduced_motion else seconds)
            self.touch("map", "marks")
        if self.tactics.crowd:
            self.tactics.crowd.advance(self.scene, seconds)
            self.touch("map")
