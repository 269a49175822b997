"""Pressing on a graph with the tool in hand, whether by pointer or by keyboard."""

from typing import Any

from pathcore.world.cells import Point
from workbench.model.graphs.camera import GraphCamera, Part
from workbench.model.graphs.editing import GraphEditor
from workbench.model.session import Session

JOINING = {"@edge": False, "@two-way": True}  # by tool: whether its edges lead both ways


class GraphHand:
    """Nothing changes until the release. Its points are on the plane."""

    def __init__(self, session: Session, camera: GraphCamera) -> None:
        self._session, self._camera, self.editor = session, camera, GraphEditor(session.document)
        self.tool: str | None = None  # while pressed
        self.pressed: Part = ()
        self.over: Part = ()
        self.point: Point = (0, 0)
        self.has_moved = False
        self._grip: Point = (0, 0)  # from the pointer to the centre of the node that it carries

    @property
    def is_pressed(self) -> bool:
        return self.tool is not None

    @property
    def carried(self) -> tuple[Any, Point] | None:
        """The node that is being moved, and where it is now."""
        if not (self.has_moved and self.tool in ("@move", "@node") and len(self.pressed) == 1):
            return None
        return self.pressed[0], (self.point[0] + self._grip[0], self.point[1] + self._grip[1])

    @property
    def tail(self) -> Any:
        """Of the edge that is being drawn, if one is."""
        is_dragged = self.has_moved and self.tool in JOINING and len(self.pressed) == 1
        return self.pressed[0] if is_dragged else self._session.tools.first_end

    def point_at(self, part: Part, point: Point, pane: int) -> None:
        tools, self.over, self.point = self._session.tools, part, point
        node = part[0] if len(part) == 1 else None
        can_grab = node is not None and tools.tool in ("@move", "@node") and not tools.on_node
        tools.point_at(node, pane, can_grab=can_grab)
        if self.is_pressed or self.tail is not None:
            self._session.touch("map")

    def press(self, part: Part, point: Point, tool: str | None = None) -> bool:
        """Says whether the press took hold of anything. If not, a drag is free to pan."""
        tools = self._session.tools
        self._session.say("")
        self.tool = "@ask" if tools.on_node else tool or tools.tool
        self.pressed, self.over, self.point, self.has_moved = part, part, point, False
        if len(part) == 1:
            x, y = (self._camera.spots(part)[0] / self._camera.scale).tolist()
            self._grip = x - point[0], y - point[1]
        return len(part) == 1 and self.tool in ("@move", "@node", *JOINING)

    def drag(self, part: Part, point: Point) -> None:
        self.has_moved = True
        self.point_at(
            self.pressed if self.carried else part, point, self._session.tools.hovered_pane
        )

    def cancel(self) -> bool:
        was_pressed, self.tool, self.has_moved = self.is_pressed, None, False
        self._session.touch("map")
        return was_pressed

    def release(self, is_click: bool) -> None:
        tool, carried, tail, has_moved = self.tool, self.carried, self.tail, self.has_moved
        if not self.cancel():
            return
        if carried:
            self.editor.move(carried[0], self._camera.position_of(carried[1]))
        elif has_moved and tool in JOINING and self.over != self.pressed:
            self._join(tail, JOINING[tool])
        elif is_click:
            self._click(str(tool))

    def _click(self, tool: str) -> None:
        session, tools, part = self._session, self._session.tools, self.pressed
        node = part[0] if len(part) == 1 else None
        if tool == "@ask" and (on_node := tools.on_node) and node is not None:
            tools.stop_waiting()
            on_node(node)
        elif tool == "@inspect" and node is not None:
            session.run_to(node, tools.hovered_pane)
        elif tool == "@erase" and part:
            self.editor.remove(*part)
        elif tool == "@node" and not part:
            tools.select((self.editor.add_node(self._camera.position_of(self.point)),))
        elif tool in JOINING and tools.first_end not in (None, node):
            self._join(tools.first_end, JOINING[tool])
        elif tool in JOINING and node is not None and tools.first_end is None:
            tools.select(None)
            tools.begin_at(node)
            session.say("Now choose the edge's other end.")
        elif tool != "@ask":
            tools.stop_waiting()
            tools.select(part or None)

    def _join(self, tail: Any, both_ways: bool) -> None:
        """To the node under the pointer, or else to a new one there, as one edit."""
        document, tools = self._session.document, self._session.tools
        document.begin_stroke()
        position = self._camera.position_of(self.point)
        head = self.over[0] if len(self.over) == 1 else self.editor.add_node(position)
        self.editor.join(tail, head, both_ways)
        document.end_stroke()
        tools.stop_waiting()
        tools.select((tail, head))
