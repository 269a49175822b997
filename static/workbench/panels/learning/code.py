"""The Code view: the running algorithm's source, stepping through it, and the editor."""

import asyncio
from contextlib import suppress
from typing import Any

import js
from pyodide.ffi import JsException, create_once_callable

from pathcore import InputError
from workbench.canvas.view import Highlights
from workbench.dom import Events, by_id, download, fill, set_text
from workbench.model.changes import Topic
from workbench.model.code import listing
from workbench.model.code.messages import Variables
from workbench.panels.learning import code_markup
from workbench.panels.panel import Panel

MOST_PHASES = 8  # more than this are passes of one loop, and are not listed


class CodePanel(Panel):
    def bind(self, events: Events) -> None:
        session, code = self.session, self.session.code
        self._editor: Any = None
        self._loading: asyncio.Future[None] | None = None
        self._drawn: dict[str, object] = {}  # what each part was last drawn from
        by_id("code").append(*code_markup.parts())
        events.on(
            "click",
            show_code=self._show,
            toggle_code=lambda control: (
                self._show(control) if by_id("code").hidden else code.hide()
            ),
            hide_code=lambda _: code.hide(),
            edit_copy=lambda _: code.edit_copy(),
            start_blank=lambda _: code.start_blank(),
            open_draft=lambda control: code.open_draft(control.value),
            run_code=lambda _: code.run(),
            check_code=lambda _: code.check(),
            leave_counterexample=lambda _: code.leave_counterexample(),
            line=lambda control: code.stepper.move(int(control.value)),
            step_over=lambda _: code.stepper.step_over(),
            run_to_cell=self._ask_for_node,
            phase=lambda control: session.searches.seek(int(control.value)),
            download_code=self._download,
            open_code=lambda _: by_id("code-file").click(),
            delete_code=self._ask_to_delete,
            really_delete_code=self._delete,
        )
        events.on(
            "change",
            rename_code=lambda control: code.rename(control.value),
            aim=lambda control: code.aim_for(control.value),
            code_file=self._open_file,
        )
        events.listen(by_id("code-editor"), "typed", lambda event: code.type(event.detail))
        events.listen(by_id("code-editor"), "run", lambda _: code.run())
        events.listen(by_id("code-editor"), "loaded", self._note_loaded)
        events.listen(js.document, "click", self._close_menu)

    # What the controls do

    def _show(self, _: Any) -> None:
        self.dialog.close()
        self.session.code.show()

    def _ask_for_node(self, _: Any) -> None:
        session = self.session
        session.tools.ask_for_node(self._run_to)
        noun = session.scene.world.noun
        session.say(f"Pick a {noun}. The search runs until it expands that {noun}.")

    def _run_to(self, node: Any) -> None:
        self.session.say("")
        self.session.run_to(node, self.session.panes.active)

    def _download(self, _: Any) -> None:
        if own := self.session.code.own:
            download(own.file_name, own.file_text, "text/x-python")

    async def _open_file(self, control: Any) -> None:
        if file := control.files.item(0):
            data = (await file.arrayBuffer()).to_bytes()
            control.value = ""
            self.session.code.open_file(file.name, data)

    def _ask_to_delete(self, _: Any) -> None:
        if own := self.session.code.own:
            self.dialog.show(f"Delete “{own.name}”?", *code_markup.deleting())

    def _delete(self, _: Any) -> None:
        self.dialog.close()
        self.session.code.delete()

    def _close_menu(self, event: Any) -> None:
        if not event.target.closest("#code-more > summary, #code-more label"):
            by_id("code-more").open = False

    async def _load_editor(self) -> None:
        with suppress(JsException):
            self._editor = (await js.pathcore.load("static/editor.js")).mount(by_id("code-editor"))
        by_id("code-editor").dispatchEvent(js.Event.new("loaded"))

    def _note_loaded(self, _: Any) -> None:
        self._loading = None
        self.session.touch("code")
        if not self._editor:
            self.session.code.hide()
            text = "The code editor could not be loaded. Check your connection, and reload."
            raise InputError("no-editor", text)

    # Drawing

    def _is_new(self, part: str, source: object) -> bool:
        is_new, self._drawn[part] = self._drawn.get(part, self) != source, source
        return is_new

    def refresh(self, changed: set[Topic]) -> None:
        code = self.session.code
        if not changed & {"code", "scene", "answer", "step", "tool"}:
            return
        is_shown = code.is_shown
        if self._is_new("open", is_shown):
            by_id("code").hidden = not is_shown
            js.document.body.toggleAttribute("data-code", is_shown)
            set_text("show-code-label", "Hide the code" if is_shown else "Show the code")
            self.stage.highlight(Highlights())
        if self._is_new("place", is_shown and self.session.scene.lesson) and is_shown:
            _scroll_to_top()
        if not is_shown:
            return
        if not (self._editor or self._loading):
            self._loading = asyncio.ensure_future(self._load_editor())
        page = listing.listing(self.session)
        self._show_head(page)
        self._show_text(page)
        self._show_stepping()
        self._show_variables(page.variables)
        self._show_reports()
        self._show_on_map()
        if "scene" in changed or "drafts" not in self._drawn:
            self._show_drafts()

    def _show_head(self, page: listing.Listing) -> None:
        own = self.session.code.own
        if not self._is_new("head", (page.file, own and (own.name, own.is_edited))):
            return
        by_id("code").toggleAttribute("data-own", own is not None)
        set_text("code-title", page.file)
        if own:
            by_id("code-name").value = own.name
            by_id("run-code").className = "primary" if own.is_edited else "outlined"
            by_id("check-code").className = "outlined" if own.is_edited else "primary"

    def _show_text(self, page: listing.Listing) -> None:
        if not self._editor:
            return
        own = self.session.code.own
        if self._is_new("document", own or page.file) or (own and self._editor.text() != own.text):
            self._editor.show(page.text, own is not None, page.top_line)
            self._drawn.pop("mark", None)
        if self._is_new("mark", (page.line, page.mark)):
            self._editor.mark(page.line, page.mark)

    def _show_stepping(self) -> None:
        session, stepper, own = self.session, self.session.code.stepper, self.session.code.own
        can_step = stepper.replay is not None and not (own and own.is_edited)
        has_calls = bool(stepper.lines and any(len(m.calls) > 1 for m in stepper.lines.moments))
        is_picking = session.tools.on_node == self._run_to
        if self._is_new("stepping", (can_step, has_calls, is_picking)):
            for id in ("line-back", "line-forward", "run-to-cell"):
                by_id(id).disabled = not can_step
            by_id("step-over").disabled = not (can_step and has_calls)
            by_id("run-to-cell").ariaPressed = str(is_picking).lower()
        if self._is_new("position", position := listing.position(session)):
            set_text("code-position", position)

        shown = session.searches.active
        replay = shown.replay if shown else None
        if self._is_new("phases", replay and (replay, replay.phase)):
            phases = listing.phases(replay) if replay else []
            fill("code-phases", map(code_markup.phase, phases * (len(phases) <= MOST_PHASES)))

    def _show_variables(self, variables: Variables) -> None:
        if self._is_new("variables", variables):
            fill("code-variables", map(code_markup.variable, variables))

    def _show_reports(self) -> None:
        session, shown = self.session, self.session.searches.active
        if self._is_new("reports", reports := listing.reports(session)):
            fill("code-reports", map(code_markup.report, reports))
        aim = listing.aim_to_offer(session)
        routes = listing.route_key(session) if session.code.way_back else None
        if self._is_new("controls", (aim, routes)):
            controls = [code_markup.aim(aim)] if aim else []
            controls += [] if routes is None else [code_markup.counterexample(routes)]
            fill("check-controls", controls)
        if shown and self._is_new("printed", shown.searched.printed):
            set_text("code-output", shown.searched.printed)

    def _show_drafts(self) -> None:
        """Beneath the library's code, so that whoever comes back finds their own."""
        drafts = [] if self.session.code.own else self.session.drafts.all()
        if self._is_new("drafts", names := {draft.id: draft.name for draft in drafts}):
            fill("code-drafts", code_markup.draft_buttons(names))

    def _show_on_map(self) -> None:
        session, moment = self.session, self.session.code.stepper.moment
        replay, current = session.code.stepper.replay, None
        if moment and moment.neighbour is not None and replay and replay.current is not None:
            current = replay.recording.numbering.node(replay.current)
        route, bad_step = listing.illegal_route(session)
        self.stage.highlight(
            Highlights(
                current=current,
                neighbour=moment.neighbour if moment else None,
                route=route,
                bad_step=bad_step,
                best=session.code.checker.best_route,
            )
        )


def _scroll_to_top() -> None:
    """For a phone, where the page scrolls. It waits for the layout, and for other panels."""
    main = js.document.querySelector("main")
    js.requestAnimationFrame(create_once_callable(lambda _: main.scrollIntoView()))
