"""The tree that the active pane's search has grown so far."""

import js

from pathcore.api.drawing.diagram import has_room_for_labels
from pathcore.api.drawing.graphs import MOST_IN_TREE, SearchTree
from pathcore.api.drawing.sheet import Sheet
from workbench.canvas.sheets import paint
from workbench.dom import Events, by_id, set_pressed, set_text
from workbench.model.changes import Topic
from workbench.panels.panel import Panel

LARGEST_SCALE, LEGIBLE_SCALE = 34, 21  # pixels to a unit. Below the second, it scrolls.
LONGEST_SIDE = 3000  # pixels
MOST_WHILE_PLAYING = 600  # events


class Tree(Panel):
    def bind(self, events: Events) -> None:
        document = self.session.document
        events.on("click", tree=lambda _: document.change(show_tree=not document.scene.show_tree))

    def refresh(self, changed: set[Topic]) -> None:
        if not changed & {"scene", "step", "answer", "layout", "theme"}:
            return None
        session, shown = self.session, self.session.searches.active
        by_id("tree-panel").hidden = not session.scene.show_tree
        set_pressed("#toggle-tree", lambda _: session.scene.show_tree)
        if not session.scene.show_tree:
            return None
        replay, canvas, room = shown and shown.replay, by_id("tree"), by_id("tree-room")
        is_playing = session.searches.playback.is_playing
        if not (shown and replay) or (
            is_playing and replay.end - replay.begin > MOST_WHILE_PLAYING
        ):
            canvas.width = 0
            return set_text("tree-note", "Pause to see a tree this large." if replay else "")
        tree, density = SearchTree(replay), js.devicePixelRatio
        set_text("tree-note", f"Its first {MOST_IN_TREE:,} nodes." * tree.is_cut)
        left, top, across, down = tree.diagram.outline
        sheet = Sheet(tree.diagram.outline, self.stage.theme)
        fitting = min(room.clientWidth / across, room.clientHeight / down, LARGEST_SCALE)
        sheet.is_detailed = has_room_for_labels(
            legible := min(LEGIBLE_SCALE, LONGEST_SIDE / max(across, down)), len(tree.events)
        )
        sheet.scale = scale = max(fitting, legible * sheet.is_detailed, 0.01)
        tree.draw(sheet, bool(shown.result))

        width, height = int(across * scale), int(down * scale)
        canvas.width, canvas.height = round(width * density), round(height * density)
        canvas.style.width, canvas.style.height = f"{width}px", f"{height}px"
        context = canvas.getContext("2d")
        context.lineCap = context.lineJoin = "round"
        context.setTransform(
            density, 0, 0, density, -left * scale * density, -top * scale * density
        )
        paint(context, sheet)
        for x, y in ((tree.newest - (left, top)) * scale).tolist():
            room.scrollTo(x - room.clientWidth / 2, y - room.clientHeight / 2)
        return None
