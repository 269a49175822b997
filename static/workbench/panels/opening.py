"""Bringing a map in: by button, drop or paste, or from the scenes saved in this browser.

The readers are imported when first used, so that the page starts sooner.
"""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import js
import numpy as np
from pyodide.ffi import JsException

from pathcore import InputError
from pathcore.formats.scene import Scene
from pathcore.limits import MAX_FILE_BYTES, MAX_PAGE_SIDE
from workbench.dom import Events, button, by_id, element, fill, number_in, row, set_text
from workbench.model.search import wording
from workbench.model.storage import remaking
from workbench.model.topics import Topic
from workbench.panels.panel import Panel
from workbench.panels.tiled import TiledStep

if TYPE_CHECKING:
    from pathcore.formats.movingai import Scenario

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")


class Opening(Panel):
    def bind(self, events: Events) -> None:
        self._tiled = TiledStep(self.stage, self.dialog, events, self._adopt)
        self._scenarios: list[Scenario] = []
        self._row = 0
        self._undecided = "", b""  # a table of 0 and 1, while the user says which is the wall
        events.on(
            "click",
            zero_is=lambda control: self._read(*self._undecided, zero_is=control.value),
        )
        events.on("change", files=self._chosen, scenario=self._pick_scenario)
        events.listen(js.document, "dragover", lambda event: event.preventDefault())
        events.listen(js.document, "drop", self._dropped)
        events.listen(js.document, "paste", self._pasted)

    def _chosen(self, control: Any) -> object:
        files = list(control.files)
        control.value = ""  # so that choosing the same file again counts as a change
        return self._open(files)

    def _dropped(self, event: Any) -> object:
        event.preventDefault()
        return self._receive(event.dataTransfer)

    def _pasted(self, event: Any) -> object:
        return (
            None if event.target.closest("input, textarea") else self._receive(event.clipboardData)
        )

    def _receive(self, transfer: Any) -> object:
        if transfer.files.length:
            return self._open(list(transfer.files))
        if text := transfer.getData("text/plain"):
            if not re.search(r"\S\s*[\n\t]\s*\S|#|^v\d+\.|^[{<]", text.strip()):
                raise InputError("What was pasted is neither a link nor the rows of a map.")
            self.dialog.close()
            self._read("", text.encode(errors="replace"))
        return None

    async def _open(self, files: list[Any]) -> None:
        from pathcore.formats.guarded import check_bytes
        from pathcore.formats.loading import kind_of

        self.dialog.close()
        check_bytes(sum(file.size for file in files), files[0].name if len(files) == 1 else "That")
        maps = [file for file in files if file.type not in PICTURES]
        if not maps:
            if files:
                self._adopt(await _read_picture(files[0]))
            return
        contents = {file.name: (await file.arrayBuffer()).to_bytes() for file in maps}
        kinds = dict.fromkeys(contents, "")
        for name, data in contents.items():
            with suppress(InputError):  # reading it gives the same complaint, with the file's name
                kinds[name] = kind_of(name, data)
        name = min(kinds, key=lambda name: (kinds[name] == "tileset", kinds[name] == "scenarios"))
        lists = [contents[other] for other in kinds if kinds[other] == "scenarios"]
        if kinds[name] == "scenarios":
            self._use_scenarios(self._scenarios_for(self.session.scene, lists[0]))
        else:
            self._read(name, contents[name], contents, scenarios=lists[0] if lists else None)

    def _read(
        self,
        name: str,
        data: bytes,
        siblings: dict[str, bytes] | None = None,
        zero_is: str | None = None,
        scenarios: bytes | None = None,
    ) -> None:
        from pathcore.formats import loading

        try:
            scene = loading.read(
                name, data, siblings=siblings or {}, zero_is=zero_is, max_side=MAX_PAGE_SIDE
            )
        except loading.AmbiguousTableError:
            self._undecided = name, data
            answers = (
                button(
                    "zero_is",
                    f"{digit} is a wall",
                    value=value,
                    id=f"zero-is-{value}",
                    class_="outlined grow",
                )
                for digit, value in ((0, "wall"), (1, "open"))
            )
            self.dialog.show(
                "Which is the wall?",
                element(
                    "p",
                    "This table holds only 0 and 1, and programs differ on which is blocked.",
                ),
                row(*answers),
            )
            return
        kind = loading.kind_of(name, data)
        rows = self._scenarios_for(scene, scenarios) if scenarios else []
        self.dialog.close()
        if kind == "tiled":
            self._tiled.begin(scene.title, data, siblings or {})
        elif kind in ("link", "scene"):
            self.session.open(scene, keep=kind == "scene")
        else:
            self._adopt(scene)
        if rows:
            self._use_scenarios(rows)

    def _adopt(self, scene: Scene) -> None:
        """A bare map is searched in the way that the user had chosen."""
        self.session.remake(remaking.with_settings_of(self.session.scene, scene), play=True)

    def _scenarios_for(self, scene: Scene, data: bytes) -> "list[Scenario]":
        from pathcore.formats.guarded import as_text
        from pathcore.formats.movingai import read_scenarios

        rows = read_scenarios(as_text(data))
        for scenario in rows:
            scenario.check(scene.grid)
        return rows

    def _use_scenarios(self, rows: "list[Scenario]") -> None:
        self._scenarios, self._scenario_map = rows, _identity(self.session.scene)
        picker = element(
            "input",
            type="number",
            id="scenario-row",
            min=1,
            max=len(rows),
            value=len(rows),
            data_change="scenario",
            style="width:84px",
        )
        fill(
            "scenarios",
            [
                element("label", "Scenario", picker, f"of {len(rows):,}", class_="row"),
                element("p", id="scenario-note"),
            ],
        )
        self.session.say("")
        self._pick_scenario()

    def _pick_scenario(self, _: Any = None) -> None:
        self._row = min(max(number_in("scenario-row", "The row"), 1), len(self._scenarios)) - 1
        by_id("scenario-row").value = self._row + 1
        scene, scenario = self.session.scene, self._scenarios[self._row]
        scene.start, scene.goal = scenario.start, scenario.goal
        self.session.commit(is_edit=False)
        self.session.start_over()

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"answer", "scene"}:
            return
        scene, outcome = self.session.scene, self.session.searches.outcome
        is_shown = bool(self._scenarios) and _identity(scene) == self._scenario_map
        by_id("scenarios").hidden = not is_shown
        if is_shown:
            scenario = self._scenarios[self._row]
            note = f"Published length: {scenario.length:.2f}.".replace("inf", "no path")
            if (scene.start, scene.goal) != (scenario.start, scenario.goal):
                note += " The start or the goal has been moved since."
            elif outcome and outcome.result:
                agreement = "the same" if scenario.agrees(outcome.result.cost) else "not the same"
                note += f" Ours: {wording.cost_of(outcome.result)}, {agreement}."
            set_text("scenario-note", note)


