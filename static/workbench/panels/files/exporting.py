"""Export: the scene, the map, the route, a picture, an animation, or a Python script."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyodide.ffi import create_once_callable

from pathcore import InputError, Result
from pathcore.formats.export import EXPORTS, python_script
from pathcore.formats.scene import Scene
from workbench.canvas import pen
from workbench.dom import Events, button, download, element
from workbench.model.search import wording
from workbench.model.search.errands import animate_search
from workbench.model.search.errors import worded
from workbench.panels.panel import Panel

ROUTES = ("path-csv", "path-json")
ANIMATIONS = {"gif": "image/gif", "svg": "image/svg+xml"}


class Exporting(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            show_export=self._show,
            export=self._export,
            script=self._copy_script,
            picture=self._save_picture,
            animation=self._save_animation,
        )

    def _show(self, _: Any) -> None:
        def files(keys: Any) -> list[Any]:
            return [_card("export", key, EXPORTS[key].label, EXPORTS[key].suffix) for key in keys]

        groups = {
            "The map": [
                *files(key for key in EXPORTS if key not in (*ROUTES, "python")),
                _card("files.sharing:show_embed", "embed", "Caption and embed", "for a web page"),
            ],
            "The route": [*files(ROUTES), _card("script", "python", "Copy as Python", "a script")],
            "The search": [
                _card("picture", "picture", "Picture of the view", ".png"),
                _card("animation", "gif", "Animation", ".gif, for slides"),
                _card("animation", "svg", "Animation", ".svg, for the web"),
            ],
        }
        parts = []
        for title, cards in groups.items():
            parts.append(element("h3", title, class_="heading"))
            parts.append(element("div", *cards, class_="cards", style="--card:150px"))
        self.dialog.show("Export", *parts)

    def _export(self, control: Any) -> None:
        export = EXPORTS[control.value]
        scene, result = self._shown() if control.value in ROUTES else (self.session.scene, None)
        text, left_out = export.write(scene, result)
        name = self._file_name(export.suffix)
        download(name, text, export.mime_type)
        self.dialog.close()
        self._report(f"Saved {name}.", left_out)

    async def _copy_script(self, _: Any) -> None:
        scene, result = self._shown()
        options, expression, source = self.session.panes.script_parts()
        text, left_out = python_script(replace(scene, options=options), result, expression, source)
        is_copied = await self.dialog.copy(text)
        done = "The script is copied." if is_copied else "Copy the script from the box."
        self._report(done, left_out)

    def _report(self, done: str, left_out: Sequence[str]) -> None:
        self.session.say(done + f" Left out: {' '.join(map(worded, left_out))}" * bool(left_out))

    def _shown(self) -> tuple[Scene, Result]:
        """The active pane's question and its answer."""
        searches, pane = self.session.searches, self.session.panes.current
        if searches.walking_unit:
            raise InputError("walking", "Stop the walk first: its route changes as it goes.")
        if searches.solver.is_busy or not searches.active or searches.active.result is None:
            raise InputError(
                "no-result", "There is no finished search to export. Let one finish first."
            )
        scene = replace(self.session.scene, algorithm=pane.algorithm, options=pane.options)
        return scene, searches.active.result

    def _save_picture(self, _: Any) -> None:
        name = self._file_name(".png")
        session, stage = self.session, self.stage
        context = stage.canvas.getContext("2d")
        if len(session.panes) > 1:  # on screen, the headings are not part of the canvas
            for index, (left, _) in enumerate(stage.origins):
                shown = session.searches.shown.get(index)
                lines = wording.pane_heading(index, session.panes[index], shown)
                middle, top = left + stage.camera.width / 2, stage.heading_spot(index)[1]
                spots = [(middle, top + drop) for drop in (16, 34)]
                pen.write(context, list(lines), spots, stage.theme.text, 13)
            session.touch("map")
        stage.canvas.toBlob(create_once_callable(lambda blob: download(name, blob, "image/png")))
        self.dialog.close()

    def _save_animation(self, control: Any) -> None:
        kind = control.value
        name = self._file_name(f".{kind}")

        def deliver(content: bytes) -> None:
            download(name, content, ANIMATIONS[kind])
            self.session.say(f"Saved {name}.")

        self._shown()  # to refuse now, if there is nothing to animate
        animate_search(self.session, kind, deliver)
        self.dialog.close()

    def _file_name(self, suffix: str) -> str:
        stem = re.sub(r"\W+", "-", self.session.scene.title).strip("-").lower()[:60]
        return (stem or "map") + suffix


def _card(action: str, key: str, label: str, note: str) -> Any:
    return button(
        action, label, element("span", note, class_="hint"), value=key, id=f"export-{key}"
    )
