"""The workbench, assembled: after each event it sends what is to be searched and redraws."""

import asyncio
import gc
import inspect
from collections.abc import Awaitable
from typing import Any

import js
from pyodide.ffi import create_proxy

from pathcore import InputError
from workbench import browser
from workbench.canvas.pointer import Pointer
from workbench.canvas.stage import Stage
from workbench.dom import Events, Handler, leave_field, set_text
from workbench.model.opening import opening_scene
from workbench.model.search.errors import worded
from workbench.model.session import Session
from workbench.panels.panel import Panels

# The panels of the first screen. The others are loaded by the controls that name them.
FIRST_PANELS = (
    "frame",
    "search.algorithm",
    "editing.toolbar",
    "search.results",
    "search.inspector",
    "search.compare",
    "files.opening",
    "editing.keyboard",
)
LONGEST_FRAME = 0.1  # seconds: after a stall, things go on from where they were
PULSE_MS = 250


class Workbench:
    def __init__(self) -> None:
        self._worker = browser.WorkerPort()
        storage = browser.storage()
        self._address_bar = browser.AddressBar()
        reduced_motion = js.matchMedia("(prefers-reduced-motion: reduce)").matches
        self.session = session = Session(storage, self._address_bar, self._worker, reduced_motion)
        self.stage = Stage(session)
        self._tasks: set[asyncio.Future[None]] = set()
        self._state = "loading"
        self._frame_proxy, self._frame_is_due = create_proxy(self._guard(self._frame)), False
        self._last_frame: float | None = None

        events = Events(self._guard)
        self.panels = Panels(self.stage, events)
        self._dialog = self.panels.dialog
        for name in FIRST_PANELS:
            self.panels.load(name)
        Pointer(self.stage, events)
        events.listen(js.window, "popstate", lambda _: self._follow_address())
        events.listen(js.window, "pagehide", lambda _: self._finish_input())
        events.listen(js.window, "beforeunload", self._ask_before_leaving)
        events.listen(js.window, "resize", lambda _: self.stage.measure())
        events.listen(
            self.stage.dark_mode, "change", lambda _: session.touch("theme", "map", "marks")
        )
        js.ResizeObserver.new(create_proxy(self._guard(lambda _: self.stage.measure()))).observe(
            self.stage.canvas
        )
        js.setInterval(create_proxy(self._guard(self._pulse)), PULSE_MS, 0)

        self.stage.measure()
        session.start(lambda: opening_scene(is_upright=self.stage.size[1] > self.stage.size[0]))
        self._worker.connect(
            self._guard(lambda data: session.searches.solver.hear(data) if data else None)
        )
        for node in js.document.querySelectorAll("[data-needs-python]"):
            node.inert = False
        js.pathcore.loaded()
        gc.freeze()  # or each full collection walks all the modules, and drops several frames
        gc.enable()
        self._settle()

    def _follow_address(self) -> None:
        address = self._address_bar.read()
        self._finish_input()
        self._dialog.close()
        self.session.follow(address)

    def _finish_input(self) -> None:
        """Save the stroke or the name that is under way."""
        self.stage.hand.release(is_click=False)
        leave_field()

    def _ask_before_leaving(self, event: Any) -> None:
        self._address_bar.is_leaving = True
        self._finish_input()
        self._address_bar.is_leaving = False
        if self.session.document.has_unsaved_work:
            event.preventDefault()
            event.returnValue = True  # what Safari and Chrome before 119 go by

    def _pulse(self, _: object) -> None:
        self.session.searches.solver.check_pulse()
        if self.session.document.is_saved_map or self.session.code.own:
            browser.ask_to_keep_storage()
        if self.session.notices.current.has_expired:
            self.session.say("")

    def _guard(self, handler: Handler) -> Handler:
        """Wrap a handler, which may be async, to report bad input and then settle the page."""

        def guarded(event: Any, *_: Any) -> None:
            try:
                if inspect.isawaitable(outcome := handler(event)):
                    self._tasks.add(asyncio.ensure_future(self._finish(outcome)))
            except InputError as error:
                self._complain(error)
            finally:
                self._settle()

        return guarded

    async def _finish(self, work: Awaitable[object]) -> None:
        try:
            await work
        except InputError as error:
            self._complain(error)
        finally:
            self._tasks.discard(asyncio.current_task())
            self._settle()

    def _complain(self, error: InputError) -> None:
        if self._dialog.is_open:
            self._dialog.complain(worded(error.message))
        else:
            self.session.say(worded(error.message), is_error=True)

    def _settle(self) -> None:
        session = self.session
        session.settle()
        if changed := session.take_changes():
            self.stage.refresh(changed)
        if "opened" in changed:
            for name in self.stage.view.panels:
                self.panels.load(name)
        if session.learning:
            self.panels.load("learning.lesson")
        self.panels.refresh(changed)
        state = "busy" if session.searches.solver.is_busy or self._tasks else "ready"
        if state == "busy":
            doing = session.searches.doing
            set_text(
                "working-text", doing if self._worker.is_ready else "Starting the search worker…"
            )
        if state != self._state and js.document.body.dataset.state != "failed":
            js.document.body.dataset.state = self._state = state
        if (self.stage.is_stale or session.is_animating) and not self._frame_is_due:
            self._frame_is_due = True
            js.requestAnimationFrame(self._frame_proxy)

    def _frame(self, milliseconds: float) -> None:
        self._frame_is_due = False
        session, now = self.session, milliseconds / 1000
        session.advance(min(now - (self._last_frame or now), LONGEST_FRAME))
        self._last_frame = now if session.is_animating else None
        changed = session.take_changes()
        self.stage.refresh(changed)
        session.touch(*changed - {"map", "marks"})  # the panels have yet to hear of the rest
        self.stage.draw()
