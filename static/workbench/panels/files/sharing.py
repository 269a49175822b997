"""Share: the link, and for teachers a caption and the markup that embeds the scene."""

import re
from dataclasses import replace
from html import escape
from typing import Any

import js

from pathcore import ALGORITHMS
from pathcore.formats import link
from workbench import browser
from workbench.dom import Events, button, by_id, check, element, hint, row, set_text
from workbench.model.changes import Topic
from workbench.model.notice import Notice
from workbench.model.storage.address import MAX_FRAGMENT
from workbench.panels.panel import Panel

LOCAL_ADVICE = (
    "It is local: it opens on this computer only. To reach others, publish the page (on GitHub "
    "Pages, or with “pathcore site DIR”) and serve with “--public-url” and its address."
)
LOCAL_HOST = r"127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost"
FIGURE_WIDTH, FIGURE_HEIGHT = 640, 440
LONGEST_CAPTION = 500


class Sharing(Panel):
    def bind(self, events: Events) -> None:
        events.on("click", share=self._share, show_embed=self._show_embed, embed=self._copy_markup)
        events.on("change", embed_step=lambda _: self._show_markup())

    async def _share(self, control: Any) -> None:
        session, step = self.session, int(control.value) if control.value else None
        if len(fragment := self._fragment(step)) > MAX_FRAGMENT:
            offer = "Download the scene", "files.exporting:export", "scene"
            return session.say(_too_large(fragment), offer=offer)
        is_copied = await self.dialog.copy(f"{browser.page_address()}#{fragment}")
        sentences = ["Link copied." if is_copied else "Copy the link from the box."]
        sentences += [f"It opens paused at step {step}."] * (step is not None)
        now = session.searches.step_to_share if step is None else None
        return session.notices.show(
            Notice(
                " ".join(sentences + self._caveats()),
                offer=None if now is None else (f"Copy it with step {now}", "share", str(now)),
                aside=("Caption and embed…", "show_embed", ""),
            )
        )

    def _fragment(self, step: int | None) -> str:
        session = self.session
        if step is None:
            return session.document.link
        return link.encode(replace(session.scene, step=step))

    def _caveats(self) -> list[str]:
        is_local = re.fullmatch(LOCAL_HOST, js.URL.new(browser.page_address()).hostname)
        setups, caveats = self.session.panes.setups, []
        for pane in [pane for pane in self.session.panes if pane.own][:1]:
            title = ALGORITHMS[pane.linked].title
            instead = "opens the exercise" if self.session.code.exercise else f"runs {title}"
            caveats.append(f"It leaves out your code, and {instead} instead: code never travels.")
        if not caveats and any(setup.expression for setup in setups):
            caveats.append("It leaves out your heuristic: code never travels.")
        return caveats + [LOCAL_ADVICE] * bool(is_local)

    def _show_embed(self, _: Any) -> None:
        caption = element(
            "textarea",
            self.session.scene.caption,
            id="caption-box",
            rows=3,
            maxlength=LONGEST_CAPTION,
            placeholder="What should the reader notice, or try?",
            data_change="caption",
        )
        at_step = []
        if (step := self.session.searches.step_to_share) is not None:
            label = f"Open paused at step {step}"
            at_step = [check(label, "embed_step", "embed-step", is_on=False, value=step)]
        markup = element("textarea", id="embed-markup", rows=4, readonly=True, class_="source")
        self.session.say("")
        self.dialog.show(
            "Caption and embed",
            element("label", "Caption, shown with the map", caption, class_="stacked"),
            element("label", "HTML for your own page", markup, class_="stacked"),
            *at_step,
            hint("", id="embed-note"),
            row(
                button("share", "Copy the link", class_="outlined", id="copy-link"),
                button("embed", "Copy the HTML", class_="primary", id="copy-embed"),
                class_="end",
            ),
        )
        self._show_markup()

    def refresh(self, changed: set[Topic]) -> None:
        if "scene" in changed and by_id("embed-markup"):
            self._show_markup()

    def _show_markup(self) -> None:
        box, scene = by_id("embed-step"), self.session.scene
        step = int(box.value) if box and box.checked else None
        fragment = self._fragment(step)
        fits = len(fragment) <= MAX_FRAGMENT
        address = escape(f"{browser.page_address()}?embed#{fragment}")
        by_id("embed-markup").value = fits * (
            f'<iframe src="{address}" title="{escape(scene.title or "pathcore")}" '
            f'width="{FIGURE_WIDTH}" height="{FIGURE_HEIGHT}" loading="lazy" '
            'style="max-width:100%;border:1px solid #8886;border-radius:8px"></iframe>'
        )
        by_id("copy-embed").disabled = not fits
        by_id("copy-link").value = "" if step is None else step
        about = (
            "The figure shows the map, its figures, the caption and playback. Readers can paint."
        )
        set_text(
            "embed-note", " ".join([about, *self._caveats()]) if fits else _too_large(fragment)
        )

    async def _copy_markup(self, _: Any) -> None:
        markup = by_id("embed-markup").value
        if await self.dialog.copy(markup):
            self.session.say("The HTML is copied. Paste it into your page.")


def _too_large(fragment: str) -> str:
    return (
        f"This map is too large for a link: it needs {len(fragment):,} characters, and "
        f"{MAX_FRAGMENT:,} is the most that travel safely. Send the scene file instead."
    )
