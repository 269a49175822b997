"""How it works: an algorithm's page of the docs, in the dialog."""

import re
from typing import Any

import js

from pathcore import InputError
from workbench.dom import Events, button, element, icon, row
from workbench.panels.panel import Panel

ALGORITHM_PAGES = "docs/algorithms/"
BLOCK = r"(?ms)^```.*?^```|^\S.*?(?=\n\n|\Z)"
SPAN = r"(`.+?`|(?<!\\)\*\*.+?(?<!\\)\*\*|(?<![\w\\*])\*\w.*?(?<!\\)\*|\[[^]]+\]\(\S+\))"


class About(Panel):
    def bind(self, events: Events) -> None:
        events.on("click", about=self._show)

    async def _show(self, link: Any) -> None:
        response = await js.fetch(link.href)
        if not response.ok:
            raise InputError(
                "docs-missing",
                "That page of the docs could not be loaded (status {status}).",
                status=response.status,
            )
        heading, *blocks = re.findall(BLOCK, await response.text())
        label = element("span", "Watch the code run")
        self.dialog.show(
            _plain(heading.lstrip("# ")),
            row(button("learning.code:show_code", icon("code"), label, class_="primary")),
            *(_block(text) for text in blocks if not text.startswith("<!--")),
            wide=True,
        )


def _block(text: str) -> Any:
    """The little Markdown that those pages use."""
    if text.startswith("```"):
        return element("pre", "\n".join(text.splitlines()[1:-1]), tabindex=0)
    if picture := re.fullmatch(r"!\[(.*)\]\((.*)\)\s*", text):
        return element("img", alt=picture[1], src=ALGORITHM_PAGES + picture[2])
    if text.startswith("#"):
        return element("h3", _plain(text.lstrip("# ")), class_="heading")
    if text.startswith("- "):
        return element("ul", *(element("li", *_spans(item)) for item in text[2:].split("\n- ")))
    return element("p", *_spans(text))


def _spans(text: str) -> list[Any]:
    parts = re.split(SPAN, " ".join(text.split()))
    return [_marked(part) if index % 2 else _plain(part) for index, part in enumerate(parts)]


def _marked(text: str) -> Any:
    if text.startswith("`"):
        return element("code", text[1:-1])
    if text.startswith("**"):
        return element("strong", *_spans(text[2:-2]))
    if text.startswith("*"):
        return element("em", _plain(text[1:-1]))
    label, _, target = text[1:-1].partition("](")
    if target.startswith("https://"):
        return element("a", *_spans(label), href=target, target="_blank", rel="noopener")
    return element("span", *_spans(label))  # the site has no other pages of the docs


def _plain(text: str) -> str:
    return text.replace("\\*", "*")
