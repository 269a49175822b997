"""The problem: all that a search knows of the world, whether that is a grid or any other graph.

An algorithm is a function of a problem that returns the route, `[start, ..., goal]`, or None.
If it is a generator, it can be paused at each `yield`.
"""

import math
from collections.abc import (
    Callable,
    Collection,
    Container,
    Generator,
    Hashable,
    Mapping,
    Sequence,
    Set,
)
from functools import cached_property
from time import perf_counter
from types import GeneratorType
from typing import Any, Generic, NoReturn, TypeVar

from pathcore.core.events import BACKWARD
from pathcore.core.observer import Observer, Tree
from pathcore.core.options import DEFAULTS, Options
from pathcore.core.queues import PriorityQueue, Queue, Stack
from pathcore.core.result import Result, Stats
from pathcore.core.slices import SLICE_SECONDS, Slices
from pathcore.core.ties import name_order
from pathcore.core.trace import Trace
from pathcore.errors import InputError, Message, UnsupportedError

Node = TypeVar("Node", bound=Hashable)
Steps = Sequence[tuple[Node, float]]  # neighbours, each with the cost of the step
Route = Generator[Node, None, list[Node] | None]  # yields each node that it is about to expand
SearchFunction = Callable[[Any], Any]


class GaveUp(BaseException):
    """Ends a search from inside. It is no Exception, so that a search cannot swallow it."""

    def __init__(self, reason: str = "") -> None:
        self.reason = reason


class Problem(Generic[Node]):
    """A start, a goal test, the steps between nodes, and a heuristic.

    A call of `successors` or `predecessors` counts as an expansion, and so does reaching the goal.
    """

    def __init__(
        self,
        start: Node,
        goals: Container[Node],
        stats: Stats,
        options: Options = DEFAULTS,
        trace: Trace | None = None,
        heuristic: Callable[[Node], float] | None = None,
        is_consistent: bool = True,
    ) -> None:
        self.start, self.goals = start, goals
        self.stats, self.options, self.trace = stats, options, trace
        self.cost_to_goal: Callable[[Node], float] = heuristic or (lambda node: 0.0)
        # Whether A* must be ready to reopen a closed node, as the heuristic may not be consistent.
        self.reopens = not is_consistent and options.revisit != "never"
        self.limit = math.inf if options.max_expansions is None else options.max_expansions
        self._has_arrived = self._has_queue = self._has_stack = False
        self._tree: Tree[Node] | None = None
        self.observer: Observer[Node] | None = None
        if trace:
            self.observe()

    def is_goal(self, node: Node) -> bool:
        try:
            if node not in self.goals:
                return False
        except TypeError:
            self._check_node(node)
            raise
        if not self._has_arrived:
            self.expand(node)
            self._has_arrived = True
        return True

    def successors(self, node: Node) -> Steps[Node]:
        """Expand a node: each neighbour that one step reaches, with the cost of that step."""
        steps = self.steps_from(node)
        if self.options.ties != "last":
            steps = self._in_order_of_ties(steps)
        self.expand(node, steps)
        return steps

    def _in_order_of_ties(self, steps: Steps[Node]) -> Steps[Node]:
        """So that the first or the first by name is also the first to come out of the open list."""
        if self.options.ties == "name":
            steps = sorted(steps, key=lambda step: self.name_key(step[0]))
        return steps[::-1] if self._has_stack else steps

    def predecessors(self, node: Node) -> Steps[Node]:
        """The same, backward: each neighbour from which one step reaches this node."""
        backward = self.backward
        steps = backward.steps_from(node)
        backward.expand(node, steps)
        return steps

    def heuristic(self, node: Node) -> float:
        """An estimate of the cost from a node to the goal. By default it is admissible."""
        try:
            h = self.cost_to_goal(node)
        except (TypeError, IndexError):
            self._check_node(node)
            raise
        if self.observer:
            self.observer.last_h = h
        return h

    @property
    def goal(self) -> Node:
        """The goal, for a search that needs there to be just one."""
        if not isinstance(self.goals, Collection) or len(self.goals) != 1:
            raise UnsupportedError(
                "needs-one-goal",
                "This search reads problem.goal, but there is not just one goal here. "
                "Give one, or use problem.is_goal.",
            )
        goal: Node = next(iter(self.goals))
        return goal

    @cached_property
    def backward(self) -> "Problem[Node]":
        """The same problem from the goal to the start, with every step reversed."""
        return _Backward(self)

    def priority_queue(
        self,
        parent_of: Callable[[Node], Node | None] | None = None,
        g_of: Callable[[Node], float | None] | None = None,
    ) -> PriorityQueue[Node]:
        """A search whose parents need not be one step away says where they and g can be read."""
        self._tree = Tree(parent_of, g_of) if parent_of and g_of else None
        tie_key = {"first": lambda node: 0, "name": self.name_key}.get(self.options.ties)
        return PriorityQueue(self.stats, self._observer_of_a_queue(), tie_key)

    def queue(self) -> Queue[Node]:
        return Queue(self.stats, self._observer_of_a_queue())

    def stack(self) -> Stack[Node]:
        self._has_stack = True
        return Stack(self.stats, self._observer_of_a_queue())

    def carry_on_with(self, queue: PriorityQueue[Node], earlier: "Problem[Node]") -> None:
        """Take over the queue of an earlier search."""
        self._tree = earlier._tree
        queue.report_to(self.stats, self._observer_of_a_queue())

    def expand(self, node: Node, steps: Steps[Node] = ()) -> None:
        """Count an expansion. Only a search that finds successors by itself calls this."""
        stats = self.stats
        if stats.expanded >= self.limit:
            raise GaveUp
        stats.expanded += 1
        if not self._has_queue:
            stats.generated += len(steps)
        if self.observer:
            self.observer.expanded(node, steps)

    def count(self, name: str) -> None:
        """Add one to a count in `stats.details`, if that count is being kept."""
        if name in self.stats.details:
            self.stats.details[name] += 1

    def start_over(self, bound: float, of: str = "f") -> None:
        """Begin a pass of an iterative deepening search, with nothing expanded."""
        passes = self.stats.details["passes"] = self.stats.details.get("passes", 0) + 1
        if self.trace:
            template = "Pass {count} starts over, up to {of} = {bound:.4g}."
            self.trace.phase(
                "pass", Message("pass", template, count=passes, of=of, bound=bound), fresh=True
            )
        if self.observer:
            self.observer.forget()

    def give_up(self, reason: str = "") -> NoReturn:
        """End the search with neither a route nor a proof that there is none."""
        raise GaveUp(reason or Message("gave-up", "The search gave up."))

    def give_up_after(self, expansions: int) -> None:
        """Set a limit for when the caller has given no `max_expansions`."""
        if self.options.max_expansions is None:
            self.limit = expansions

    def observe(self, marker: int = 0) -> Observer[Node]:
        """Have each node's parent and g followed from now on."""
        trace = self.trace or Trace(limit=0)
        self.observer = Observer(self.start, self.cost_to_goal, trace, self.number, marker)
        return self.observer

    def _observer_of_a_queue(self) -> Observer[Node] | None:
        self._has_queue = True
        if self.observer:
            self.observer.has_queue, self.observer.tree = True, self._tree
        return self.observer

    def _ends_a_route(self, last_yielded: Any) -> bool:
        """Whether a generator seems to have yielded its route, whole or node by node."""
        if self.stats.expanded and not self._has_arrived:
            return False
        node = last_yielded[-1] if isinstance(last_yielded, list) and last_yielded else last_yielded
        return isinstance(self.goals, Set) and isinstance(node, Hashable) and node in self.goals

    def __repr__(self) -> str:
        return f"<problem from {self.start!r}>"

    # What each kind of problem supplies. None of these counts as an expansion.

    def steps_from(self, node: Node) -> Steps[Node]:
        raise NotImplementedError

    def steps_into(self, node: Node) -> Steps[Node]:
        raise NotImplementedError

    def cost_from_start(self, node: Node) -> float:
        """The heuristic of the backward problem."""
        return 0.0

    def _check_node(self, node: Node) -> None:
        """Raise InputError if it is plain that this is not a node."""

    def number(self, node: Node) -> int:
        """The node's state in the trace."""
        assert self.trace
        return self.trace.numbering.number(node)

    def name_key(self, node: Node) -> Any:
        return name_order(node)

    def result_for(self, route: Any, is_checked: bool) -> Result:
        """What a search that returned this route has found. A user's route `is_checked` first."""
        raise NotImplementedError


