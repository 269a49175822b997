"""The problem on any graph, given as functions."""

from collections.abc import Callable, Container

from pathcore.core.options import DEFAULTS, Options
from pathcore.core.problem import Node, Problem, Steps
from pathcore.core.result import Stats
from pathcore.core.trace import Trace
from pathcore.errors import UnsupportedError


class GraphProblem(Problem[Node]):
    """A trace lists the nodes that it meets in `trace.nodes`.

    `reopens` is for a heuristic that is admissible but may not be consistent.
    """

    def __init__(
        self,
        steps_from: Callable[[Node], Steps[Node]],
        start: Node,
        goals: Container[Node],
        heuristic: Callable[[Node], float] | None,
        stats: Stats,
        options: Options = DEFAULTS,
        trace: Trace | None = None,
        steps_into: Callable[[Node], Steps[Node]] | None = None,
        reopens: bool = False,
    ) -> None:
        given = {"steps_from": steps_from, "steps_into": steps_into, "cost_to_goal": heuristic}
        vars(self).update({name: function for name, function in given.items() if function})
        self.reopens = reopens
        super().__init__(start, goals, stats, options, trace)

    def steps_into(self, node: Node) -> Steps[Node]:
        raise UnsupportedError(
            "no-predecessors",
            "This search runs backward, but a function gives only the edges out of a node. "
            "Give the graph as a mapping.",
        )
