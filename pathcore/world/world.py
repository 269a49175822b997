"""What all that runs, checks, stores or shows a search needs of the world that it searches.

`Grid` and `Graph` are the two kinds. Each also has a `Searcher` in `api/`, a way to be drawn, and a
stored form.
"""

from typing import Any, ClassVar, Protocol, Self

from pathcore.errors import InputError


class World(Protocol):
    noun: ClassVar[str]  # what people call one of its nodes
    version: int  # changes with each edit

    @property
    def node_count(self) -> int: ...

    def node(self, value: Any, role: str = ..., /) -> Any:
        """`value` as one of its nodes, or an error that calls it by its `role`."""

    def nodes_in(self, values: Any, role: str = ..., /) -> list[Any]:
        """The same for one node or a collection of them."""

    def number(self, node: Any) -> int:
        """A node's place, from 0 to `node_count`, in traces and in arrays."""

    def copy(self) -> Self: ...

    def can_copy_from(self, other: object) -> bool: ...

    def copy_from(self, other: Any) -> None:
        """Become like `other`, as an edit."""


def label_of(node: Any) -> str:
    """What people call a node: "(3, 4)" or "Arad"."""
    if isinstance(node, tuple) and all(isinstance(part, float) for part in node):
        return f"({', '.join(f'{part:g}' for part in node)})"
    return str(node)


def checked_goals(world: World, goal: Any) -> list[Any]:
    """One goal or many, as a list of the world's nodes."""
    if callable(goal):
        raise InputError(
            "goal-is-a-function",
            "The goal is a function. Give the nodes that pass it, as a list or on a grid a mask.",
        )
    if isinstance(goal, dict):
        raise InputError(
            "goals-with-values",
            "Each goal has a value here, which would be ignored. Give a list of the goals alone, "
            "or on a grid give the dict to distance_field.",
        )
    goals = world.nodes_in(goal, "goal")
    if not goals:
        raise InputError("no-goals", "The list of goals is empty. Give at least one.")
    return goals
