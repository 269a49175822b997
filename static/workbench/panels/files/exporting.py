"""Export: the scene, the map, the route, a picture, an animation, or a Python script."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyodide.ffi import create_once_callable

from pathcore import InputError, Result
from pathcore.formats.export import EXPORTS, exports_for, python_script
from pathcore.formats.scene import Scene
from workbench.canvas import pen
from workbench.dom import Events, button, download, element
from workbench.model.search import wording
from workbench.model.search.errors import worded
from workbench.model.search.messages import Call
from workbench.panels.panel import Panel

MIME_TYPES = {"gif": "image/gif", "svg": "image/svg+xml"}


class Exporting(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_export=self._show,
            export=self._export,
            script=self._copy_script,
            picture=self._save_picture,
            drawing=self._save_drawing,
        )

    def _show(self, _: Any) -> None:
        def files(holds: str) -> list[Any]:
            exports = exports_for(self.session.scene).items()
            wanted = ((k, each) for k, each in exports if each.holds == holds and k != "python")
            return [_card("export", key, each.label, each.suffix) for key, each in wanted]

        groups = {
            f"The {self.stage.view.name}": [
                *files("world"),
                _card("files.sharing:show_embed", "embed", "Caption and embed", "for a web page"),
            ],
            "The route": [*files("route"), _card("script", "python", "Copy as Python", "a script")],
            "The search": [
                *files("search"),
                _card("picture", "picture", "Picture of the view", ".png"),
                _card("drawing", "still", "Picture of this step", ".svg, for print"),
                _card("drawing", "tree", "Search tree", ".svg, up to this step"),
                _card("drawing", "gif", "Animation", ".gif, for slides"),
                _card("drawing", "svg", "Animation", ".svg, for the web"),
            ],
        }
        parts = []
        for title, cards in groups.items():
            parts.append(element("h3", title, class_="heading"))
            parts.append(element("div", *cards, class_="cards", style="--card:150px"))
        self.dialog.show("Export", *parts)

    def _export(self, control: Any) -> None:
        export = EXPORTS[control.value]
        if export.holds == "search":
            return self._run_again("steps", (control.value,), export.suffix, export.mime_type)
        scene, result = self._shown() if export.holds == "route" else (self.session.scene, None)
        text, left_out = export.write(scene, result)
        name = self._file_name(export.suffix)
        download(name, text, export.mime_type)
        self.dialog.close()
        return self._report(f"Saved {name}.", left_out)

    async def _copy_script(self, _: Any) -> None:
        scene, result = self._shown()
        pane = self.session.panes.current
        code = pane.setup.expression or None, pane.own.script if pane.own else None
        text, left_out = python_script(replace(scene, options=pane.setup.options), result, *code)
        is_copied = await self.dialog.copy(text)
        done = "The script is copied." if is_copied else "Copy the script from the box."
        self._report(done, left_out)

    def _report(self, done: str, left_out: Sequence[str]) -> None:
        self.session.say(done + f" Left out: {' '.join(map(worded, left_out))}" * bool(left_out))

    def _shown(self) -> tuple[Scene, Result]:
        """The active pane's question and its answer."""
        searches, pane = self.session.searches, self.session.panes.current
        if searches.walker:
            raise InputError("walking", "Stop the walk first: its route changes as it goes.")
        if searches.solver.is_busy or not searches.active or searches.active.result is None:
            raise InputError(
                "no-result", "There is no finished search to export. Let one finish first."
            )
        scene = replace(self.session.scene, algorithm=pane.linked, options=pane.options)
        return scene, searches.active.result

    def _save_picture(self, _: Any) -> None:
        name = self._file_name(".png")
        session, stage = self.session, self.stage
        context = stage.canvas.getContext("2d")
        if len(session.panes) > 1:  # on screen, the headings are not part of the canvas
            for index, (left, _) in enumerate(stage.origins):
                lines = wording.pane_heading(index, session.panes[index])
                middle, top = left + stage.camera.width / 2, stage.heading_spot(index)[1]
                spots = [(middle, top + drop) for drop in (8, 22)]
                pen.write(context, list(lines), spots, stage.theme.text, 12)
            session.touch("map")
        stage.canvas.toBlob(create_once_callable(lambda blob: download(name, blob, "image/png")))
        session.say(f"Saved {name}.")
        self.dialog.close()

    def _save_drawing(self, control: Any) -> None:
        step, key = self.session.searches.playback.step, control.value
        how = {"still": {"step": step}, "tree": {"step": step, "tree": True}}.get(key)
        kind = "gif" if key == "gif" else "svg"
        suffix = "-tree" * (key == "tree") + f".{kind}"
        self._run_again("picture", (kind, how or {"animate": True}), suffix, MIME_TYPES[kind])

    def _run_again(self, function: str, more: tuple[Any, ...], suffix: str, mime: str) -> None:
        """Have the worker make a file of the active pane's whole search."""
        self._shown()  # to refuse now, if there is none
        session, name = self.session, self._file_name(suffix)

        def deliver(content: bytes) -> None:
            download(name, content, mime)
            session.say(f"Saved {name}.")

        given = session.scene, session.panes.current.setup, *more
        session.searches.call(
            "Exporting", Call(f"workbench.worker.exporting:{function}", given), deliver
        )
        self.dialog.close()

    def _file_name(self, suffix: str) -> str:
        stem = re.sub(r"\W+", "-", self.session.scene.title).strip("-").lower()[:60]
        return (stem or self.stage.view.name) + suffix


def _card(action: str, key: str, label: str, note: str) -> Any:
    return button(
        action, label, element("span", note, class_="hint"), value=key, id=f"export-{key}"
    )
