"""How a map is cut into square clusters. They are numbered row by row."""

from typing import Any

import numpy as np

from pathcore.world.graph import GridGraph, Indices


class Layout:
    """Clusters of one size. Those along the right and bottom of the map may be cut short."""

    def __init__(self, graph: GridGraph, side: int) -> None:
        self.side, self.stride = side, graph.stride
        self.width, self.height = graph.width, graph.height
        self.columns, self.rows = -(-graph.width // side), -(-graph.height // side)
        self.count = self.columns * self.rows
        self.shape = min(side, graph.height), min(side, graph.width)  # of the largest cluster

    def cluster_of(self, cell: Any) -> Any:
        """The cluster that holds a cell. Takes a graph's index, or an array of them."""
        row, column = (cell // self.stride - 1) // self.side, (cell % self.stride - 1) // self.side
        return row * self.columns + column

    def top_left(self, cluster: Any) -> tuple[Any, Any]:
        return cluster % self.columns * self.side, cluster // self.columns * self.side

    def boxes(self, clusters: list[int]) -> Indices:
        """A row for each cluster: its left, top, width and height."""
        left, top = self.top_left(np.array(clusters))
        width, height = np.minimum(self.side, [self.width - left, self.height - top])
        return np.column_stack([left, top, width, height])

    def place_of(self, cell: Any) -> Any:
        """A cell's number within its cluster, counted row by row over `shape`."""
        y, x = (cell // self.stride - 1) % self.side, (cell % self.stride - 1) % self.side
        return y * self.shape[1] + x

    def index(self, x: Indices, y: Indices) -> Any:
        """The graph's indices of these cells. Any that are off the map fall on its frame."""
        return (y.clip(max=self.height) + 1) * self.stride + x.clip(max=self.width) + 1

    def are_near(self, one: int, other: int) -> bool:
        """Whether two cells are in the same cluster, or in two that share a side or a corner."""
        row, column = divmod(int(self.cluster_of(one)), self.columns)
        other_row, other_column = divmod(int(self.cluster_of(other)), self.columns)
        return abs(row - other_row) <= 1 and abs(column - other_column) <= 1

    def touching(self, cells: Indices) -> Indices:
        """The clusters that hold these cells or a neighbour of one: at most four for each."""
        xs, ys = cells % self.stride - 1, cells // self.stride - 1
        columns = [(xs + dx).clip(0, self.width - 1) // self.side for dx in (-1, 1)]
        rows = [(ys + dy).clip(0, self.height - 1) // self.side for dy in (-1, 1)]
        touched = np.zeros((self.rows, self.columns), np.bool_)
        for row in rows:
            for column in columns:
                touched[row, column] = True
        return np.flatnonzero(touched)

    def parts(self, cluster: int, finer: "Layout") -> list[int]:
        """The clusters of a finer layout that make up this one."""
        left, top = (edge // finer.side for edge in self.top_left(cluster))
        across = self.side // finer.side
        return [
            row * finer.columns + column
            for row in range(top, min(top + across, finer.rows))
            for column in range(left, min(left + across, finer.columns))
        ]
