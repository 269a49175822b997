"""Bringing a map in: by button, drop or paste.

The readers and the mapping step are imported when first used, so that the page starts sooner.
"""

import re
from typing import Any

import js

from pathcore import InputError
from workbench.dom import Events
from workbench.panels.panel import Panel


class Opening(Panel):
    def bind(self, events: Events) -> None:
        events.on("change", files=self._chosen)
        events.listen(js.document, "dragover", lambda event: event.preventDefault())
        events.listen(js.document, "drop", self._dropped)
        events.listen(js.document, "paste", self._pasted)

    def _chosen(self, control: Any) -> object:
        files = list(control.files)
        control.value = ""  # so that choosing the same file again counts as a change
        return self._open(files) if files else None

    def _dropped(self, event: Any) -> object:
        event.preventDefault()
        return self._receive(event.dataTransfer)

    def _pasted(self, event: Any) -> object:
        is_typing = event.target.closest("input, textarea, [contenteditable]")
        return None if is_typing else self._receive(event.clipboardData)

    def _receive(self, transfer: Any) -> object:
        text = transfer.getData("text/plain")
        # A spreadsheet puts a picture of the copied cells beside their text.
        if transfer.files.length and "\t" not in text:
            return self._open(list(transfer.files))
        if text:
            from pathcore.formats.kinds import holds_link
            from workbench.panels.files.importing import Importing

            if not (
                holds_link(text)
                or re.search(r"\S\s*[\n\t]\s*\S|#|->|--|^[{<\[]|=\s*\S*\[", text.strip())
            ):
                sentence = "What was pasted is neither a link, a graph nor the rows of a map."
                raise InputError("not-a-map", sentence)
            return self.panels.get(Importing).receive({"": text.encode(errors="replace")}, {})
        return None

    async def _open(self, files: list[Any]) -> None:
        from pathcore.formats.guarded import check_bytes
        from workbench.panels.files.importing import Importing
        from workbench.panels.files.pixels import PICTURE_TYPES, pixels_of

        check_bytes(sum(file.size for file in files), files[0].name if len(files) == 1 else "That")
        contents, pictures = {}, {}
        for file in files:
            if file.type in PICTURE_TYPES:
                pictures[file.name] = await pixels_of(file)
            else:
                contents[file.name] = (await file.arrayBuffer()).to_bytes()
        if programs := [name for name in contents if name.lower().endswith(".py")]:
            self.dialog.close()
            for name in programs:
                self.session.code.open_file(name, contents.pop(name))
        for name in [name for name in contents if name.lower().endswith(".toml")]:
            from workbench.panels.learning.lessons import Lessons

            self.panels.get(Lessons).add_course(name, contents.pop(name))
        if contents or pictures:
            await self.panels.get(Importing).receive(contents, pictures)
