"""Editing a graph by keyboard, with a cursor that goes from node to node."""

from typing import Any

import numpy as np

from workbench.canvas.view import ARROWS, Help
from workbench.dom import by_id, set_text
from workbench.model.graphs.camera import GraphCamera
from workbench.model.graphs.hand import GraphHand
from workbench.model.session import Session

HELP: Help = {
    "With a mouse or a finger": (
        ("Click", "Select a node or an edge, to set its name, h or cost"),
        ("Drag a node", "Move it, or with an edge tool join it to another"),
        ("Right click", "Erase a node or an edge"),
        ("Wheel, pinch", "Zoom. A large graph shows its labels close up"),
        ("Drag the paper, two fingers", "Pan"),
        ("Alt + click", "Jump to the step that expanded a node"),
    ),
    "On the graph, by keyboard": (
        ("Arrows", "Move the cursor to the nearest node in that direction"),
        ("Enter", "Click the node. With an edge tool, do so on each end"),
        ("Shift + arrows", "Move the node"),
        ("N", "Add a node beside it"),
        ("E", "Go to the settings of what is selected"),
        ("Delete", "Erase what is selected, or else the node"),
        ("S, G", "Make the node the start or the goal"),
    ),
}


class GraphKeys:
    help, is_dragging = HELP, False

    def __init__(self, session: Session, hand: GraphHand, camera: GraphCamera) -> None:
        self._session, self._hand, self._camera = session, hand, camera

    def let_go(self) -> None:
        """No key holds anything."""

    def press(self, event: Any) -> bool:
        session, hand, camera, key = self._session, self._hand, self._camera, event.key.lower()
        if event.ctrlKey or event.metaKey:
            return False
        node = session.scene.start if session.tools.hover is None else session.tools.hover
        point = camera.spots([node])[0] / camera.scale
        if event.key in ARROWS and event.shiftKey:
            hand.editor.move(
                node, camera.position_of((point + np.array(ARROWS[event.key]) / 2).tolist())
            )
        elif event.key in ARROWS:
            self._go_to(self._nearest(point, ARROWS[event.key], node))
        elif key == "enter":
            hand.press((node,), point.tolist())
            hand.release(is_click=True)
        elif key == "n":
            self._go_to(hand.editor.add_node(camera.position_of(self._free_spot(point).tolist())))
        elif key == "e" and (box := by_id("selection").querySelector("input")):
            box.focus()
        elif key in ("delete", "backspace"):
            hand.editor.remove(*(session.tools.selected or (node,)))
        elif key in ("s", "g"):
            hand.editor.set_start(node) if key == "s" else hand.editor.set_goals([node])
        else:
            return False
        return True

    def _nearest(self, point: Any, direction: tuple[int, int], otherwise: Any) -> Any:
        """A node that lies to one side counts as farther off."""
        offsets = self._camera.diagram.points - point
        ahead, aside = offsets @ direction, abs(offsets @ direction[::-1])
        scores = np.where(ahead > 1e-9, ahead + 2 * aside, np.inf)
        return self._camera.graph.nodes[scores.argmin()] if scores.min() < np.inf else otherwise

    def _free_spot(self, point: Any) -> Any:
        turns = np.arange(8) * np.pi / 4
        spots = point + 3.5 * np.column_stack([np.cos(turns), np.sin(turns)])
        room = np.hypot(*(spots[:, None] - self._camera.diagram.points).T).min(axis=0)
        return spots[np.minimum(room, 3).argmax()]

    def _go_to(self, node: Any) -> None:
        camera, graph = self._camera, self._hand.editor.graph
        camera.show(graph)
        camera.reveal(node)
        point = (camera.spots([node])[0] / camera.scale).tolist()
        self._hand.point_at((node,), point, self._session.tools.hovered_pane)
        edges = ", ".join(f"{head} {cost:g}" for head, cost in graph.adjacency.out[node][:9])
        set_text("announcer", f"{node}, h {graph.h(node):g}. Edges: {edges or 'none'}.")
