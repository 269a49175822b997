"""How a trace numbers nodes, and what a number stands for.

What a search queues is a *state*. That is usually just a node, but under a turn cost it is a cell
and a heading, and in tree search a path. A numbering tells the node of each state.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.world.cells import Cell

PER_HEADING = 2**25  # a search over headings records `index + heading * PER_HEADING`

Numbers = NDArray[Any]


class Numbering:
    """Of any nodes: those given first, and then others as the search meets them."""

    has_cells = False  # whether the nodes are the cells of a map, which a picture can colour

    def __init__(self, nodes: Sequence[Any] = ()) -> None:
        self.nodes = list(nodes)
        self._numbers = {node: number for number, node in enumerate(nodes)}

    def __len__(self) -> int:
        return len(self.nodes)

    def number(self, node: Any) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def find(self, node: Any) -> int | None:
        """The number that stands for a node of the world, if one does."""
        return self._numbers.get(node)

    def node(self, number: int) -> Any:
        return self.nodes[number]

    def nodes_of(self, states: Numbers) -> tuple[Numbers, Numbers]:
        """The node and the heading of each state."""
        return states, np.zeros(len(states), np.uint8)

    def positions(self, numbers: Numbers) -> NDArray[Any]:
        """A row of x and y each, where the nodes are cells or points."""
        return np.array([self.nodes[n] for n in numbers.tolist()], np.float64).reshape(-1, 2)

    def are_far_apart(self, numbers: Numbers, others: Numbers) -> bool:
        """Whether a picture of the world shows no step between some of these pairs."""
        return False


class PointNumbering(Numbering):
    """Of the points of a graph that a search lays over a map."""

    def find(self, node: Cell) -> int | None:
        near = np.flatnonzero((abs(self.positions(np.arange(len(self))) - node) <= 0.5).all(axis=1))
        return int(near[0]) if near.size else None

    def are_far_apart(self, numbers: Numbers, others: Numbers) -> bool:
        return True


class CellNumbering(Numbering):
    """A cell's number is `y * width + x`. Its state is its index in the grid's graph."""

    has_cells = True

    def __init__(self, width: int, height: int, portals: Iterable[tuple[Cell, Cell]]) -> None:
        self.width, self.height = width, height
        self._portal_ends = [self.find(end) for ends in portals for end in ends]

    def __len__(self) -> int:
        return self.width * self.height

    def find(self, node: Cell) -> int:
        return node[1] * self.width + node[0]

    def node(self, number: int) -> Cell:
        return number % self.width, number // self.width

    def nodes_of(self, states: Numbers) -> tuple[Numbers, Numbers]:
        headings, indices = np.divmod(states, PER_HEADING)
        rows, columns = np.divmod(indices, self.width + 2)
        return (rows - 1) * self.width + columns - 1, headings

    def positions(self, numbers: Numbers) -> NDArray[Any]:
        return np.column_stack([numbers % self.width, numbers // self.width])

    def are_far_apart(self, numbers: Numbers, others: Numbers) -> bool:
        is_far = (abs(self.positions(numbers) - self.positions(others)) > 1).any(axis=1)
        ends = self._portal_ends
        return not (np.isin(numbers[is_far], ends) & np.isin(others[is_far], ends)).all()
