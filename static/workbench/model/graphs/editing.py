"""Changes to the open graph, whether made on the picture or in the text. Each is one edit."""

from itertools import count
from string import ascii_uppercase
from typing import Any

from pathcore import Graph, InputError
from pathcore.formats import graph_text
from pathcore.world.cells import Point
from pathcore.world.terrain import checked_amount
from workbench.model.storage.document import Document


class GraphEditor:
    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def graph(self) -> Graph:
        world = self._document.scene.world
        assert isinstance(world, Graph)
        return world

    # As text

    @property
    def text(self) -> str:
        return graph_text.write(self._document.scene)

    def type(self, text: str, is_final: bool = True) -> None:
        """Lines with mistakes are kept, and state nothing. A graph always has a node."""
        has_nodes = graph_text.has_nodes(text)
        read = graph_text.read_despite_mistakes(text if has_nodes else "S")
        self.graph.copy_from(read.world)  # type: ignore[arg-type]
        ends = {"start": read.start, "goal": read.goal, "more_goals": read.more_goals}
        self._document.change(is_final, graph_text=text, **ends)

    # On the picture

    def add_node(self, position: Point) -> str:
        names = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in ascii_uppercase)
        graph, name = self._pinned(), next(name for name in names if name not in self.graph)
        graph.add_node(name)
        graph.set_position(name, position)
        self._finish()
        return name

    def move(self, node: Any, position: Point) -> None:
        self._pinned().set_position(node, position)
        self._finish()

    def rename(self, node: Any, name: str) -> None:
        if not graph_text.can_be_typed(name):
            raise InputError("empty-name", "A node needs a name.")
        scene = self._document.scene
        self._pinned().rename_node(node, name)
        start, goal, *more = (name if end == node else end for end in (scene.start, *scene.goals))
        text = graph_text.renamed(scene.graph_text, node, name)
        self._finish(start=start, goal=goal, more_goals=more, graph_text=text)

    def set_h(self, node: Any, h: float) -> None:
        self.graph.set_h(node, checked_amount(h, "h"))
        self._finish()

    def set_start(self, node: Any) -> None:
        self._finish(start=node)

    def set_goals(self, goals: list[Any]) -> None:
        if not goals:
            raise InputError(
                "last-goal", "A search needs a goal. Make another node the goal first."
            )
        self._finish(goal=goals[0], more_goals=goals[1:])

    def join(self, tail: Any, head: Any, both_ways: bool, cost: float | None = None) -> None:
        """With no `cost`, an edge that is there keeps its own, and a new one costs 1."""
        edges = self.graph.edges
        cost = edges.get((tail, head), edges.get((head, tail), 1)) if cost is None else cost
        checked_amount(cost, "A cost")
        self._pinned().add_edge(tail, head, cost, both_ways)
        self._finish()

    def is_two_way(self, tail: Any, head: Any) -> bool:
        """Whether it is one line in the picture."""
        return tail != head and self.graph.edges.get((head, tail)) == self.graph.edges[tail, head]

    def direct(self, tail: Any, head: Any) -> None:
        """Leave only the way from the tail to the head."""
        edges = self.graph.edges
        self._pinned().add_edge(tail, head, edges.get((tail, head), edges.get((head, tail), 1)))
        self.graph.remove_edge(head, tail)
        self._finish()

    def remove(self, *ends: Any) -> None:
        """A node, or an edge."""
        scene, goals = self._document.scene, [g for g in self._document.scene.goals if (g,) != ends]
        if ends == (scene.start,) or not goals:
            role = "start" if goals else "goal"
            sentence = "A search needs a {role}. Make another node the {role} first."
            raise InputError("needed-end", sentence, role=role)
        if len(ends) == 1:
            self._pinned().remove_node(*ends)
        else:
            self._pinned().remove_edge(ends[0], ends[1], self.is_two_way(*ends))
        self._finish(goal=goals[0], more_goals=goals[1:])

    def lay_out(self) -> None:
        """Forget every position."""
        graph = Graph()
        for node in self.graph.nodes:
            graph.add_node(node)
            graph.set_h(node, self.graph.h(node))
        for (tail, head), cost in self.graph.edges.items():
            graph.add_edge(tail, head, cost)
        self.graph.copy_from(graph)
        self.type(self.text)  # as a link will read it, since the layout goes by the nodes' order

    def _pinned(self) -> Graph:
        """Nodes that were laid out for the user now stay where they are."""
        graph = self.graph
        if len(graph.given_positions) < graph.node_count:
            for node, (x, y) in dict(graph.positions).items():
                graph.set_position(node, (float(f"{x:.6g}"), float(f"{y:.6g}")))
        return graph

    def _finish(self, **ends: Any) -> None:
        self._document.change(**ends)
        if graph_text.mistakes_in(self._document.scene.graph_text):  # one may now make sense
            self.type(self.text)