async def _read_picture(file: Any) -> Scene:
    from pathcore.formats.image import from_pixels

    picture = js.Image.new()
    picture.src = url = js.URL.createObjectURL(file)

    def settle(done: Any, _: Any) -> None:
        picture.onload = picture.onerror = done

    try:
        # Loading gives the size without unpacking the pixels, so a huge one is refused cheaply.
        await js.Promise.new(settle)
        width, height = picture.naturalWidth, picture.naturalHeight
        if not width:
            raise InputError(f"{file.name} is damaged: the browser cannot read it as a picture.")
        if 4 * width * height > MAX_FILE_BYTES:
            raise InputError(
                f"{file.name} is {width} × {height} pixels, which unpacked is past the limit of "
                "64 MB. Scale it down."
            )
        context = js.OffscreenCanvas.new(width, height).getContext("2d")
        context.drawImage(picture, 0, 0)
        pixels = context.getImageData(0, 0, width, height).data.to_bytes()
    except JsException as error:
        raise InputError(f"{file.name} cannot be read as a picture: {error.message}") from None
    finally:
        js.URL.revokeObjectURL(url)
    rgba = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
    return from_pixels(rgba, file.name.rpartition(".")[0], max_side=MAX_PAGE_SIDE)


def _identity(scene: Scene) -> object:
    return scene.title, scene.grid.bounds
