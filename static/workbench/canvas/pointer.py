"""Mouse, pen and touch on the canvas: one pointer edits, and two fingers pinch and pan."""

import math
from typing import Any

from pathcore.world.cells import Point
from workbench.canvas.stage import Stage
from workbench.dom import Events, leave_field

MIDDLE_BUTTON, RIGHT_BUTTON = 1, 2
CLICK_SLOP, TAP_SLOP = 5, 8  # pixels that a click may wander
PINCH_LAG = 150  # milliseconds


class Pointer:
    def __init__(self, stage: Stage, events: Events) -> None:
        self.stage, self.session = stage, stage.session
        self._down: dict[int, Point] = {}
        self._pane = 0
        self._pressed_at: Point | None = None  # while the press may still turn out to be a click
        self._pressed_when = 0.0
        self._is_panning = False
        canvas = stage.canvas
        events.listen(canvas, "pointerdown", self._press)
        events.listen(canvas, "pointermove", self._move)
        events.listen(canvas, "pointerup", self._release)
        events.listen(canvas, "pointercancel", self._release)
        events.listen(canvas, "pointerleave", self._leave)
        events.listen(canvas, "wheel", self._wheel, passive=False)
        events.listen(canvas, "contextmenu", lambda event: event.preventDefault())

    def _point(self, event: Any) -> Point:
        box = self.stage.canvas.getBoundingClientRect()
        return event.clientX - box.left, event.clientY - box.top

    def _press(self, event: Any) -> None:
        point = self._down[event.pointerId] = self._point(event)
        self.stage.canvas.setPointerCapture(event.pointerId)
        if len(self._down) > 1:
            # Two fingers never land quite together. A real stroke is kept; a pinch's dab is not.
            if self._pressed_at or event.timeStamp - self._pressed_when < PINCH_LAG:
                self.stage.hand.cancel()
            else:
                self.stage.hand.release(is_click=False)
            self._is_panning, self._pressed_at = True, None
            return
        self._pane, self._pressed_at = self.stage.pane_at(point), point
        self._pressed_when, self._is_panning = event.timeStamp, False
        if event.button == MIDDLE_BUTTON:
            self._is_panning, self._pressed_at = True, None
            event.preventDefault()
            return
        tool = "@erase" if event.button == RIGHT_BUTTON else "@inspect" if event.altKey else None
        leave_field()  # a touch takes no focus, and what was typed belongs to what was selected
        at = self.stage.in_pane(point, self._pane)
        self.stage.view.point_at(at, self._pane)
        self._is_panning = not self.stage.view.press(at, tool, event.pointerType == "touch")

    def _move(self, event: Any) -> None:
        point, before = self._point(event), self._down.get(event.pointerId)
        if before is None:
            self._pane = self.stage.pane_at(point)
            self.stage.view.point_at(self.stage.in_pane(point, self._pane), self._pane)
            return
        slop = (
            TAP_SLOP
            if event.pointerType == "touch"
            else min(CLICK_SLOP, max(self.stage.camera.scale, 2))
        )
        if self._pressed_at and math.dist(point, self._pressed_at) < slop:
            return
        self._pressed_at, self._down[event.pointerId] = None, point
        if not self._is_panning:
            # A fast stroke is several samples a frame, and its bends are in the ones between.
            # Safari before 18.2, and any page that is not served securely, gives only the last.
            samples = event.getCoalescedEvents() if hasattr(event, "getCoalescedEvents") else ()
            for sample in [*map(self._point, list(samples)[:-1]), point]:
                self.stage.view.drag(self.stage.in_pane(sample, self._pane))
            return
        others = [at for pointer, at in self._down.items() if pointer != event.pointerId]
        if others:
            growth = max(math.dist(point, others[0]), 1) / max(math.dist(before, others[0]), 1)
            middle = (before[0] + others[0][0]) / 2, (before[1] + others[0][1]) / 2
            self.stage.camera.zoom(growth, self.stage.in_pane(middle, self._pane))
        share = 1 / len(self._down)
        self.stage.camera.pan((point[0] - before[0]) * share, (point[1] - before[1]) * share)
        self.session.touch("map")

    def _release(self, event: Any) -> None:
        if self._down.pop(event.pointerId, None) and not self._down:
            self.stage.hand.release(
                is_click=self._pressed_at is not None and event.type == "pointerup"
            )

    def _leave(self, event: Any) -> None:
        """A finger leaves when it lifts. Only Inspect is meant to leave its reading on show."""
        tools = self.session.tools
        if event.pointerType != "touch" or tools.tool != "@inspect":
            tools.point_at(None, tools.hovered_pane)

    def _wheel(self, event: Any) -> None:
        if self.stage.is_embedded and not event.ctrlKey:
            return  # it scrolls the page round the figure
        event.preventDefault()
        point = self._point(event)
        pixels = event.deltaY * (30 if event.deltaMode else 1) * (5 if event.ctrlKey else 1)
        factor = math.exp(-max(min(pixels, 150), -150) / 500)
        self.stage.camera.zoom(factor, self.stage.in_pane(point, self.stage.pane_at(point)))
        self.session.touch("map")
