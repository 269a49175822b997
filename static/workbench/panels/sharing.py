"""Taking things away: the link, files, a picture and a Python script."""

import re
from dataclasses import replace
from typing import Any

import js
from pyodide.ffi import JsException, create_once_callable

from pathcore import InputError, Result
from pathcore.formats import link
from pathcore.formats.scene import Scene
from workbench.canvas import pen
from workbench.dom import Events, button, download, element, hint
from workbench.model.search import wording
from workbench.model.storage.address import MAX_FRAGMENT
from workbench.panels.panel import Panel

LOCAL_ADVICE = (
    " It is local: it opens on this computer only. To reach others, publish the page (on GitHub "
    "Pages, or with “pathcore site DIR”) and serve with “--public-url” and its address."
)
NEEDS_RESULT = ("path-csv", "path-json", "python")
LOCAL_HOST = r"127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost"


class Sharing(Panel):
    def bind(self, events: Events) -> None:
        events.on(
            "click",
            share=self._share,
            show_export=self._show,
            export=self._export,
            picture=self._picture,
        )

    async def _share(self, control: Any) -> None:
        session, step = self.session, int(control.value) if control.value else None
        fragment = session.document.link
        if len(fragment) > MAX_FRAGMENT:
            session.say(
                f"This map is too large for a link: it needs {len(fragment):,} characters, and "
                f"{MAX_FRAGMENT:,} is the most that travel safely. Send the scene file instead.",
                offer=("Download the scene", "export", "scene"),
            )
            return
        if step is not None:
            fragment = link.encode(replace(session.scene, step=step))
        public = js.document.querySelector("meta[name=pathcore-public-url]").content
        url = f"{public or js.location.href.partition('#')[0]}#{fragment}"
        notice = "Link copied." if await self._copy(url) else "Copy the link from the box."
        notice += f" It opens paused at step {step}." * (step is not None)
        notice += " It leaves out your heuristic: code never travels." * bool(
            session.panes.expressions
        )
        notice += LOCAL_ADVICE * (
            not public and bool(re.fullmatch(LOCAL_HOST, js.location.hostname))
        )
        now, offer = session.searches.playback.step, None
        if (
            step is None
            and not session.searches.playback.is_playing
            and not session.searches.playback.is_at_end
        ):
            offer = f"Copy it with step {now}", "share", str(now)
        session.say(notice, offer=offer)

    async def _copy(self, text: str) -> bool:
        """Where the browser forbids the clipboard, show the text to be copied by hand."""
        try:
            await js.navigator.clipboard.writeText(text)
        except (JsException, AttributeError):
            box = element(
                "textarea", text, id="copy-box", readonly=True, rows=8, aria_label="Text to copy"
            )
            self.dialog.show(
                "Copy this", hint("The browser did not let the page copy it for you."), box
            )
            box.select()
            return False
        return True

    def _show(self, _: Any) -> None:
        from pathcore.formats.export import EXPORTS

        def card(action: str, key: str, label: str, note: str) -> Any:
            return button(
                action, label, element("span", note, class_="hint"), value=key, id=f"export-{key}"
            )

        cards = [
            card("export", key, entry.label, entry.suffix)
            for key, entry in EXPORTS.items()
            if key != "python"
        ]
        cards += [
            card("picture", "picture", "Picture of the view", ".png"),
            card("export", "python", "Copy as Python", "a script that gives this result"),
        ]
        self.dialog.show("Export", element("div", *cards, class_="cards", style="--card:150px"))

    async def _export(self, control: Any) -> None:
        from pathcore.formats.export import EXPORTS, python_script

        session, key = self.session, control.value
        scene, result = self._shown() if key in NEEDS_RESULT else (session.scene, None)
        if key == "python":
            text, left_out = python_script(
                scene, result, session.panes.expressions.get(session.panes.active) or None
            )
            self.dialog.close()
            done = (
                "The script is copied."
                if await self._copy(text)
                else "Copy the script from the box."
            )
        else:
            text, left_out = EXPORTS[key].write(scene, result)
            name = self._file_name(EXPORTS[key].suffix)
            download(name, text, EXPORTS[key].mime_type)
            self.dialog.close()
            done = f"Saved {name}."
        session.say(done + f" Left out: {' '.join(left_out)}" * bool(left_out))

    def _shown(self) -> tuple[Scene, Result]:
        """The active pane's question and its answer."""
        session, outcome = self.session, self.session.searches.outcome
        if session.searches.solver.is_busy or not (outcome and outcome.result):
            raise InputError("There is no finished search to export. Let one finish first.")
        scene = replace(
            session.scene,
            algorithm=session.panes.current.algorithm,
            options=session.panes.current.options,
        )
        if session.searches.walking_unit:
            raise InputError("Stop the walk first: its route changes as it goes.")
        return scene, outcome.result

    def _picture(self, _: Any) -> None:
        name = self._file_name(".png")
        session, stage = self.session, self.stage
        context = stage.canvas.getContext("2d")
        if len(session.panes) > 1:  # on screen, the headings are not part of the canvas
            for index, (x, y) in enumerate(stage.origins):
                lines = wording.pane_heading(
                    index, session.panes[index], session.searches.outcomes.get(index)
                )
                spots = [(x + stage.camera.width / 2, y - rise) for rise in (28, 10)]
                pen.write(context, list(lines), spots, stage.theme.text, 13)
            session.touch("map")
        stage.canvas.toBlob(create_once_callable(lambda blob: download(name, blob, "image/png")))
        self.dialog.close()

    def _file_name(self, suffix: str) -> str:
        return (
            re.sub(r"\W+", "-", self.session.scene.title).strip("-").lower()[:60] or "map"
        ) + suffix