class _Backward(Problem[Node]):
    def __init__(self, forward: Problem[Node]) -> None:
        super().__init__(
            forward.goal,
            {forward.start},
            forward.stats,
            forward.options,
            heuristic=forward.cost_from_start,
        )
        self.backward, self.trace, self.limit = forward, forward.trace, forward.limit
        if forward.observer:
            self.observe(BACKWARD)

    def steps_from(self, node: Node) -> Steps[Node]:
        return self.backward.steps_into(node)

    def steps_into(self, node: Node) -> Steps[Node]:
        return self.backward.steps_from(node)

    def number(self, node: Node) -> int:
        return self.backward.number(node)


def route_to(node: Node, came_from: Mapping[Node, Node]) -> list[Node]:
    """Follow the parents back from a node to the one that has none, and give that route."""
    route = [node]
    while route[-1] in came_from and came_from[route[-1]] != route[-1]:
        route.append(came_from[route[-1]])
        if len(route) > len(came_from) + 1:
            raise ValueError(f"came_from goes round in a circle through {route[-1]!r}")
    return route[::-1]


def run(
    search: SearchFunction,
    problem: Problem[Node],
    get_ready: Callable[[Node], Slices[None]] | None = None,
) -> Slices[Any]:
    """Run an algorithm in slices, and give what it returns. It may raise GaveUp.

    `get_ready(node)` runs at each yield, for steps that take more than a slice to find.
    """
    steps = search(problem)
    if not isinstance(steps, GeneratorType) or steps.gi_code.co_name == "<genexpr>":
        return steps
    pause_at, node = perf_counter() + SLICE_SECONDS, None
    try:
        while True:
            node = next(steps)
            if get_ready:
                yield from get_ready(node)
            if perf_counter() > pause_at:
                yield
                pause_at = perf_counter() + SLICE_SECONDS
    except StopIteration as end:
        if end.value is None and problem._ends_a_route(node):
            raise InputError(
                "route-not-returned",
                "The search yielded its way to the goal, and returned nothing. A yield only pauses "
                "it: return the route.",
            ) from None
        return end.value
    finally:
        steps.close()
