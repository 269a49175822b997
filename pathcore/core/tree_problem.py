"""Tree search: a problem whose nodes are paths.

No two paths are equal, so a search never finds one in its closed list, and the same algorithm
becomes its tree version. On a graph with cycles it may go on for ever, so it has a limit.
"""

from dataclasses import dataclass
from typing import Any

from pathcore.core.problem import Problem, Steps
from pathcore.core.result import Result

EXPANSION_LIMIT = 10_000  # unless `max_expansions` is given


@dataclass(eq=False, slots=True)
class Path:
    """It is known by the node at its end. The search's own parents hold the rest."""

    end: Any
    state: int  # in the trace

    def __repr__(self) -> str:
        return f"path to {self.end!r}"


class _PathsToGoals:
    def __init__(self, graph: Problem[Any]) -> None:
        self._goals = graph.goals

    def __contains__(self, path: Any) -> bool:
        return path.end in self._goals


class TreeProblem(Problem[Path]):
    def __init__(self, graph: Problem[Any]) -> None:
        self.graph, self.trace = graph, graph.trace
        super().__init__(
            self._path_to(graph.start),
            _PathsToGoals(graph),
            graph.stats,
            graph.options,
            graph.trace,
            lambda path: graph.cost_to_goal(path.end),
        )
        self.give_up_after(EXPANSION_LIMIT)

    def _path_to(self, node: Any) -> Path:
        return Path(node, self.trace.new_path(self.graph.number(node)) if self.trace else 0)

    def steps_from(self, node: Path) -> Steps[Path]:
        return [(self._path_to(end), cost) for end, cost in self.graph.steps_from(node.end)]

    def number(self, node: Path) -> int:
        return node.state

    def name_key(self, node: Path) -> Any:
        return self.graph.name_key(node.end)

    def result_for(self, route: Any, is_checked: bool) -> Result:
        return self.graph.result_for([path.end for path in route], is_checked)
